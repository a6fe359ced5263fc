"""The searches side by side: `crownhead compare`."""
