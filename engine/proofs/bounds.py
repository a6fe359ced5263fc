"""What is proved of a position so far."""

from __future__ import annotations

from typing import NamedTuple

from crownhead.move import Color
from crownhead.score import Result

#: Worst first.
RESULTS: tuple[Result, ...] = ("loss", "draw", "win")


class Claim(NamedTuple):
    """That a side wins, or that it holds: it at least draws."""

    side: Color
    wins: bool

    @property
    def attacker(self) -> Color:
        """The side whose win is in question."""
        return self.side if self.wins else self.side.other

    def bounds(self, turn: Color) -> Bounds:
        own = Bounds("win" if self.wins else "draw")
        return own if turn is self.side else own.opposite()

    def __str__(self) -> str:
        return f"{self.side.name.lower()} {'wins' if self.wins else 'holds'}"


class Bounds(NamedTuple):
    """The least and the most that the side to move gets with perfect play.

    >>> from crownhead import BLACK
    >>> Bounds(least="draw").describe(BLACK)
    'Black at least draws'
    """

    least: Result = "loss"
    most: Result = "win"

    @property
    def result(self) -> Result | None:
        """None unless the value is exact."""
        return self.least if self.least == self.most else None

    def opposite(self) -> Bounds:
        """For the other side."""
        return Bounds(*(RESULTS[2 - RESULTS.index(result)] for result in (self.most, self.least)))

    def narrowed(self, other: Bounds) -> Bounds:
        """What both say."""
        least = max(self.least, other.least, key=RESULTS.index)
        return Bounds(least, min(self.most, other.most, key=RESULTS.index))

    def claims(self, turn: Color) -> list[Claim]:
        """Those that a proof of these bounds has to make good, Black's first."""
        sides = (turn, self.least), (turn.other, self.opposite().least)
        claims = (Claim(side, least == "win") for side, least in sides if least != "loss")
        return sorted(claims, key=lambda claim: claim.side.value)

    def describe(self, turn: Color) -> str:
        """Such as `Black wins`, `draw` or `White at least draws`, with `turn` to move."""
        match self.claims(turn):
            case []:
                return "nothing is proved"
            case [claim]:
                return f"{claim.side.name.title()} {'wins' if claim.wins else 'at least draws'}"
            case _:
                return "draw"
