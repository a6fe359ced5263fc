"""Where work that fans out is run: in local processes, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    wait,
)
from contextlib import contextmanager, suppress
from functools import wraps
from itertools import islice
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from crownhead import CrownheadError
from crownhead.search.threads import available_cores

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

P = ParamSpec("P")
Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 1024
MAX_WINDOWS_JOBS = 60
# How many finished results may wait behind a slow one, for each task in flight.
LOOKAHEAD = 8
# A wait without a timeout cannot be interrupted on Windows.
WAKE_SECONDS = 0.5
# loky would take a table that fills up for a leak, and print the stack of a worker that crashes.
WORKER_ENVIRONMENT = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e18", "PYTHONFAULTHANDLER": ""}


class Workers:
    """An executor, fed lazily so that endless or huge inputs take flat memory.

    A function given to it stands at the top level of a module, and its items and results pickle.
    A cluster runs a task again if its worker is lost, so a task must not write shared files.
    """

    def __init__(self, executor: Executor | None, slots: int, in_flight: Callable[[], int]) -> None:
        self._executor = executor
        #: How many tasks run at once.
        self.slots = slots
        self._in_flight = in_flight

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """The result for each item, in the order of the items."""
        return self._run(function, iter(items), ordered=True)

    def map_unordered(
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """The result for each item, as soon as it is ready.

        `items` is asked again after each result, even if it had ended: one may wait for another.
        """
        return self._run(function, iter(items), ordered=False)

    def _run(
        self, function: Callable[[Item], Result], items: Iterator[Item], *, ordered: bool
    ) -> Iterator[Result]:
        if self._executor is None:
            yield from map(function, items)
            return
        failures: list[Exception] = []
        pending: list[Future[Result]] = []
        try:
            while True:
                limit = self._in_flight()
                running = [future for future in pending if not future.done()]
                room = min(limit - len(running), limit * LOOKAHEAD - len(pending))
                for item in () if failures else _until_failure(items, max(room, 0), failures):
                    with _interrupts_held():
                        future = self._executor.submit(function, item)
                    pending.append(future)
                    running.append(future)
                if not pending:
                    break
                candidates = pending[:1] if ordered else pending
                ready = next((future for future in candidates if future.done()), None)
                if ready is None:
                    wait(running, WAKE_SECONDS, FIRST_COMPLETED)
                else:
                    pending.remove(ready)
                    yield ready.result()
        except BrokenExecutor:
            raise CrownheadError("a worker process died; was the machine out of memory?") from None
        except CancelledError:
            raise CrownheadError("the connection to the cluster was lost") from None
        if failures:
            raise failures[0]


def _until_failure(items: Iterator[Item], count: int, failures: list[Exception]) -> Iterator[Item]:
    """Holds back an error in reading ahead, so that the results before it are not lost."""
    try:
        yield from islice(items, count)
    except Exception as error:
        failures.append(error)


@contextmanager
def open_workers(jobs: int | None = None, cluster: str | None = None) -> Iterator[Workers]:
    """`jobs` local processes (one a core by default), or the Dask scheduler at `cluster`.

    One local job runs in the calling thread. On a cluster `jobs` caps the tasks in flight.
    Leaving the context abandons whatever is still running.
    """
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise CrownheadError(f"--jobs must be from 1 to {MAX_JOBS}, not {jobs}")
    if cluster is None:
        with _local_workers(jobs or available_cores()) as workers:
            yield workers
        return
    from crownhead.apps.jobs.console import require_extra

    require_extra("distributed", "cluster")
    from crownhead.apps.jobs.cluster import connect

    with connect(cluster) as remote:
        slots = min(remote.slots(), jobs or MAX_JOBS)
        yield Workers(remote.executor, slots, lambda: jobs or 2 * remote.slots())


def worker_cache(factory: Callable[P, Result]) -> Callable[P, Result]:
    """Keep what `factory` made between tasks, for as long as its arguments stay equal.

    Each thread has its own, since a Dask worker runs several tasks in one process.
    """
    local = threading.local()

    @wraps(factory)
    def cached(*args: P.args, **kwargs: P.kwargs) -> Result:
        if getattr(local, "key", None) != (args, kwargs):
            local.key = local.value = None
            local.value = factory(*args, **kwargs)
            local.key = (args, kwargs)
        value: Result = local.value
        return value

    return cached


@contextmanager
def _local_workers(jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        yield Workers(None, 1, lambda: 1)
        return
    from multiprocessing import Pipe, resource_tracker

    from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

    # The tracker is a process that gets these options. It tidies up after a kill, but also warns.
    sys.warnoptions.append("ignore:resource_tracker")
    if sys.platform == "win32":
        jobs = min(jobs, MAX_WINDOWS_JOBS)
    else:
        # Left to the first task, this would lift the mask of `_interrupts_held`.
        resource_tracker.ensure_running()
    lifeline, held_end = Pipe(duplex=False)
    pool = ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(lifeline,), env=WORKER_ENVIRONMENT
    )
    with lifeline, held_end:
        try:
            yield Workers(pool, jobs, lambda: 2 * jobs)
        finally:
            pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started meanwhile inherits the mask, so Ctrl-C cannot catch it half loaded."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(lifeline: Connection[Any, Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, args=(lifeline,), daemon=True).start()


def _leave_with_parent(lifeline: Connection[Any, Any]) -> None:
    """loky's workers outlive a parent that is killed. Nothing is sent, but then the pipe closes."""
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)
