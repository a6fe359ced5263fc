"""Shares the retrograde analysis of one ending among threads."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.endgames.building.plan import Work
from crownhead.endgames.building.workshop import Tables
from crownhead.endgames.files import Tally

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.solver import Solver, Worker

# About 10 ms of work: long beside the cost of a task, and short enough to keep threads level.
_ENTRIES_PER_TASK = 1 << 20
_SUBGAME_OVERHEAD = 10

# Black's stage, White's, and a range of their pairs of placements.
Task = tuple[int, int, int, int]


def solve(
    work: Work,
    tables: Tables,
    pool: Executor,
    report: Callable[[float], None],
    *,
    to_progress: bool = False,
) -> list[Tally]:
    """Fill the ending's own `tables` from the others, reporting the share that is done."""
    kernel = ext.load("checkers.endgames.solver")
    solver: Solver = kernel.Solver(tuple(work.ending), tables, work.distances, to_progress)
    workers: dict[int, Worker] = {}

    def run(task: Task) -> None:
        if (thread := threading.get_ident()) not in workers:
            workers[thread] = kernel.Worker(solver)
        workers[thread].solve(*task)

    rounds = list(_rounds(work, *solver.stage_sizes))
    done, total = 0, sum(map(len, rounds))
    for tasks in rounds:
        for _ in pool.map(run, tasks):
            done += 1
            report(done / total)
    by_colour = [[Tally(*worker.tally(colour)) for worker in workers.values()] for colour in (0, 1)]
    if len(work.ending.slices) == 1:
        by_colour = [by_colour[0] + by_colour[1]]
    return [Tally.total(tallies, work.distances) for tallies in by_colour]


def _rounds(work: Work, black_sizes: list[int], white_sizes: list[int]) -> Iterator[list[Task]]:
    """The furthest advanced men come first. The tasks of one round do not depend on each other."""
    step = max(1, _ENTRIES_PER_TASK // (work.subgame_size + _SUBGAME_OVERHEAD))
    is_symmetric = len(work.ending.slices) == 1
    for advance in reversed(range(len(black_sizes) + len(white_sizes) - 1)):
        tasks = []
        for black, black_size in enumerate(black_sizes):
            white = advance - black
            if 0 <= white < len(white_sizes) and not (is_symmetric and black < white):
                pairs = black_size * white_sizes[white]
                tasks += [(black, white, at, min(at + step, pairs)) for at in range(0, pairs, step)]
        yield tasks
