"""Any of the games, played by typing."""
