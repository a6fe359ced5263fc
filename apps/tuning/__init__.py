"""Tuning the margins of the search, by games against itself."""
