"""Connect-4, from 4 to 16 wide and from 1 to 10 high."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, cast

from crownhead import ext
from crownhead.errors import IllegalMoveError, InvalidMoveError, OptionError, quote
from crownhead.games import get_game
from crownhead.games.base import Fields, Game, GameSettings, Solver
from crownhead.games.connect4 import diagram, fen
from crownhead.move import Termination
from crownhead.score import Score

if TYPE_CHECKING:
    from crownhead.ext.search.interface import Evaluator, Kernel


class Connect4(Game):
    name = "connect4"
    player_names = ("Red", "Yellow")
    terminations = (Termination.FOUR_IN_A_LINE, Termination.FULL_BOARD)
    is_sized = True
    swing = 2

    parse_fen = staticmethod(fen.parse_fen)
    format_fen = staticmethod(fen.format_fen)
    piece_map = staticmethod(fen.piece_map)
    draw_text = staticmethod(diagram.draw_text)
    draw = staticmethod(diagram.draw)

    def __init__(self, width: int, height: int) -> None:
        if fault := fen.size_fault(width, height):
            raise OptionError(fault)
        self.settings = GameSettings(width, height)
        self.kernel = cast("Kernel", self._load("kernel"))
        self.start_fen = fen.format_fen((width, height, 0, 0))

    def _load(self, module: str) -> ModuleType:
        # Each column takes a bit more than its height.
        fits_one_word = self.settings.width * (self.settings.height + 1) <= 64
        return ext.load(f"connect4.{module}" if fits_one_word else f"connect4.wide_{module}")

    def for_fen(self, fen: str) -> Game:
        settings = GameSettings(*self.parse_fen(fen)[:2])
        return self if settings == self.settings else get_game(self.name, settings)

    def images(self, fields: Fields) -> list[str]:
        rows = fen.rows_from_top(fields)
        return ["/".join(row[::across] for row in rows) for across in (1, -1)]

    def match_move(self, text: str, legal: Sequence[str], fields: Fields) -> str:
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
            raise InvalidMoveError(f"{quote(text)} is not a move: give a column's number")
        column = int(text)
        if str(column) in legal:
            return str(column)
        if not legal:
            reason = "the game is over"
        elif 1 <= column <= self.settings.width:
            reason = "that column is full"
        else:
            reason = f"the columns are 1 to {self.settings.width}"
        raise IllegalMoveError(f"{column} cannot be played: {reason}")

    def evaluator(self) -> Evaluator:
        return self.kernel.Evaluator(*self.settings[:2])

    @property
    def solver(self) -> Callable[[int], Solver]:
        return lambda mib: self._load("solver").Solver(*self.settings[:2], mib)

    def proved_score(self, fields: Fields, exact: int) -> Score:
        if exact == 0:
            return Score(0)
        # The score fixes the winning stone to within a ply, and the winner's turn does the rest.
        plies = self.plies_left(fields) + 2 - 2 * abs(exact)
        plies -= (plies + (exact > 0)) % 2
        return Score.win_in(plies) if exact > 0 else Score.loss_in(plies)

    def plies_left(self, fields: Fields) -> int:
        return self.settings.width * self.settings.height - fen.count_stones(fields)


def create(settings: GameSettings) -> Game:
    return Connect4(settings.width, settings.height)
