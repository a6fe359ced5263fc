"""How this game is shown to people."""

from crownhead.games.presentation import Presentation


class OthelloPresentation(Presentation):
    pass


presentation = OthelloPresentation()
