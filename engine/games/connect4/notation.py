"""How records write this game."""

from crownhead.games.notation import Notation


class Connect4Notation(Notation):
    pass


notation = Connect4Notation()
