"""How records write this game."""

from crownhead.games.notation import Notation


class CheckersNotation(Notation):
    pass


notation = CheckersNotation()
