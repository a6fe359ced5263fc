"""What is asked of a worker, and what it sends back."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from crownhead.openings import Opening


class Ending(StrEnum):
    """The kind of a game's end, as the PDN tag Termination gives it."""

    NORMAL = "normal"
    ADJUDICATION = "adjudication"
    TIME = "time forfeit"
    ILLEGAL_MOVE = "illegal move"
    CRASH = "crash"
    HANG = "hang"
    FLOOD = "flood"

    @property
    def is_forfeit(self) -> bool:
        return self not in (Ending.NORMAL, Ending.ADJUDICATION)


class Fixture(NamedTuple):
    """A game to play. `black` and `white` index the players; a round shares one opening."""

    number: int
    round: int
    black: int
    white: int
    opening: Opening


class Ply(NamedTuple):
    """A move after the opening. `seconds` is None where the referee played it."""

    move: str
    side: int
    forced: bool
    seconds: float | None = None
    score: int | None = None
    depth: int | None = None
    nodes: int | None = None


@dataclass
class PlayedGame:
    """`winner` is a side (0 Black, 1 White), or None for a draw."""

    fixture: Fixture
    date: str
    plies: list[Ply] = field(default_factory=list)
    winner: int | None = None
    ending: Ending = Ending.NORMAL
    reason: str = ""
    #: The least time that each side had left after a move, where it played by the clock.
    least_clock: list[float | None] = field(default_factory=lambda: [None, None])
    #: After a forfeit, the last lines to and from the engine at fault.
    log: list[str] = field(default_factory=list)

    @property
    def players(self) -> tuple[int, int]:
        return self.fixture.black, self.fixture.white

    @property
    def result(self) -> str:
        return {0: "1-0", 1: "0-1", None: "1/2-1/2"}[self.winner]

    def half_points(self, side: int) -> int:
        return 1 if self.winner is None else 2 * (self.winner == side)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> PlayedGame:
        number, round_, black, white, (fen, moves, *about) = data["fixture"]
        typed: dict[str, Any] = {
            "fixture": Fixture(number, round_, black, white, Opening(fen, tuple(moves), *about)),
            "plies": [Ply(*ply) for ply in data["plies"]],
            "ending": Ending(data["ending"]),
        }
        return cls(**(data | typed))
