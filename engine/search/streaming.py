"""A search in the background, whose results can be read as they come."""

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from crownhead.move import Move
from crownhead.results import Info, InfoListener, PlayResult
from crownhead.score import Score
from crownhead.search.control import SearchControl
from crownhead.search.threads import start_thread

# Windows cannot interrupt a wait that has no timeout, so waits wake this often for Ctrl-C.
_WAKE_SECONDS = 0.1

Streaming = Callable[[InfoListener], PlayResult]


class _Job:
    """Apart from its Analysis, so that the thread does not keep that alive."""

    def __init__(self) -> None:
        self.infos: SimpleQueue[Info | None] = SimpleQueue()
        self.has_turn = threading.Event()
        self.done = threading.Event()
        self.ending: PlayResult | BaseException

    def run(self, turn: AbstractContextManager[None], search: Streaming) -> None:
        with turn:
            self.has_turn.set()
            try:
                self.ending = search(self.infos.put)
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
        self, turn: AbstractContextManager[None], search: Streaming, control: SearchControl
    ) -> None:
        self._control = control
        self._job = _Job()
        weakref.finalize(self, control.stop)
        start_thread(partial(self._job.run, turn, search))
        # What is next asked of the engine must come after it.
        self._wait_for(self._job.has_turn)

    def __iter__(self) -> Iterator[Info]:
        while (info := self._next_info()) is not None:
            yield info
        self._job.infos.put(None)
        self.wait()

    def _next_info(self) -> Info | None:
        with self._stopping_at_ctrl_c():
            while True:
                with suppress(Empty):
                    return self._job.infos.get(timeout=_WAKE_SECONDS)

    def stop(self) -> None:
        self._control.stop()

    def wait(self) -> PlayResult:
        """The result, once the search has ended."""
        self._wait_for(self._job.done)
        if isinstance(self._job.ending, BaseException):
            raise self._job.ending
        return self._job.ending

    def _wait_for(self, event: threading.Event) -> None:
        with self._stopping_at_ctrl_c():
            while not event.wait(_WAKE_SECONDS):
                pass

    @contextmanager
    def _stopping_at_ctrl_c(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.stop()
            raise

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
