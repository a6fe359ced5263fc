"""Measures the longest stretches without progress, which tell what wins no rule can spoil."""

import mmap
from collections.abc import Iterator

from crownhead.endgames.building.plan import plan_steps
from crownhead.endgames.building.solving import solve
from crownhead.endgames.building.workshop import Tables, split_tables
from crownhead.endgames.material import Material, endings_up_to
from crownhead.search.threads import thread_pool


def measure_stretches(pieces: int, threads: int) -> Iterator[tuple[Material, int]]:
    """Each ending with a bound on the plies to progress, in it and in all that it can become."""
    tables: Tables = {}
    longest: dict[Material, int] = {}
    with thread_pool(threads) as pool:
        for work, _, _, spent in plan_steps(endings_up_to(pieces), lambda work: False):
            ending = work.ending
            tables |= split_tables(work, mmap.mmap(-1, work.size))
            tallies = solve(work, tables, pool, lambda share: None, to_progress=True)
            own = [max(tally.longest_win, tally.longest_loss) for tally in tallies]
            longest[ending] = max(own + [longest[later] for later in ending.successors()])
            yield ending, longest[ending]
            for material in (material for used in spent for material in used.ending.slices):
                del tables[material]
