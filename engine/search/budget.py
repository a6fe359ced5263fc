"""Time management: a limit as the kernels take it, and how a clock is shared out among moves."""

from typing import NamedTuple

from crownhead.errors import LimitError
from crownhead.limit import MAX_DEPTH, Limit
from crownhead.move import Color

# The moves that a clock is spread over, where it does not say. What is left after each is spread
# again, so the time never runs out.
HORIZON = 22
# A hard move may take this many times the target, up to this share of the clock.
MAX_TARGETS = 4.0
MAX_SHARE = 0.4
LAST_MOVE_SHARE = 0.8
# The shortest limit that is still a limit.
INSTANT = 1e-6


class Budget(NamedTuple):
    """A limit as the kernels take it, with 0 for none."""

    depth: int
    nodes: int
    target_seconds: float
    max_seconds: float

    @property
    def seconds(self) -> float:
        """The time to plan on: the target if there is one, or else the maximum."""
        return self.target_seconds or self.max_seconds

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
    share = LAST_MOVE_SHARE if moves == 1 else MAX_SHARE
    most = max(min(MAX_TARGETS * usable / moves, share * (clock - overhead)), INSTANT)
    return max(min(usable / moves, most), INSTANT), most
