"""How a game is shown to people."""


class Presentation:
    """What the page and the terminal ask of a game."""
