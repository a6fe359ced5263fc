"""The `egdb build` command that would settle a position just beyond the databases."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from crownhead.analysis import PositionAnalysis
from crownhead.apps.jobs.output import command_line
from crownhead.board import Board
from crownhead.endgames import Endgames
from crownhead.endgames.material import Material
from crownhead.options import OPTIONS, OptionValue

#: Each piece makes a build ten times as long, so more than this is no advice.
MAX_MORE_PIECES = 2


class Databases(NamedTuple):
    """Those of a run: the most pieces that they have, and the engine's options."""

    pieces: int
    options: Mapping[str, OptionValue]

    def build_after(self, game: str, position: PositionAnalysis) -> str | None:
        """For what its analysis has left open."""
        if position.result or not position.best or position.best.is_in_doubt:
            return None
        known = {move.move for move in position.moves if move.result or move.is_in_doubt}
        return self.build_for(Board(game, position.fen), known)

    def build_for(self, board: Board, known: Set[str] = frozenset()) -> str | None:
        """For a position that they lack, though they have the `known` moves.

        None if it is far beyond them, or if the options would leave the new files unused.
        """
        if board.game is not Endgames.game or known >= set(board.legal_moves):
            return None
        endings = sorted(set(_quiet_endings(board, known)))
        allowed = int(self.options.get("EgdbPieces", OPTIONS["EgdbPieces"].default))
        most = min(allowed, self.pieces + MAX_MORE_PIECES)
        if not endings or not all(e.pieces <= most and e.can_be_built for e in endings):
            return None
        words = ["crownhead", "egdb", "build"]
        for ending in endings:
            words += ["--material", str(ending)]
        if folder := self.options.get("EgdbPath"):
            words += ["--path", str(folder)]
        return command_line(words)


def _quiet_endings(board: Board, known: Set[str]) -> Iterator[Material]:
    """Once the captures are played."""
    if board.state.is_quiet():
        counts = Counter(board.piece_map().values())
        material = Material(*(counts[piece] for piece in "bBwW"))
        if all(material.sides):
            yield material.ending
        return
    for move in set(board.legal_moves) - known:
        board.push(move)
        yield from _quiet_endings(board, set())
        board.pop()
