"""Reading text, the common header, and the one way to write a file."""
