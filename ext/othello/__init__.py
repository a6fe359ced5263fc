"""Othello: rules, the classic evaluation and the exact solver."""
