"""Endgame databases: the builder, the compressed formats and the probes."""
