"""The page and its server. The page keeps the game; the server answers questions about it."""
