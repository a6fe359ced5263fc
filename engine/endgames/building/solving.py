"""Shares the retrograde analysis of one ending among threads."""

from __future__ import annotations

import mmap
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.endgames.building.plan import Work, plan_steps
from crownhead.endgames.building.workshop import Tables, split_tables
from crownhead.endgames.files import Tally
from crownhead.endgames.material import Material, endings_up_to
from crownhead.search.threads import thread_pool

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.solver import Solver, Worker

# About 10 ms of work: long beside the cost of a task, and short enough to keep threads level.
_ENTRIES_PER_TASK = 1 << 20
_SUBGAME_OVERHEAD = 10

# Black's stage, White's, and a range of their pairs of placements.
Task = tuple[int, int, int, int]


def solve(
    work: Work, tables: Tables, pool: Executor, report: Callable[[float], None]
) -> list[Tally]:
    """Fill the ending's own `tables` from the others, reporting the share that is done."""
    workers = _share_out(work, tables, pool, report, measures=False)
    by_colour = [[Tally(*worker.tally(colour)) for worker in workers] for colour in (0, 1)]
    if len(work.ending.slices) == 1:
        by_colour = [by_colour[0] + by_colour[1]]
    return [Tally.total(tallies, work.distances) for tallies in by_colour]


def measure_stretches(pieces: int, threads: int) -> Iterator[tuple[Material, int]]:
    """Each ending with the most plies to progress of the shortest wins, in it and after it."""
    tables: Tables = {}
    longest: dict[Material, int] = {}
    with thread_pool(threads) as pool:
        for work, _, _, spent in plan_steps(endings_up_to(pieces), lambda work: False):
            ending = work.ending
            tables |= split_tables(work, mmap.mmap(-1, work.size))
            workers = _share_out(work, tables, pool, lambda share: None, measures=True)
            own = [worker.longest_stretch() for worker in workers]
            longest[ending] = max(own + [longest[later] for later in ending.successors()])
            yield ending, longest[ending]
            for material in (material for used in spent for material in used.ending.slices):
                del tables[material]


def _share_out(
    work: Work, tables: Tables, pool: Executor, report: Callable[[float], None], *, measures: bool
) -> list[Worker]:
    kernel = ext.load("checkers.endgames.solver")
    solver: Solver = kernel.Solver(tuple(work.ending), tables, work.distances)
    workers: dict[int, Worker] = {}

    def run(task: Task) -> None:
        if (thread := threading.get_ident()) not in workers:
            workers[thread] = kernel.Worker(solver, measures)
        workers[thread].solve(*task)

    rounds = list(_rounds(work, *solver.stage_sizes))
    done, total = 0, sum(map(len, rounds))
    for tasks in rounds:
        for _ in pool.map(run, tasks):
            done += 1
            report(done / total)
    return list(workers.values())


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
