"""Our side of a conversation, whatever its dialect."""
