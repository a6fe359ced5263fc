"""The languages that the server speaks, one a module."""
