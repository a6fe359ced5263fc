"""The proofs that an engine has, and playing from them."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from crownhead.board import Board
from crownhead.endgames.advice import LIKELY_SCORE
from crownhead.errors import DataFileError, OptionError, ProblemListener
from crownhead.files.folders import SHIPPED_DATA, named_path
from crownhead.proofs.proof import Proof
from crownhead.proofs.walking import after, covers
from crownhead.results import Info, PlayResult
from crownhead.score import PROVED_SCORE, Score

if TYPE_CHECKING:
    from crownhead.endgames import Endgames
    from crownhead.search.request import Request, Search

SHIPPED_PROOFS = SHIPPED_DATA / "proofs"
# A strategy that holds would give back whatever the opponent has thrown away. So it is left for
# the search's move when that sees such a lead at such a depth.
WINNING_SCORE, WINNING_DEPTH = 30, 12


def proof_files(path: str | Path) -> list[Path]:
    """The file that is named, or the proofs in the folder."""
    place = named_path(path)
    return sorted(place.glob("*.proof")) if place.is_dir() else [place]


class Shelf:
    """Those at `path`, which are read at once and raise OptionError; and those that ship."""

    def __init__(self, path: str, on_problem: ProblemListener) -> None:
        self.on_problem = on_problem
        try:
            self.own = {file: Proof.open(file) for file in proof_files(path)} if path else {}
        except DataFileError as error:
            raise OptionError(f"ProofPath {error}") from None

    @cached_property
    def shipped(self) -> list[Proof]:
        proofs = []
        for file in sorted(SHIPPED_PROOFS.glob("*.proof")):
            try:
                proofs.append(Proof.open(file))
            except DataFileError as error:
                if self.on_problem:
                    self.on_problem(str(error))
        return proofs

    def open(self) -> None:
        _ = self.shipped

    def near(self, board: Board) -> list[Proof]:
        """Those that have enough pieces to hold this position."""
        pieces = len(board.piece_map())
        proofs = (*self.own.values(), *self.shipped)
        return [proof for proof in proofs if len(proof.board().piece_map()) >= pieces]

    def play(self, endgames: Endgames, request: Request, search: Search) -> PlayResult:
        """A proved win at once. With a proved draw, a move that keeps it or one that may win."""
        board = request.board
        strategies = (strategy for proof in self.near(board) for strategy in proof.strategies)
        given = [(s, move) for s in strategies if (move := s.move(board)) and move in request.moves]
        if not given or endgames.probe(board):
            return search(request)
        # Always the first, since two winning strategies in turn could go round in a circle.
        strategy, move = max(given, key=lambda found: found[0].claim.wins)
        if strategy.claim.wins:
            # As for a database's win that the no-progress rule might draw.
            score = Score(LIKELY_SCORE if board.draw_plies else PROVED_SCORE)
            info = Info(1, 1, 1, score, (move,), time=request.elapsed())
        else:
            info = search(request).info
            is_winning = info.score >= WINNING_SCORE and (
                info.depth >= WINNING_DEPTH or info.score.is_proved()
            )
            if is_winning or covers(strategy, after(board, info.pv[0]), endgames):
                return PlayResult((info._replace(score=Score(max(info.score, 0))),))
            info = info._replace(score=Score(0), pv=(move,))
        if request.on_info:
            request.on_info(info)
        return PlayResult((info,))
