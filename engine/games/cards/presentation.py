"""How this game is shown to people."""

from crownhead.games.presentation import Presentation


class CardsPresentation(Presentation):
    pass


presentation = CardsPresentation()
