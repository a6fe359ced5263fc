"""The databases as the engine and scripts use them."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING

from crownhead.board import Board, Position, as_board
from crownhead.endgames.advice import Advice, Adviser
from crownhead.endgames.catalogue import Catalogue, folders_for
from crownhead.endgames.material import MAX_PIECES
from crownhead.endgames.worth import Claim, Probe, Referee, Worth, best_worth, repeated_positions
from crownhead.errors import OptionError, ProblemListener
from crownhead.files.folders import named_path
from crownhead.games.checkers import CHECKERS
from crownhead.score import Result, result_of
from crownhead.search.control import SearchControl

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.reader import Prover, Reader
    from crownhead.move import Move, MoveKey

# Of the time for advice. The rest is for lines of play.
PROOF_SHARE = 0.7
OPPOSITE: dict[Result, Result] = {"win": "loss", "draw": "draw", "loss": "win"}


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

    The way to the next progress is looked up whatever the limits. A proof of more than that ends
    at `seconds`, `nodes` or `control.stop()`; with neither limit, after a fixed count of nodes.
    """

    #: The game that the files are for. They say nothing of any other's boards.
    game = CHECKERS

    def __init__(
        self,
        path: Path | str | None = None,
        max_pieces: int = MAX_PIECES,
        on_problem: ProblemListener | None = None,
    ) -> None:
        if not 0 <= max_pieces <= MAX_PIECES:
            raise OptionError(f"max_pieces must be from 0 to {MAX_PIECES}, not {max_pieces}")
        # Absolute, since a copy in another process may have another current folder.
        self._path = named_path(path).absolute() if path else None
        self._folders = folders_for(path) if max_pieces else []
        self._max_pieces = max_pieces
        self._on_problem = on_problem
        self._lock = threading.RLock()
        self._opened: tuple[Catalogue, Reader] | None = None
        self._prover: Prover | None = None

    def __reduce__(self) -> tuple[type[Endgames], tuple[Path | None, int]]:
        """By its settings: the copy opens the files anew, and has no `on_problem`."""
        return type(self), (self._path, self._max_pieces)

    def open(self) -> None:
        """Check and map the files now, so that no later call has to."""
        self._open()

    @property
    def problems(self) -> list[str]:
        return list(self._open()[0].problems)

    @property
    def files(self) -> list[Path]:
        """Those in use."""
        return self._open()[0].files

    @property
    def pieces(self) -> int:
        """The most pieces in any open database; 0 if there is none."""
        return self._open()[0].tables.pieces

    def address(self, max_pieces: int = MAX_PIECES) -> int:
        """Of a Tablebase for the compiled search, valid for as long as this object lives."""
        with self._lock:
            return self._open()[0].tables.address(max_pieces)

    def probe(self, board: Position) -> Probe | None:
        """None where the databases do not have the position."""
        board = as_board(board, self.game)
        if not self._may_cover(board):
            return None
        reader, fields = self._open()[1], board.state.fields()
        with self._lock:
            wdl = reader.wdl(fields)
            return None if wdl is None else Probe(result_of(wdl), reader.dtm(fields))

    def probe_moves(self, board: Position) -> dict[MoveKey, Probe | None]:
        """What each legal move leads to for its maker, with the move counted in the plies."""
        board = as_board(board, self.game)
        moves = board.legal_moves
        return dict.fromkeys(moves) | {c.move: c.probe for c in self._claims(board, moves)}

    def worth(
        self,
        board: Position,
        *,
        seconds: float = inf,
        nodes: int | None = None,
        control: SearchControl | None = None,
    ) -> Worth | None:
        """What the position is worth to the mover in this game; None beyond the databases."""
        board = as_board(board, self.game)
        if (probe := self.probe(board)) is None:
            return None
        if not (moves := board.legal_moves):
            return Worth(probe.result, 0, probe)
        if probe.result == "draw" or board.outcome():
            return Worth("draw", None, probe)
        claims = self._claims(board, moves)
        self._settle(board, claims, 1, seconds, nodes, control)
        return best_worth(probe, claims, is_complete=len(claims) == len(moves))

    def worth_of_moves(
        self,
        board: Position,
        *,
        seconds: float = inf,
        nodes: int | None = None,
        control: SearchControl | None = None,
    ) -> dict[MoveKey, Worth | None]:
        """What each legal move is worth to its maker in this game, best first."""
        board = as_board(board, self.game)
        moves, found = board.legal_moves, {}
        if claims := self._claims(board, moves):
            with self._lock:
                adviser = self._adviser(board, perf_counter() + seconds)
                self._settle(board, claims, len(claims), seconds, nodes, control)
                found = {claim.move: claim.worth for claim in adviser.rank(claims)}
        if board.outcome():
            found = {move: Worth("draw", None, worth.probe) for move, worth in found.items()}
        return {move: found.get(move) for move in (*found, *moves)}

    def advise(
        self,
        board: Position,
        moves: Iterable[str] | None = None,
        *,
        lines: int = 1,
        seconds: float = inf,
        nodes: int | None = None,
        control: SearchControl | None = None,
        overtime: bool = True,
    ) -> Advice | None:
        """Rank `moves`, by default all, under the board's rules; None unless all are covered.

        Moves into an ending whose file is absent are left out, if another is known to win.
        The best `lines` of them come with a line of play, cut short once `seconds` have passed.
        With `overtime`, a winner who has no ply to spare may exceed the limits to find the way.
        """
        board, deadline = as_board(board, self.game), perf_counter() + seconds
        wanted = [
            *dict.fromkeys(board.legal_moves if moves is None else map(board.parse_move, moves))
        ]
        claims = self._claims(board, wanted)
        can_win = any(claim.probe.result == "win" for claim in claims) and self._may_cover(board)
        if not claims or (len(claims) < len(wanted) and not can_win):
            return None
        # The two routes of a king's circuit are one choice.
        claims = [*{claim.fields: claim for claim in claims}.values()]
        with self._lock:
            seconds = PROOF_SHARE * (deadline - perf_counter())
            is_final = self._settle(board, claims, lines or 1, seconds, nodes, control, overtime)
            return self._adviser(board, deadline).advise(claims, lines, is_final)

    def forget(self) -> None:
        """Drop what has been proved, so that the next answer is a new instance's."""
        with self._lock:
            self._prover = None

    def _may_cover(self, board: Board) -> bool:
        if board.game is not self.game:
            return False
        pieces = count_pieces(board)
        return pieces <= self._max_pieces and pieces <= self.pieces

    def _claims(self, board: Board, moves: Sequence[Move]) -> list[Claim]:
        """Of the moves that the databases know, which may be captures from beyond them."""
        if not (self._may_cover(board) or (board.game is self.game and not board.state.is_quiet())):
            return []
        board, claims = board.copy(), []
        for move in moves:
            board.push(move)
            if after := self.probe(board):
                result = OPPOSITE[after.result]
                probe = Probe(result, None if after.plies is None else after.plies + 1)
                claims.append(Claim(move, probe, board.state.fields(), probe.plies))
            board.pop()
        lacking = {claim.probe.result for claim in claims if not claim.dtm}
        # No win is shorter than a move that ends the game.
        return [
            replace(c, dtm=None) if c.probe.result in lacking and c.dtm != 1 else c for c in claims
        ]

    def _settle(
        self,
        board: Board,
        claims: list[Claim],
        lines: int,
        seconds: float,
        nodes: int | None,
        control: SearchControl | None,
        overtime: bool = False,
    ) -> bool:
        reader = self._open()[1]
        with self._lock:
            referee = Referee(
                self._get_prover(), claims, seconds, nodes, control or SearchControl()
            )
            # No win passes through a drawn position, however often that has come.
            repeated = [fields for fields in repeated_positions(board) if reader.wdl(fields) != 0]
            is_final = referee.settle(board, repeated, lines)
            if overtime:
                referee.work_overtime()
            return is_final

    def _adviser(self, board: Board, deadline: float) -> Adviser:
        return Adviser(self._open()[1], self._get_prover(), board, deadline)

    def _get_prover(self) -> Prover:
        catalogue, reader = self._open()
        self._prover = self._prover or catalogue.prover(reader)
        return self._prover

    def _open(self) -> tuple[Catalogue, Reader]:
        with self._lock:
            if self._opened is None:
                catalogue = Catalogue(self._folders, self._max_pieces)
                self._opened = catalogue, catalogue.reader()
                news = catalogue.problems
            else:
                news = self._opened[0].notice_damage()
            for problem in news:
                if self._on_problem:
                    self._on_problem(problem)
            return self._opened
