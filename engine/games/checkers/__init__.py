"""English checkers."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.games.base import Evaluation, Fields, Game, GameSettings
from crownhead.games.checkers import fen, moves

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.book.playing import OwnBook
    from crownhead.endgames import Endgames
    from crownhead.errors import ProblemListener
    from crownhead.ext.checkers import kernel
    from crownhead.games.diagram import Drawing, View
    from crownhead.openings import Opening
    from crownhead.options import Options
    from crownhead.proofs.shelf import Shelf
else:
    kernel = ext.load("checkers.kernel")


__all__ = ["CHECKERS", "Checkers", "create", "kernel"]


class Checkers(Game):
    """What it offers is imported when it is asked for, so that the protocol starts quickly."""

    name = "checkers"
    move_type = moves.CheckersMove
    kernel = kernel
    swing = 1
    start_fen = fen.START_FEN

    parse_fen = staticmethod(fen.parse_fen)
    format_fen = staticmethod(fen.format_fen)
    piece_map = staticmethod(fen.piece_map)
    with_piece = staticmethod(fen.with_piece)
    match_move = staticmethod(moves.match_move)

    def format_count(self, fields: Fields) -> str:
        return f":H{fields[-1]}" if fields[-1] else ""

    def images(self, fields: Fields) -> list[str]:
        return [*super().images(fields), *super().images(self.mirror(fields))]

    def mirror(self, fields: Fields) -> Fields:
        # Seen from the other side of the table.
        white, black, kings = (int(f"{pieces:032b}"[::-1], 2) for pieces in fields[:3])
        return black, white, kings, 1 - fields[3], fields[4]

    def with_turn(self, fields: Fields, side: int) -> Fields:
        return (*fields[:3], side, 0)

    def decks(self) -> Mapping[str, Callable[[], list[Opening]]]:
        from crownhead.openings import eleven_man, three_move, two_move

        return {
            "three-move": three_move,
            "three-move-all": partial(three_move, barred=True),
            "two-move": two_move,
            "eleven-man": eleven_man,
            "eleven-man-all": partial(eleven_man, lost=True),
        }

    def position_name(self, board: Board) -> str | None:
        from crownhead.openings import position_name

        return position_name(board)

    def opening_name(self, board: Board) -> str | None:
        from crownhead.openings import opening_name

        return opening_name(board)

    def draw_text(self, fields: Fields) -> str:
        from crownhead.games.checkers.diagram import draw_text

        return draw_text(self.piece_map(fields))

    def draw(self, fields: Fields, view: View) -> Drawing:
        from crownhead.games.checkers.diagram import draw

        return draw(self.piece_map(fields), view)

    def evaluation(self, options: Options, on_problem: ProblemListener) -> Evaluation:
        from crownhead.games.checkers.evaluation import CheckersEvaluation

        return CheckersEvaluation(options["Evaluation"], options["WeightsFile"], on_problem)

    def book(self, options: Options, on_problem: ProblemListener) -> OwnBook:
        from crownhead.book.playing import OwnBook

        return OwnBook(options["BookFile"], on_problem)

    def endgames(self, options: Options, on_problem: ProblemListener) -> Endgames:
        from crownhead.endgames import Endgames
        from crownhead.endgames.catalogue import check_folder

        check_folder(options["EgdbPath"])
        return Endgames(options["EgdbPath"], options["EgdbPieces"], on_problem)

    def proofs(self, options: Options, on_problem: ProblemListener) -> Shelf:
        from crownhead.proofs.shelf import Shelf

        return Shelf(options["ProofPath"], on_problem)


CHECKERS = Checkers()


def create(settings: GameSettings) -> Game:
    return CHECKERS
