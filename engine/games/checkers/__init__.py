"""English checkers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.games.base import Fields, Game, GameSettings
from crownhead.games.checkers import diagram, fen, moves

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers import kernel
    from crownhead.openings import Opening
else:
    kernel = ext.load("checkers.kernel")


__all__ = ["Checkers", "create", "kernel"]


class Checkers(Game):
    name = "checkers"
    move_type = moves.CheckersMove
    kernel = kernel
    swing = 1
    start_fen = fen.START_FEN

    parse_fen = staticmethod(fen.parse_fen)
    format_fen = staticmethod(fen.format_fen)
    piece_map = staticmethod(fen.piece_map)
    match_move = staticmethod(moves.match_move)

    def format_count(self, fields: Fields) -> str:
        return f":H{fields[-1]}" if fields[-1] else ""

    def decks(self) -> Mapping[str, Callable[[], list[Opening]]]:
        from crownhead.openings import eleven_man, three_move, two_move

        return {
            "three-move": three_move,
            "three-move-all": partial(three_move, barred=True),
            "two-move": two_move,
            "eleven-man": eleven_man,
        }

    def opening_name(self, board: Board) -> str | None:
        from crownhead.openings import opening_name

        return opening_name(board)

    def draw_text(self, fields: Fields) -> str:
        return diagram.draw_text(self.piece_map(fields))

    def draw_svg(self, fields: Fields, last_move: str | None) -> str:
        return diagram.draw_svg(self.piece_map(fields), last_move)

    def evaluator(self, evaluation: str) -> kernel.Evaluator:
        return kernel.Evaluator()


def create(settings: GameSettings) -> Game:
    return Checkers()
