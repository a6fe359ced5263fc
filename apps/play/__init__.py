"""A board to play and analyse on: a page in the browser, or a game in the terminal."""
