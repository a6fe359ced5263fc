"""The `egdb build` command that would settle a position just beyond the databases."""

import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Set

from crownhead.analysis import PositionAnalysis
from crownhead.board import Board
from crownhead.endgames import Endgames
from crownhead.options import OPTIONS, OptionValue

MAX_PIECES_A_SIDE = 5


def settling_build(
    game: str, position: PositionAnalysis, options: Mapping[str, OptionValue]
) -> str | None:
    """None if the databases have the position, or if none that these options would use could."""
    if position.result or not position.best or position.best.is_in_doubt:
        return None
    known = {move.move for move in position.moves if move.result or move.is_in_doubt}
    return build_for(Board(game, position.fen), options, known)


def build_for(
    board: Board, options: Mapping[str, OptionValue], known: Set[str] = frozenset()
) -> str | None:
    """For a position that the databases lack, though they have the `known` moves."""
    if board.game is not Endgames.game or known >= set(board.legal_moves):
        return None
    endings = sorted(set(_quiet_endings(board, known)))
    most = int(options.get("EgdbPieces", OPTIONS["EgdbPieces"].default))
    if not endings or any(sum(e) > most or e[0] + e[1] > MAX_PIECES_A_SIDE for e in endings):
        return None
    words = ["crownhead", "egdb", "build"]
    for ending in endings:
        words += ["--material", "{}m{}k-{}m{}k".format(*ending)]
    if folder := options.get("EgdbPath"):
        words += ["--path", str(folder)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _quiet_endings(board: Board, known: Set[str]) -> Iterator[tuple[int, ...]]:
    """The men and kings of the stronger side and of the other, once the captures are played."""
    if board.state.is_quiet():
        counts = Counter(board.piece_map().values())
        sides = [(counts[man], counts[man.upper()]) for man in "bw"]
        weaker, stronger = sorted(sides, key=lambda side: (sum(side), side[1]))
        if any(weaker):
            yield (*stronger, *weaker)
        return
    for move in set(board.legal_moves) - known:
        board.push(move)
        yield from _quiet_endings(board, set())
        board.pop()
