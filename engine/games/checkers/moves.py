"""Checkers moves: their squares, and matching what people write to what is legal."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from crownhead.errors import AmbiguousMoveError, IllegalMoveError, InvalidMoveError, quote
from crownhead.games.base import Fields
from crownhead.games.checkers.fen import SQUARES, square_bit
from crownhead.games.notation import DASHES
from crownhead.move import Move

#: Word processors put any of these in place of an x.
CROSSES = "xX\u00d7\u0445"
_SEPARATOR = re.compile(f"[{DASHES}{CROSSES}:]")
_MOVE = re.compile(f"[0-9]{{1,3}}(?:{_SEPARATOR.pattern}[0-9]{{1,3}}){{1,16}}")


class CheckersMove(Move):
    """`11-15`, or a jump with every landing square: `10x19x26`."""

    __slots__ = ()

    @property
    def squares(self) -> tuple[int, ...]:
        """The origin, then each landing square."""
        return read_squares(self)

    @property
    def from_square(self) -> int:
        return self.squares[0]

    @property
    def to_square(self) -> int:
        return self.squares[-1]

    @property
    def is_capture(self) -> bool:
        return "x" in self

    @property
    def captured(self) -> tuple[int, ...]:
        """The squares jumped over, in order."""
        return tuple(_between(*hop) for hop in pairwise(self.squares)) if self.is_capture else ()


def row_and_column(square: int) -> tuple[int, int]:
    """Counted from 0 at the top left of a diagram that has Black at the top."""
    row, place = divmod(square - 1, 4)
    return row, 2 * place + 1 - row % 2


def square_at(row: int, column: int) -> int:
    return 4 * row + column // 2 + 1


def _between(start: int, end: int) -> int:
    (start_row, start_column), (end_row, end_column) = row_and_column(start), row_and_column(end)
    return square_at((start_row + end_row) // 2, (start_column + end_column) // 2)


@lru_cache(maxsize=4096)
def read_squares(text: str) -> tuple[int, ...]:
    """The squares of a move, whichever separator it has. Raises InvalidMoveError."""
    if not _MOVE.fullmatch(text):
        raise InvalidMoveError(f"{quote(text)} is not a move; write 11-15 or 10x19x26")
    squares = tuple(map(int, _SEPARATOR.split(text)))
    for square in squares:
        if square not in SQUARES:
            raise InvalidMoveError(f"there is no square {square} in the move {text}")
    return squares


def candidates(text: str, legal: Sequence[str]) -> list[str]:
    """The different legal moves that `text` may mean. A full path means only itself."""
    squares = read_squares(text)
    for move in legal:
        if read_squares(move) == squares:
            return [move]
    # Routes with the same ends and the same captures are one move.
    by_captures: dict[frozenset[int], str] = {}
    for move in sorted(legal, key=read_squares):
        if _abbreviates(squares, read_squares(move)):
            by_captures.setdefault(frozenset(CheckersMove(move).captured), move)
    return list(by_captures.values())


def _abbreviates(squares: tuple[int, ...], path: tuple[int, ...]) -> bool:
    if (squares[0], squares[-1]) != (path[0], path[-1]):
        return False
    landings = iter(path[1:-1])
    return all(square in landings for square in squares[1:-1])


def match_move(text: str, legal: Sequence[str], fields: Fields) -> str:
    text = text.strip()
    matches = candidates(text, legal)
    if len(matches) > 1:
        raise AmbiguousMoveError(f"{text} is ambiguous: it may be {' or '.join(matches)}")
    if not matches:
        raise IllegalMoveError(f"{text} is illegal: {_why_illegal(text, legal, fields)}")
    return matches[0]


def _why_illegal(text: str, legal: Sequence[str], fields: Fields) -> str:
    side = fields[3]
    mover = ("Black", "White")[side]
    origin = read_squares(text)[0]
    if not legal:
        return f"the game is over, as {mover} has no move"
    if not fields[side] & square_bit(origin):
        return f"{mover} is to move and has no piece on {origin}"
    if CheckersMove(legal[0]).is_capture:
        return f"{' or '.join(legal)} is compulsory"
    if others := [move for move in legal if read_squares(move)[0] == origin]:
        return f"the piece on {origin} can play only {' or '.join(others)}"
    return f"the piece on {origin} cannot move"
