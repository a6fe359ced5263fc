"""Lets threads and tasks use an engine one at a time, in the order in which they asked."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from crownhead.search.control import SearchControl


class Turns:
    """An endless search gives way to whoever asks after it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queue: dict[object, SearchControl | None] = {}

    def take(self, endless: SearchControl | None = None) -> AbstractContextManager[None]:
        """Join the queue now. Entering the result, in any thread, waits for the turn.

        `endless` stops this turn's search, if it would not end by itself.
        """
        turn = self._turn(endless)
        next(turn)
        return contextmanager(lambda: turn)()

    def _turn(self, endless: SearchControl | None) -> Iterator[None]:
        # As a generator, a turn that is dropped unused leaves the queue too.
        ticket = object()
        try:
            with self._changed:
                for earlier in filter(None, self._queue.values()):
                    earlier.stop()
                self._queue[ticket] = endless
            yield
            with self._changed:
                self._changed.wait_for(lambda: next(iter(self._queue)) is ticket)
            yield
        finally:
            with self._changed:
                self._queue.pop(ticket, None)
                self._changed.notify_all()
