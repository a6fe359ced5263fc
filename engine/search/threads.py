"""The machine's cores, and threads for the kernels, which run without the GIL."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from crownhead.search.control import SearchControl

if TYPE_CHECKING:
    from concurrent.futures import Executor

# A new thread's stack is otherwise the C library's choice, and musl gives 128 KiB.
STACK_BYTES = 4 << 20
# The size is a setting of the whole process.
_SETTING_STACK = threading.Lock()


def available_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def start_thread(target: Callable[[], object]) -> threading.Thread:
    """A daemon with room on its stack for a search. Raises RuntimeError if none is to be had."""
    thread = threading.Thread(target=target, daemon=True)
    with _SETTING_STACK:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread.start()
        finally:
            threading.stack_size(usual)
    return thread


@contextmanager
def thread_pool(threads: int) -> Iterator[Executor]:
    """A pool that drops its waiting tasks at an error or Ctrl-C."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class Turns:
    """Lets threads use an engine one at a time. An endless search gives way to whoever waits."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._is_taken = False
        self._endless: SearchControl | None = None

    @contextmanager
    def take(self, endless: SearchControl | None = None) -> Iterator[None]:
        """`endless` stops this turn's search, if it would not end by itself."""
        with self._changed:
            while self._is_taken:
                if self._endless:
                    self._endless.stop()
                self._changed.wait()
            self._is_taken, self._endless = True, endless
        try:
            yield
        finally:
            with self._changed:
                self._is_taken = False
                self._changed.notify_all()
