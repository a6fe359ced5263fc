"""The databases as the engine and scripts use them."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crownhead.endgames.advice import Advice, Adviser, Verdict, probe_move
from crownhead.endgames.catalogue import Catalogue, folders_for
from crownhead.endgames.material import MAX_PIECES
from crownhead.errors import OptionError
from crownhead.score import Result, result_of
from crownhead.search.control import SearchControl

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.checkers.endgames.reader import Reader
    from crownhead.move import Move


class Probe(NamedTuple):
    """The outcome of perfect play for the side to move, with no rule that limits a game's length.

    `plies` count to the end of the game. They are None in a draw, and without distances.
    """

    result: Result
    plies: int | None = None

    def __str__(self) -> str:
        return self.result if self.plies is None else f"{self.result} in {self.plies} plies"


class Worth(NamedTuple):
    """The outcome of perfect play in one game, under its repetitions and its no-progress rule.

    `result` is None if the budget ran out first: then it is `probe.result` or a draw. A win or a
    loss has `plies` if the game is known to end within so many.
    """

    result: Result | None
    plies: int | None
    probe: Probe

    @property
    def is_drawn_by_rule(self) -> bool:
        return self.result == "draw" != self.probe.result


def _worth_of(verdict: Verdict) -> Worth:
    result = verdict.result if verdict.score.is_proved() else "draw"
    plies = verdict.plies if verdict.score.is_mate() else None
    return Worth(result, plies, Probe(verdict.result, verdict.plies))


def count_pieces(board: Board) -> int:
    black, white, *_ = board.state.fields()
    return (black | white).bit_count()


class Endgames:
    """The databases in `path`, by default the user's data folder, and those that ship.

    >>> from crownhead import Board
    >>> Endgames().probe(Board("W:WK19,K23:B12,K28"))
    Probe(result='win', plies=61)

    Files are opened at the first use. One that is damaged, missing or too new is left out, and
    named in `problems` and to `on_problem`. Threads may share an instance.
    """

    def __init__(
        self,
        path: Path | str | None = None,
        max_pieces: int = MAX_PIECES,
        on_problem: Callable[[str], None] | None = None,
    ) -> None:
        if not 0 <= max_pieces <= MAX_PIECES:
            raise OptionError(f"max_pieces must be from 0 to {MAX_PIECES}, not {max_pieces}")
        self._folders = folders_for(path) if max_pieces else []
        self._max_pieces = max_pieces
        self._on_problem = on_problem
        self._lock = threading.RLock()
        self._opened: tuple[Catalogue, Reader] | None = None

    def open(self) -> None:
        """Check and map the files now, so that no later call has to."""
        self._open()

    @property
    def problems(self) -> list[str]:
        return list(self._open()[0].problems)

    @property
    def pieces(self) -> int:
        """The most pieces in any open database; 0 if there is none."""
        return self._open()[0].tables.pieces

    def address(self, max_pieces: int = MAX_PIECES) -> int:
        """Of a Tablebase for the compiled search, valid for as long as this object lives."""
        with self._lock:
            return self._open()[0].tables.address(max_pieces)

    def probe(self, board: Board) -> Probe | None:
        """None where the databases do not have the position."""
        if not self._may_cover(board):
            return None
        reader, fields = self._open()[1], board.state.fields()
        with self._lock:
            result = reader.result(fields)
            return None if result is None else Probe(result_of(result), reader.plies(fields))

    def probe_moves(self, board: Board) -> dict[Move, Probe | None]:
        """What each legal move leads to for its maker, with the move counted in the plies."""
        probes: dict[Move, Probe | None] = dict.fromkeys(board.legal_moves)
        if self._may_cover(board):
            reader, state = self._open()[1], board.state.copy()
            with self._lock:
                for move in probes:
                    found = probe_move(reader, state, move)
                    probes[move] = Probe(*found) if found else None
        return probes

    def worth(
        self,
        board: Board,
        *,
        seconds: float = inf,
        nodes: int | None = None,
        control: SearchControl | None = None,
    ) -> Worth | None:
        """What the position is worth to the mover in this game; None beyond the databases."""
        if (probe := self.probe(board)) is None:
            return None
        if outcome := board.outcome():
            return Worth("draw", None, probe) if outcome.is_draw_by_rule else Worth(*probe, probe)
        advice = self.advise(board, lines=0, seconds=seconds, control=control)
        best = _worth_of(advice.verdicts[0]) if advice else Worth(None, None, probe)
        return best._replace(probe=probe)

    def worth_of_moves(
        self,
        board: Board,
        *,
        seconds: float = inf,
        nodes: int | None = None,
        control: SearchControl | None = None,
    ) -> dict[Move, Worth | None]:
        """What each legal move is worth to its maker in this game, best first."""
        advice = self.advise(board, lines=0, seconds=seconds, control=control)
        found = {v.move: _worth_of(v) for v in advice.verdicts} if advice else {}
        return {move: found.get(move) for move in (*found, *board.legal_moves)}

    def advise(
        self,
        board: Board,
        moves: Iterable[str] | None = None,
        *,
        lines: int = 1,
        seconds: float = inf,
        control: SearchControl | None = None,
    ) -> Advice | None:
        """Rank `moves`, by default all, under the board's rules; None unless all are covered.

        Moves into an ending whose file is absent are left out, if another is known to win.
        The best `lines` of them come with a line of play, cut short once `seconds` have passed.
        """
        if not self._may_cover(board):
            return None
        wanted = board.legal_moves if moves is None else [board.parse_move(m) for m in moves]
        reader = self._open()[1]
        with self._lock:
            adviser = Adviser(reader, board, seconds, control or SearchControl())
            return adviser.advise(list(dict.fromkeys(wanted)), lines)

    def forget(self) -> None:
        """Drop what earlier advice has worked out, so that the next is a new instance's."""
        with self._lock:
            if self._opened:
                self._opened[1].forget()

    def _may_cover(self, board: Board) -> bool:
        if board.game.name != "checkers":
            return False
        pieces = count_pieces(board)
        return pieces <= self._max_pieces and pieces <= self.pieces

    def _open(self) -> tuple[Catalogue, Reader]:
        with self._lock:
            if self._opened is None:
                catalogue = Catalogue(self._folders, self._max_pieces)
                self._opened = catalogue, catalogue.reader()
                for problem in catalogue.problems:
                    if self._on_problem:
                        self._on_problem(problem)
            return self._opened
