"""Driving other engines."""
