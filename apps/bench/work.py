"""The fixed work that `crownhead bench` times."""

from collections.abc import Iterator
from time import perf_counter
from typing import NamedTuple

from crownhead import Board, Engine, Limit

PERFT_DEPTH = 11
SEARCH_DEPTH = 25

# From the opening to an ending too large for the databases, as they come up in games.
POSITIONS = (
    "B:W21-32:B1-12",
    "B:W19,21,22,23,25,26,27,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12",
    "B:W13,20,21,22,23,26,27,28,30,31:B1,2,3,6,9,10,11,12,14,15",
    "W:W17,19,21,22,23,26,27,28,31:B1,3,6,9,10,12,14,16,20",
    "B:W18,19,20,21,23,26,30,32:B1,3,7,9,11,12,13,14",
    "W:W13,17,21,23,24,27,30:B2,6,10,12,14,15,20",
    "B:WK3,13,19,21,24,30:B5,6,12,14,18,K31",
    "W:WK2,K11,20,21,28:B5,12,14,K22,K27",
)


class Timing(NamedTuple):
    """So many nodes or leaves, in so many seconds."""

    nodes: int
    seconds: float

    @property
    def rate(self) -> int:
        return int(self.nodes / self.seconds) if self.seconds else 0


def total(timings: list[Timing]) -> Timing:
    return Timing(sum(t.nodes for t in timings), sum(t.seconds for t in timings))


def time_perft() -> Timing:
    start = perf_counter()
    return Timing(Board().perft(PERFT_DEPTH), perf_counter() - start)


def time_searches(engine: Engine, limit: Limit) -> Iterator[Timing]:
    """Each position from a cleared table."""
    engine.get_ready()
    for fen in POSITIONS:
        engine.new_game()
        info = engine.search(Board(fen), limit).info
        yield Timing(info.nodes, info.time)
