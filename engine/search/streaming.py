"""A search in the background, whose results can be read as they come."""

import threading
import weakref
from collections.abc import AsyncIterator, Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Self

from crownhead.move import Move, MoveOrNone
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
        self.done = threading.Event()
        self.ending: PlayResult | BaseException
        #: Each is called, in the search's thread, after every info and at the end.
        self.watchers: list[Callable[[], None]] = []

    def run(self, turn: AbstractContextManager[None], search: Streaming) -> None:
        with turn:
            try:
                self.ending = search(self._report)
            except BaseException as error:
                self.ending = error
        self.done.set()
        self._report(None)

    def _report(self, info: Info | None) -> None:
        self.infos.put(info)
        for watcher in self.watchers.copy():
            watcher()


class Analysis:
    """A running search. `for` or `async for` gives an `Info` for each line at each depth.

    `wait()`, `await`, `move`, `score` and `pv` wait for its end. The search stops on `stop()`, on
    Ctrl-C, when a task that waits for it is cancelled, at the end of a `with` block or of an
    `async for`, and when nothing refers to it any more.
    """

    def __init__(
        self, turn: AbstractContextManager[None], search: Streaming, control: SearchControl
    ) -> None:
        self._control = control
        self._job = _Job()
        weakref.finalize(self, control.stop)
        try:
            start_thread(partial(self._job.run, turn, search))
        except RuntimeError:
            with turn:
                raise

    def __iter__(self) -> Iterator[Info]:
        while (info := self._next_info()) is not None:
            yield info
        self._job.infos.put(None)
        self.wait()

    async def __aiter__(self) -> AsyncIterator[Info]:
        infos = self._job.infos
        try:
            while True:
                await self._until(lambda: not infos.empty())
                if (info := infos.get()) is None:
                    break
                yield info
        finally:
            # From here, a task cancelled in the body of its loop looks just like a `break`.
            self.stop()
        infos.put(None)
        self.wait()

    def __await__(self) -> Generator[Any, None, PlayResult]:
        yield from self._until(self._job.done.is_set).__await__()
        return self.wait()

    async def _until(self, is_ready: Callable[[], bool]) -> None:
        import asyncio

        loop, changed = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            # The loop may have closed by now.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(changed.set)

        self._job.watchers.append(wake)
        try:
            while not is_ready():
                await changed.wait()
                changed.clear()
        except asyncio.CancelledError:
            self.stop()
            raise
        finally:
            self._job.watchers.remove(wake)

    def _next_info(self) -> Info | None:
        with self._stopping_at_ctrl_c():
            while True:
                with suppress(Empty):
                    return self._job.infos.get(timeout=_WAKE_SECONDS)

    def stop(self) -> None:
        self._control.stop()

    def wait(self) -> PlayResult:
        """The result, once the search has ended."""
        with self._stopping_at_ctrl_c():
            while not self._job.done.wait(_WAKE_SECONDS):
                pass
        if isinstance(self._job.ending, BaseException):
            raise self._job.ending
        return self._job.ending

    @contextmanager
    def _stopping_at_ctrl_c(self) -> Iterator[None]:
        try:
            yield
        except KeyboardInterrupt:
            self.stop()
            raise

    @property
    def move(self) -> MoveOrNone:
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

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.stop()
        await self._until(self._job.done.is_set)
