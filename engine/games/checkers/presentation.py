"""How this game is shown to people."""

from crownhead.games.presentation import Presentation


class CheckersPresentation(Presentation):
    pass


presentation = CheckersPresentation()
