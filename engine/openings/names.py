"""What an opening is called. Names go by position, so another order of moves gets the same."""

from functools import cache

from crownhead.board import Board
from crownhead.openings.ballots import Opening
from crownhead.openings.tables import NAMES

_LONGEST_LINE = max(len(line.split()) for line in NAMES)


@cache
def _names_by_fen() -> dict[str, str]:
    return {Opening(moves=tuple(line.split())).board().fen(): name for line, name in NAMES.items()}


def position_name(board: Board) -> str | None:
    """The name of the opening that this very position forms, if it has one."""
    return _names_by_fen().get(board.fen())


def opening_name(board: Board) -> str | None:
    """The name of the last named position that the board's game has passed through."""
    replay = board.root()
    name = position_name(replay)
    for move in board.move_stack[:_LONGEST_LINE]:
        replay.push(move)
        name = position_name(replay) or name
    return name
