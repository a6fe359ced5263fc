"""How this game is shown to people."""

from crownhead.games.presentation import Presentation


class Connect4Presentation(Presentation):
    pass


presentation = Connect4Presentation()
