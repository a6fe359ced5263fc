"""Scores."""

from typing import Literal, NamedTuple, TypeAlias

# As in ext/search/contract.pxd.
MAX_EVALUATION = 9000
MIN_PROVED_SCORE = 10_000
PROVED_SCORE = 15_000
MIN_MATE_SCORE = 29_000
MATE_SCORE = 30_000

Result: TypeAlias = Literal["win", "draw", "loss"]


def result_of(score: int) -> Result:
    """The name of a proved result, by its sign."""
    return "win" if score > 0 else "loss" if score < 0 else "draw"


class Wdl(NamedTuple):
    """The mover's chances, in thousandths."""

    wins: int
    draws: int
    losses: int


class Score(int):
    """The value of a position for the side to move. A man is about 100, and more is better.

    >>> str(Score(-35)), str(Score.win_in(5)), Score.win_in(5).mate()
    ('cp -35', 'mate 3', 3)
    """

    __slots__ = ()

    @classmethod
    def win_in(cls, plies: int) -> "Score":
        return cls(MATE_SCORE - plies)

    @classmethod
    def loss_in(cls, plies: int) -> "Score":
        return cls(plies - MATE_SCORE)

    def is_proved(self) -> bool:
        """Whether this is a certain win or loss, of known length or not."""
        return abs(self) >= MIN_PROVED_SCORE

    def is_mate(self) -> bool:
        """Whether this is a win or loss of known length."""
        return abs(self) >= MIN_MATE_SCORE

    def mate(self) -> int | None:
        """The winner's moves to the end of the game, negative if the mover loses; or None."""
        if not self.is_mate():
            return None
        moves = (MATE_SCORE - abs(self) + 1) // 2
        return moves if self > 0 else -moves

    def __neg__(self) -> "Score":
        return Score(-int(self))

    def __str__(self) -> str:
        return f"mate {self.mate()}" if self.is_mate() else f"cp {int(self)}"

    def __repr__(self) -> str:
        return f"Score({int(self)})"
