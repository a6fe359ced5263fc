"""Everything that the page needs to know of the rules, position by position."""

from collections.abc import Iterator

from crownhead import Board, Outcome
from crownhead.apps.play import wording
from crownhead.apps.play.web.questions import Json


def replay(board: Board) -> Iterator[Board]:
    """The board at each ply of its game, from the start. It is always the same object."""
    current = board.root()
    yield current
    for move in board.move_stack:
        current.push(move)
        yield current


def describe_game(board: Board, first_ply: int = 0) -> list[Json]:
    """The positions of the board's game, from `first_ply` to the last."""
    positions = []
    opening = None
    for current in replay(board):
        opening = board.game.position_name(current) or opening
        if current.ply() >= first_ply:
            positions.append(describe(current) | {"opening": opening})
    return positions


def describe(board: Board) -> Json:
    presentation, outcome = board.game.presentation, board.outcome()
    return {
        "lastMove": board.peek() if board.ply() else None,
        "fen": board.fen(count=board.starts_with_count),
        "turn": board.turn.value,
        "moves": board.legal_moves,
        "captures": presentation.captures(board),
        "compulsion": presentation.compulsion(board),
        "counts": presentation.piece_counts(board),
        "outcome": outcome and _describe_outcome(board, outcome),
    }


def _describe_outcome(board: Board, outcome: Outcome) -> Json:
    return {
        "winner": None if outcome.winner is None else outcome.winner.value,
        "result": outcome.result(),
        "headline": wording.headline(board, outcome),
        "reason": wording.reason(board, outcome),
        "cells": board.game.presentation.winning_cells(board),
    }
