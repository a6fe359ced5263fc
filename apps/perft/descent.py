"""Follows a wrong count of another engine's down to the position that causes it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from crownhead import AmbiguousMoveError, Board, MoveError
from crownhead.errors import quote
from crownhead.protocol.clients.client import Count

Counter = Callable[[Board, int], Count]


class Difference(NamedTuple):
    """`board` has the moves that lead to it. Each finding reads on from the engine's name."""

    board: Board
    findings: Sequence[str]


def divide(board: Board, depth: int) -> dict[str, int]:
    """The leaves under each move."""
    return {move: _after(board, move).perft(depth - 1) for move in board.legal_moves}


def find_difference(count: Counter, board: Board, depth: int) -> Difference | None:
    """The first one within `depth` plies, if it changes a count."""
    ours, theirs = divide(board, depth), count(board, depth)
    listed, strays = _match_moves(board, theirs.by_move, ours)
    # Some engines leave out a move with no leaves.
    missing = [move for move in ours if ours[move] and move not in listed]
    if (theirs.by_move or not theirs.leaves) and (missing or strays):
        return Difference(board, [*(f"lacks {move}" for move in missing), *strays])
    suspects = [move for move in listed if listed[move] != ours[move]]
    leaves = board.perft(depth) if not ours else sum(ours.values())
    if theirs.leaves == leaves and not suspects:
        return None
    for move in (suspects or ours) if depth > 1 else ():
        if found := find_difference(count, _after(board, move), depth - 1):
            return found
    findings = [f"counts {listed[move]:,} under {move}, not {ours[move]:,}" for move in suspects]
    findings = findings or [f"counts {theirs.leaves:,} at depth {depth}, not {leaves:,}"]
    if depth > 1:
        findings.append("is right after each move, so suspect its making or unmaking, or its hash")
    return Difference(board, findings)


def _after(board: Board, move: str) -> Board:
    board = board.copy()
    board.push(move)
    return board


def _match_moves(
    board: Board, by_move: Sequence[tuple[str, int]], ours: dict[str, int]
) -> tuple[dict[str, int], list[str]]:
    """Their counts by our names for the moves, and a finding for each move that is left over."""
    listed: dict[str, int] = {}
    strays = []
    for text, leaves in by_move:
        readings = _readings(board, text)
        if unused := [move for move in readings if move not in listed]:
            listed[min(unused, key=lambda move: ours[move] != leaves)] = leaves
        else:
            strays.append(f"has {quote(text)} {'twice' if readings else 'too, which is illegal'}")
    return listed, strays


def _readings(board: Board, text: str) -> list[str]:
    """An engine may write a move in part, and so write several alike."""
    with suppress(MoveError):
        try:
            meant: Sequence[str] = [board.parse_move(text)]
        except AmbiguousMoveError:
            meant = board.game.notation.readings(text, board.legal_moves)
        if text in meant:
            return [text]
        # A round trip may go either way.
        results = [_after(board, move) for move in meant]
        return [move for move in board.legal_moves if _after(board, move) in results]
    return []
