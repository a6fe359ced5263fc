"""Everything that the page needs to know of the rules, position by position."""

from collections.abc import Iterator
from itertools import product

from crownhead import Board, Outcome, openings
from crownhead.apps.play import wording
from crownhead.apps.play.web.questions import Json
from crownhead.games.checkers.moves import CheckersMove
from crownhead.games.connect4.fen import Cell

_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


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
        if board.game.name == "checkers":
            opening = openings.position_name(current) or opening
        if current.ply() >= first_ply:
            positions.append(_describe(current) | {"opening": opening})
    return positions


def _describe(board: Board) -> Json:
    moves, outcome = board.legal_moves, board.outcome()
    return {
        "lastMove": board.peek() if board.ply() else None,
        "fen": board.fen(),
        "turn": board.turn.value,
        "moves": moves,
        "captures": {m: m.captured for m in moves if isinstance(m, CheckersMove) and m.is_capture},
        "compulsion": wording.compulsion(board),
        "counts": wording.piece_counts(board),
        "outcome": outcome and _describe_outcome(board, outcome),
    }


def _describe_outcome(board: Board, outcome: Outcome) -> Json:
    return {
        "winner": None if outcome.winner is None else outcome.winner.value,
        "result": outcome.result(),
        "headline": wording.headline(board, outcome),
        "reason": wording.reason(board, outcome),
        "cells": _fours(board) if board.game.name == "connect4" else [],
    }


def _fours(board: Board) -> list[Cell]:
    """The cells of every four in a line."""
    pieces = board.piece_map()
    cells: set[Cell] = set()
    for (column, row), (right, up) in product(pieces, _DIRECTIONS):
        line = [(column + step * right, row + step * up) for step in range(4)]
        if len({pieces.get(cell) for cell in line}) == 1:
            cells.update(line)
    return sorted(cells)
