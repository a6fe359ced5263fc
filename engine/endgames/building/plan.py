"""What a build has to do, in which order, and what that will cost."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from crownhead.endgames.material import Material, in_building_order

# For each position, with distances and without: solving and packing on an AMD EPYC, and its files.
_NANOSECONDS = {True: 46, False: 32}
_FILE_BYTES = {True: 0.08, False: 0.007}
_BASE_MEMORY = 150_000_000
_MATRICES_PER_THREAD = 6
# With seven kings a thread's matrices take a gigabyte, which many cores must not multiply.
_MAX_MATRIX_MEMORY = 4_000_000_000


class Work(NamedTuple):
    """An ending's uncompressed tables: a byte a value with distances, else two bits."""

    ending: Material
    distances: bool

    @property
    def positions(self) -> int:
        return sum(material.positions for material in self.ending.slices)

    @property
    def subgame_size(self) -> int:
        """The placements of the kings."""
        *_, other_kings, kings = self.ending.group_sizes
        return other_kings * kings

    @property
    def subgames(self) -> int:
        return self.ending.entries // self.subgame_size

    @property
    def table_bytes(self) -> int:
        return self.subgames * (self.subgame_size if self.distances else -(-self.subgame_size // 4))

    @property
    def size(self) -> int:
        return self.table_bytes * len(self.ending.slices)

    def solving_threads(self, threads: int) -> int:
        room = _MAX_MATRIX_MEMORY // (_MATRICES_PER_THREAD * self.subgame_size)
        return max(1, min(threads, self.subgames, room))

    def inputs(self) -> set[Work]:
        return {Work(ending, self.distances) for ending in self.ending.successors()}


class Step(NamedTuple):
    """Solve an ending unless that is done, write its files if `keep`, then delete `spent`."""

    work: Work
    is_solved: bool
    keep: bool
    spent: frozenset[Work]


class Estimate(NamedTuple):
    """The cost of what is left of a build. Sizes are in bytes."""

    endings: int
    positions: int
    seconds: float
    memory: int
    #: The most that the build adds to the disk at any moment, and what it leaves there.
    peak_disk: int
    final_disk: int


def plan_steps(unbuilt: Iterable[Material], is_solved: Callable[[Work], bool]) -> list[Step]:
    """The compressed files leave out captures, so an input that is built is still solved again."""
    wanted = {Work(ending, ending.has_distances) for ending in unbuilt}
    solved: dict[Work, bool] = {}
    fresh = wanted
    while fresh:
        solved |= {work: is_solved(work) for work in fresh}
        fresh = {w for work in fresh if not solved[work] for w in work.inputs()} - solved.keys()
    order = [
        Work(ending, distances)
        for distances in (True, False)
        for ending in in_building_order(w.ending for w in solved if w.distances == distances)
    ]
    last_use = {
        used: work for work in order for used in {work} | (set() if solved[work] else work.inputs())
    }
    return [
        Step(work, solved[work], work in wanted, frozenset(w for w in order if last_use[w] == work))
        for work in order
    ]


def estimate(steps: list[Step], threads: int) -> Estimate:
    seconds, memory, scratch, kept, peak, positions = 0.0, 0, 0, 0.0, 0.0, 0
    for work, is_solved, keep, spent in steps:
        if keep:
            kept += work.positions * _FILE_BYTES[work.distances]
        if not is_solved:
            busy = work.solving_threads(threads)
            positions += work.positions
            seconds += work.positions * _NANOSECONDS[work.distances] / 1e9 / busy
            scratch += work.size
            memory = max(memory, _memory(work, busy))
        peak = max(peak, scratch + kept)
        scratch -= sum(used.size for used in spent)
    endings = sum(step.keep for step in steps)
    return Estimate(endings, positions, seconds, _BASE_MEMORY + memory, int(peak), int(kept))


def _memory(work: Work, threads: int) -> int:
    # A crowning reaches only the quarter of its table that has a king on the far row.
    inputs = sum(used.size for used in work.inputs()) // 2
    return work.size + inputs + threads * _MATRICES_PER_THREAD * work.subgame_size
