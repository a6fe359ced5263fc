"""Moves, players and the ends of games."""

from enum import Enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias


class Move(str):
    """A move in its game's full notation. It is a string, so it prints and compares as one."""

    __slots__ = ()

    if TYPE_CHECKING:
        # A Board's type does not tell its game, so what a checkers move has is declared here.
        @property
        def squares(self) -> tuple[int, ...]: ...
        @property
        def from_square(self) -> int: ...
        @property
        def to_square(self) -> int: ...
        @property
        def is_capture(self) -> bool: ...
        @property
        def captured(self) -> tuple[int, ...]: ...


#: None only once the game is over, which most callers have ruled out. As with typeshed's
#: `MaybeNone`, a type checker allows a test for None, and does not demand one.
MoveOrNone: TypeAlias = Move | Any
#: The key of a mapping, which may be looked up by a plain string.
MoveKey: TypeAlias = Move | Any


class Color(Enum):
    """A player. In every game the one who starts is BLACK."""

    BLACK = 0
    WHITE = 1

    @property
    def other(self) -> "Color":
        return Color.WHITE if self is Color.BLACK else Color.BLACK


BLACK = Color.BLACK
WHITE = Color.WHITE


class Termination(Enum):
    """Why a game ended."""

    NO_MOVES = "no moves"
    FOUR_IN_A_LINE = "four in a line"
    FULL_BOARD = "full board"
    MORE_LIFE = "more life"
    EQUAL_LIFE = "equal life"
    REPETITION = "repetition"
    NO_PROGRESS = "no progress"


class Outcome(NamedTuple):
    """How a game ended. `winner` is None for a draw."""

    termination: Termination
    winner: Color | None

    @property
    def is_draw_by_rule(self) -> bool:
        """By repetition or for lack of progress, with moves still left to play."""
        return self.termination in (Termination.REPETITION, Termination.NO_PROGRESS)

    def result(self) -> str:
        """`1-0` if Black won, `0-1` if White did, else `1/2-1/2`."""
        return {BLACK: "1-0", WHITE: "0-1", None: "1/2-1/2"}[self.winner]
