"""The machine's cores, and threads for the kernels, which run without the GIL."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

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
