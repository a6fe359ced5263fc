"""How records write this game."""

from crownhead.games.notation import Notation


class CardsNotation(Notation):
    pass


notation = CardsNotation()
