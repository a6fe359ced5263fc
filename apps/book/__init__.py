"""Making opening books: growing them by search, and converting games and text."""
