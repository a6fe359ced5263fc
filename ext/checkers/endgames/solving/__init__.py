"""Retrograde analysis of wins, draws and losses, 32 positions to a word."""
