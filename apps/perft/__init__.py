"""What `crownhead perft` compares."""
