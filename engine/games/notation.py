"""How records write a game."""


class Notation:
    """What reading and writing records asks of a game."""
