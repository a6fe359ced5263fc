"""Who builds endgame databases: this machine's threads, or a cluster's workers."""

from collections.abc import Iterator
from contextlib import contextmanager

from crownhead.apps.jobs.executor import Workers, open_workers
from crownhead.endgames.building import Crew
from crownhead.search.memory import usable_memory
from crownhead.search.threads import available_cores, thread_pool

SAFE_SHARE_OF_MEMORY = 0.75


@contextmanager
def hire_crew(
    memory: int | None = None, threads: int | None = None, cluster: str | None = None
) -> Iterator[Crew]:
    """By default every core, and what memory is safely free."""
    memory = memory or int(SAFE_SHARE_OF_MEMORY * usable_memory())
    if cluster is not None:
        with open_workers(threads, cluster) as workers:
            yield Crew(memory, workers.slots, workers.map_unordered, True, available_cores())
        return
    count = threads or available_cores()
    # Threads and not processes, since they share their tables.
    with thread_pool(count) as pool:
        yield Crew(memory, count, Workers(pool, count, lambda: count).map_unordered, False, count)
