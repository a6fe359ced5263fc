"""Othello."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.errors import IllegalMoveError, InvalidMoveError, quote
from crownhead.games.base import Fields, Game, GameSettings
from crownhead.games.othello import diagram, fen
from crownhead.games.othello.fen import FILES, SQUARES, count_empties, final_margin

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.othello import kernel
    from crownhead.move import Color
else:
    kernel = ext.load("othello.kernel")

__all__ = [
    "DISC",
    "FILES",
    "PASS",
    "SQUARES",
    "Othello",
    "count_empties",
    "create",
    "final_margin",
    "give_turn",
]

PASS = "pass"
# The score of one disc, as in ext/othello/classic.pxd.
DISC = 100


def give_turn(board: Board, color: Color) -> None:
    """Let `color` move next, by a pass that a record or a client has left unsaid.

    Raises IllegalMoveError if the other player has a move to make.
    """
    if board.turn is not color and board.legal_moves:
        if board.legal_moves != [PASS]:
            raise IllegalMoveError(f"{board.turn.name.title()} is to move")
        board.push(PASS)


class Othello(Game):
    name = "othello"
    swing = 8
    # A disc is 100, and matters far less than a man in checkers.
    verdict_thresholds = (200, 400, 800, 3000, 1500)
    kernel = kernel
    solver = ext.load("othello.solver").Solver
    start_fen = f"{'-' * 27}OX------XO{'-' * 27} X"

    parse_fen = staticmethod(fen.parse_fen)
    format_fen = staticmethod(fen.format_fen)
    piece_map = staticmethod(fen.piece_map)
    with_piece = staticmethod(fen.with_piece)
    draw_text = staticmethod(diagram.draw_text)
    draw = staticmethod(diagram.draw)

    def match_move(self, text: str, legal: Sequence[str], fields: Fields) -> str:
        move = text.strip().lower()
        if move == "pa":
            move = PASS
        if move in legal:
            return move
        if move != PASS and move not in SQUARES:
            raise InvalidMoveError(f"{quote(text)} is not a move: write a1 to h8, or pass")
        if not legal:
            reason = "the game is over"
        elif PASS in legal:
            reason = f"{self.player_names[fields[2]]} must pass"
        elif move == PASS:
            reason = f"{self.player_names[fields[2]]} can play {', '.join(legal)}"
        elif move in self.piece_map(fields):
            reason = "the square is taken"
        else:
            reason = "it turns no disc"
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def images(self, fields: Fields) -> list[str]:
        mover = fields[2]
        cells = fen.cells_of((fields[mover], fields[1 - mover], 0))
        ranks = [cells[8 * rank : 8 * rank + 8] for rank in range(8)]
        files = [cells[file::8] for file in range(8)]
        return [
            "".join(line[::across] for line in lines[::down])
            for lines, across, down in product((ranks, files), (1, -1), (1, -1))
        ]

    def mirror(self, fields: Fields) -> Fields:
        return fields[1], fields[0], 1 - fields[2]

    def with_turn(self, fields: Fields, side: int) -> Fields:
        return (*fields[:2], side)

    def plies_left(self, fields: Fields) -> int:
        return count_empties(fields)


def create(settings: GameSettings) -> Game:
    return Othello()
