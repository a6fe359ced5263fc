"""When a search ends, as the caller asks for it."""

from dataclasses import dataclass

from crownhead.errors import LimitError
from crownhead.move import BLACK, Color

MAX_DEPTH = 128
MAX_COUNT = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Limit:
    """A search ends at the first limit that it reaches, and with none only when it is stopped.

    Times are in seconds. `time` is for this move. Of the clocks only the mover's counts: what is
    left on it, what it gains after each move, and the moves until it is next filled.
    Raises LimitError.
    """

    time: float | None = None
    depth: int | None = None
    nodes: int | None = None
    black_clock: float | None = None
    white_clock: float | None = None
    black_inc: float = 0.0
    white_inc: float = 0.0
    remaining_moves: int | None = None

    def __post_init__(self) -> None:
        for name in ("depth", "nodes", "remaining_moves"):
            value = getattr(self, name)
            if value is not None and not (isinstance(value, int) and 1 <= value <= MAX_COUNT):
                raise LimitError(f"{name} must be a whole number from 1 to 2^63 - 1, not {value!r}")
        for name in ("time", "black_inc", "white_inc", "black_clock", "white_clock"):
            value = getattr(self, name)
            if value is None:
                continue
            if not (isinstance(value, int | float) and abs(value) <= MAX_COUNT):
                raise LimitError(f"{name} must be a number of seconds, not {value!r}")
            # A GUI that does not enforce its clocks lets them go below zero.
            if value < 0 and not name.endswith("clock"):
                raise LimitError(f"{name} must not be negative, not {value!r}")

    def clock(self, color: Color) -> float | None:
        return self.black_clock if color is BLACK else self.white_clock

    def increment(self, color: Color) -> float:
        return self.black_inc if color is BLACK else self.white_inc

    def is_infinite(self) -> bool:
        limits = (self.time, self.depth, self.nodes, self.black_clock, self.white_clock)
        return all(limit is None for limit in limits)
