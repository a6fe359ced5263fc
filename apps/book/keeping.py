"""Keeping a book's file safe while it grows: one writer at a time, and frequent saves."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from crownhead import CrownheadError
from crownhead.apps.book.graph import Graph
from crownhead.apps.jobs.output import is_plain_file, tell
from crownhead.files.locking import locked
from crownhead.files.writing import OURS, beside, check_writable, claim, naming, replacing

SECONDS_BETWEEN_SAVES = 60.0
# A large book is saved less often, so that saving takes at most this share of the time.
SAVING_SHARE = 0.02


@contextmanager
def exclusively(path: Path) -> Iterator[None]:
    """Keep other writers out, and make SIGTERM as orderly a stop as Ctrl-C."""
    if not is_plain_file(path):
        raise CrownheadError(f"{path} is not a plain file; name a file for the book")
    check_writable(path, overwrite=True)
    lock = beside(path.resolve(), f"{OURS}lock")
    with naming(path), locked(lock, f"another command is writing {path}"):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        yield


class Keeper:
    """Saves a growing book, but never over a file that someone else has put in its place."""

    def __init__(self, graph: Graph, path: Path) -> None:
        self.path = path
        self._graph = graph
        self._stamp = _stamp(path)
        self._due = monotonic() + SECONDS_BETWEEN_SAVES

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Saves at any end, which a second Ctrl-C does not cut short."""
        try:
            yield
        finally:
            with _holding_stops():
                if self._graph.nodes:
                    self._save()

    def save_if_due(self) -> None:
        if (start := monotonic()) >= self._due:
            # A stop between the write and its stamp would make the file seem someone else's.
            with _holding_stops() as stops:
                try:
                    self._save()
                except OSError as error:
                    tell(f"{self.path} cannot be saved: {error.strerror}; it will be tried again")
            if stops:
                raise KeyboardInterrupt
            took = monotonic() - start
            self._due = monotonic() + max(SECONDS_BETWEEN_SAVES, took / SAVING_SHARE)

    def _save(self) -> None:
        packed = self._graph.pack()
        place = claim(self.path, overwrite=_stamp(self.path) in (None, self._stamp))
        if place != self.path:
            tell(f"{self.path} changed meanwhile and is kept; the book goes to {place}")
            self.path = place
        try:
            with replacing(place) as file:
                file.write(packed)
        finally:
            self._stamp = _stamp(place)


@contextmanager
def _holding_stops() -> Iterator[list[int]]:
    """Lists the signals to stop, in place of obeying them."""
    held: list[int] = []
    handlers = {
        stop: signal.signal(stop, lambda number, _: held.append(number))
        for stop in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield held
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)


def _stamp(path: Path) -> tuple[int, ...] | None:
    found = path.stat() if path.exists() else None
    return found and (found.st_ino, found.st_size, found.st_mtime_ns)
