"""The card battle."""
