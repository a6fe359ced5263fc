"""Everything that the page needs to know of the rules, position by position."""

from collections.abc import Iterator, Sequence

from crownhead import Board, Outcome
from crownhead.apps.play import wording
from crownhead.apps.play.web.questions import Json
from crownhead.apps.play.web.trees import Step


def replay(board: Board) -> Iterator[Board]:
    """The board at each ply of its game, from the start. It is always the same object."""
    current = board.root()
    yield current
    for move in board.move_stack:
        current.push(move)
        yield current


def describe_tree(board: Board, steps: Sequence[Step]) -> list[Json]:
    """The position at each step of a tree whose root is `board`. Raises CrownheadError."""
    game, opening = board.game, None
    for current in replay(board):
        opening = game.position_name(current) or opening
    positions = [describe(board) | {"opening": opening}]
    boards, last_child = {0: board}, {step.parent: index for index, step in enumerate(steps)}
    for index, step in enumerate(steps[1:], 1):
        is_last = last_child[step.parent] == index
        board = boards.pop(step.parent) if is_last else boards[step.parent].copy()
        if step.start:
            board.set_fen(step.start)
        mover = board.turn.value
        if step.move or not step.start:
            board.push(step.move)
        if step.setup:
            board.set_fen(step.setup)
        opening = game.position_name(board) or positions[step.parent]["opening"]
        positions.append(describe(board) | {"opening": opening, "mover": mover})
        if index in last_child:
            boards[index] = board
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
