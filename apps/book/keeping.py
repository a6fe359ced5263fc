"""Keeping a book's file safe while it grows: one writer at a time, and frequent saves."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic

from crownhead import CrownheadError
from crownhead.apps.book.graph import Graph
from crownhead.apps.jobs.output import tell
from crownhead.files.locking import lock_file

SECONDS_BETWEEN_SAVES = 60.0
# A large book is saved less often, so that saving takes at most this share of the time.
SAVING_SHARE = 0.02


@contextmanager
def exclusively(path: Path) -> Iterator[None]:
    """A second writer would save over the first one's work. Fails early on a bad path too."""
    if path.exists() and not path.is_file():
        raise CrownheadError(f"{path} is not a plain file; name a file for the book")
    lock = path.with_name(f"{path.name}.lock")
    try:
        file = lock.open("ab")
    except OSError as error:
        raise CrownheadError(f"{path} cannot be written: {error.strerror}") from None
    with file:
        if not lock_file(file.fileno()):
            raise CrownheadError(f"another command is writing {path}")
        try:
            yield
        finally:
            # Windows will not remove an open file, and one that stays does no harm.
            with suppress(OSError):
                lock.unlink()


@contextmanager
def saving(graph: Graph, path: Path) -> Iterator[Callable[[], None]]:
    """Gives a function to call often, which saves when that is due. Saves at any end, too."""
    due = monotonic() + SECONDS_BETWEEN_SAVES

    def save_if_due() -> None:
        nonlocal due
        if (start := monotonic()) >= due:
            try:
                graph.save(path)
            except OSError as error:
                tell(f"{path} cannot be saved: {error.strerror}; it will be tried again")
            due = monotonic() + max(SECONDS_BETWEEN_SAVES, (monotonic() - start) / SAVING_SHARE)

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield save_if_due
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        try:
            if graph.nodes:
                graph.save(path)
        finally:
            signal.signal(signal.SIGTERM, before)
