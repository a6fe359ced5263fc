"""Compresses the results of a solved part."""
