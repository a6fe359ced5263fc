"""What a dialect is: a thin translation between lines and the controller."""

from abc import ABC, abstractmethod
from collections.abc import Callable

from crownhead import CrownheadError
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.streams import MAX_LINE_BYTES, Line, Output


class Dialect(ABC):
    def __init__(self, controller: Controller, output: Output) -> None:
        self.controller = controller
        self.send = output.send
        #: By `command_of`: what is done as soon as its line arrives, even during a search.
        self.interruptions: dict[str, Callable[[], None]] = {}

    def greet(self) -> None:  # noqa: B027 - most dialects wait to be spoken to
        """Say whatever the engine says first."""

    def command_of(self, line: str) -> str:
        return "".join(line.split(maxsplit=1)[:1])

    def interrupt(self, line: str) -> bool:
        """Act on a line as it arrives, even during a search. True if that has dealt with it."""
        action = self.interruptions.get(self.command_of(line))
        if action:
            action()
        return action is not None

    @abstractmethod
    def execute(self, line: str) -> None:
        """Obey a line in its turn. Raises a CrownheadError for `refuse` to report."""

    @abstractmethod
    def refuse(self, line: str, cause: str) -> None:
        """Report a line that failed, and send whatever else its sender is waiting for."""

    def receive(self, line: Line) -> None:
        """Take a line from the reading thread."""
        if line.too_long:
            cause = f"the line is over the limit of {MAX_LINE_BYTES >> 20} MiB"
            self.in_turn(line.text, lambda: self.refuse(line.text, cause))
        elif not self.interrupt(line.text):
            self.in_turn(line.text, lambda: self.execute(line.text))

    def in_turn(self, line: str, task: Callable[[], None]) -> None:
        """Run `task` after what was asked for before, and refuse `line` if it fails."""
        self.controller.scheduler.submit(lambda: self._attempt(line, task))

    def _attempt(self, line: str, task: Callable[[], None]) -> None:
        try:
            task()
        except CrownheadError as error:
            self.refuse(line, str(error))
        except MemoryError:
            self.refuse(line, "out of memory")
        except Exception as error:
            # A fault of ours should cost one command, and not hang the client's whole game.
            self.refuse(line, f"internal error: {error!r}")
