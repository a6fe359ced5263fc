"""Runs commands in their turn, while `stop` and its like act at once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue

from crownhead import SearchControl
from crownhead.search.threads import start_thread

Task = Callable[[], None]


class Scheduler:
    """The reading thread submits tasks, and another runs them one by one, searches included.

    An interruption applies to every search asked for before it, running or still waiting, so a
    script that arrives in one piece behaves as if it had been typed.
    """

    def __init__(self) -> None:
        self._tasks: SimpleQueue[Task | None] = SimpleQueue()
        self._lock = threading.RLock()  # The handler of Ctrl-C may interrupt its holder.
        # Tasks are numbered from 1 as they are submitted.
        self._submitted = 0
        self._running = 0
        self._stopped_up_to = 0
        self._ponderhit_up_to = 0
        self._control: SearchControl | None = None
        self._is_infinite = False
        self._answers_pings = True
        self._grace = 0.0
        self._input_ended = False
        self._pings: dict[Task, Task] = {}
        self.is_quitting = False
        self._thread = start_thread(self._run)

    def submit(self, task: Task) -> None:
        self._submitted += 1
        self._tasks.put(task)

    def stop(self) -> None:
        with self._lock:
            self._stopped_up_to = self._submitted
            self._steer()

    def ponderhit(self) -> None:
        with self._lock:
            self._ponderhit_up_to = self._submitted
            self._steer()

    def quit(self) -> None:
        """Stop searching, and read no more."""
        self.is_quitting = True
        self.stop()

    def ping(self, answer: Task) -> None:
        """Call `answer` once earlier tasks have run, or as soon as a search is in the way."""

        def answer_if_owed() -> None:
            with self._lock:
                if owed := self._pings.pop(answer_if_owed, None):
                    owed()

        with self._lock:
            self._pings[answer_if_owed] = answer
            self._steer()
        self.submit(answer_if_owed)

    @property
    def is_searching(self) -> bool:
        return self._control is not None

    @contextmanager
    def searching(
        self,
        *,
        infinite: bool = False,
        ponder: bool = False,
        answers_pings: bool = True,
        grace: float = 0,
    ) -> Iterator[SearchControl]:
        """For a task: the control that interruptions reach its search by.

        An infinite search goes on for `grace` seconds after the end of input.
        """
        control = SearchControl(ponder=ponder)
        with self._lock:
            self._control, self._is_infinite, self._answers_pings = control, infinite, answers_pings
            self._grace = grace
            self._steer()
        try:
            yield control
        finally:
            with self._lock:
                self._control = None

    def finish(self) -> None:
        """At the end of input: run what is left, stopping searches that would wait for more."""
        with self._lock:
            self._input_ended = True
            self._steer()
        self._tasks.put(None)
        while self._thread.is_alive():
            self._thread.join(0.1)  # Windows cannot interrupt a wait that has no timeout.

    def _steer(self) -> None:
        control = self._control
        if control is None:
            return
        if control.pondering and self._running <= self._ponderhit_up_to:
            control.ponderhit()
        waits_for_input = self._is_infinite or control.pondering
        is_deserted = self._input_ended and waits_for_input
        if self._running <= self._stopped_up_to or (is_deserted and not self._grace):
            control.stop()
        elif is_deserted:
            timer = threading.Timer(self._grace, control.stop)
            timer.daemon = True
            timer.start()
        while self._pings and self._answers_pings and not control.stopped:
            self._pings.popitem()[1]()

    def _run(self) -> None:
        while task := self._tasks.get():
            self._running += 1
            task()
