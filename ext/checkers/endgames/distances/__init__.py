"""Retrograde analysis of the plies to the end of the game, a byte to a position."""
