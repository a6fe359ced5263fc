"""What `crownhead bench` measures."""
