"""Choosing a move: the tree search's driver, levels, solving, streaming and threads."""
