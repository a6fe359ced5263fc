"""A search in the background, whose results can be read as they come."""

import threading
import weakref
from collections.abc import Callable, Iterator
from queue import Empty, SimpleQueue
from typing import Self

from crownhead.move import Move
from crownhead.results import Info, InfoListener, PlayResult
from crownhead.score import Score
from crownhead.search.control import SearchControl

# Windows cannot interrupt a wait that has no timeout, so waits wake this often for Ctrl-C.
_WAKE_SECONDS = 0.1


class _Job(threading.Thread):
    def __init__(self, search: Callable[[InfoListener], PlayResult]) -> None:
        super().__init__(daemon=True)
        self._search = search
        self.infos: SimpleQueue[Info | None] = SimpleQueue()
        self.done = threading.Event()
        self.ending: PlayResult | BaseException

    def run(self) -> None:
        try:
            self.ending = self._search(self.infos.put)
        except BaseException as error:
            self.ending = error
        self.done.set()
        self.infos.put(None)


class Analysis:
    """A running search. Iterate over it for an `Info` for each line at each depth.

    `wait()`, `move`, `score` and `pv` wait for its end. The search stops on `stop()`, on Ctrl-C,
    at the end of a `with` block, and when nothing refers to it any more.
    """

    def __init__(
        self, search: Callable[[InfoListener], PlayResult], control: SearchControl
    ) -> None:
        self._control = control
        self._job = _Job(search)
        weakref.finalize(self, control.stop)
        self._job.start()

    def __iter__(self) -> Iterator[Info]:
        while (info := self._next_info()) is not None:
            yield info
        self._job.infos.put(None)
        self.wait()

    def _next_info(self) -> Info | None:
        while True:
            try:
                return self._job.infos.get(timeout=_WAKE_SECONDS)
            except Empty:
                continue
            except KeyboardInterrupt:
                self.stop()
                raise

    def stop(self) -> None:
        self._control.stop()

    def wait(self) -> PlayResult:
        """The result, once the search has ended."""
        try:
            while not self._job.done.wait(_WAKE_SECONDS):
                pass
        except KeyboardInterrupt:
            self.stop()
            raise
        if isinstance(self._job.ending, BaseException):
            raise self._job.ending
        return self._job.ending

    @property
    def move(self) -> Move | None:
        return self.wait().move

    @property
    def score(self) -> Score:
        return self.wait().score

    @property
    def pv(self) -> tuple[Move, ...]:
        return self.wait().pv

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._job.done.wait()
