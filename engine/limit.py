"""When a search ends: what the caller asks for, and how a clock is shared out among moves."""

from dataclasses import dataclass
from typing import NamedTuple

from crownhead.errors import LimitError
from crownhead.move import BLACK, Color

MAX_DEPTH = 128
MAX_COUNT = 2**63 - 1
#: A round figure for one thread. Measuring it would make what depends on it vary between runs.
NODES_PER_SECOND = 5_000_000

# The moves that a clock is spread over, where it does not say. What is left after each is spread
# again, so the time never runs out.
HORIZON = 22
# A hard move may take this many times the target, up to this share of the clock.
MOST_TARGETS = 4.0
MOST_SHARE = 0.4
LAST_MOVE_SHARE = 0.8
# The shortest limit that is still a limit.
INSTANT = 1e-6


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


class Budget(NamedTuple):
    """A limit as the kernels take it, with 0 for none."""

    depth: int
    nodes: int
    target_seconds: float
    most_seconds: float

    @property
    def seconds(self) -> float:
        """The time to plan on: the target if there is one, or else the most."""
        return self.target_seconds or self.most_seconds

    def less(self, seconds: float) -> "Budget":
        """What is left once so much time has gone."""
        target, most = (max(s - seconds, INSTANT) if s else 0.0 for s in self[2:])
        return Budget(self.depth, self.nodes, target, most)

    def within(self, *, depth: int = 0, nodes: int = 0) -> "Budget":
        """This budget, with further limits."""
        return self._replace(
            depth=min(self.depth or depth, depth or self.depth),
            nodes=min(self.nodes or nodes, nodes or self.nodes),
        )


def plan(limit: Limit, color: Color, overhead: float) -> Budget:
    """The budget for one move. `overhead` is the time that each move loses on its way."""
    target = most = 0.0
    clock = limit.clock(color)
    if clock is not None:
        target, most = _share_clock(clock, limit.increment(color), limit.remaining_moves, overhead)
    if limit.time is not None:
        most = min(most or float("inf"), max(limit.time, INSTANT))
    depth = min(limit.depth or 0, MAX_DEPTH)
    if not (depth or limit.nodes or most or limit.is_infinite()):
        raise LimitError(f"{color.name.title()} is to move, but only the other clock is given")
    return Budget(depth, limit.nodes or 0, target, most)


def _share_clock(
    clock: float, increment: float, remaining_moves: int | None, overhead: float
) -> tuple[float, float]:
    moves = min(remaining_moves or HORIZON, HORIZON)
    # The overhead of all those moves is kept back, and is the reserve against a busy machine.
    usable = max(clock + (moves - 1) * increment - (moves + 2) * overhead, 0.02 * clock)
    share = LAST_MOVE_SHARE if moves == 1 else MOST_SHARE
    most = max(min(MOST_TARGETS * usable / moves, share * (clock - overhead)), INSTANT)
    return max(min(usable / moves, most), INSTANT), most
