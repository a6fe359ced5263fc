"""How records write this game."""

from crownhead.games.notation import Notation


class OthelloNotation(Notation):
    pass


notation = OthelloNotation()
