"""What a dialect is: a thin translation between lines and the controller."""

from abc import ABC, abstractmethod

from crownhead import CrownheadError
from crownhead.protocol.controller import Controller
from crownhead.protocol.streams import MAX_LINE_BYTES, Line, Output


class Dialect(ABC):
    def __init__(self, controller: Controller, output: Output) -> None:
        self.controller = controller
        self.send = output.send

    def greet(self) -> None:  # noqa: B027 - most dialects wait to be spoken to
        """Say whatever the engine says first."""

    @abstractmethod
    def interrupt(self, line: str) -> bool:
        """Act on a line as it arrives, even during a search. True if that has dealt with it."""

    @abstractmethod
    def execute(self, line: str) -> None:
        """Obey a line in its turn. Raises a CrownheadError for `refuse` to report."""

    @abstractmethod
    def refuse(self, line: str, cause: str) -> None:
        """Report a line that failed, and send whatever else its sender is waiting for."""

    def receive(self, line: Line) -> None:
        """Take a line from the reading thread."""
        if line.too_long or not self.interrupt(line.text):
            self.controller.scheduler.submit(lambda: self._obey(line))

    def _obey(self, line: Line) -> None:
        if line.too_long:
            self.refuse(line.text, f"the line is over the limit of {MAX_LINE_BYTES >> 20} MiB")
            return
        try:
            self.execute(line.text)
        except CrownheadError as error:
            self.refuse(line.text, str(error))
        except MemoryError:
            self.refuse(line.text, "out of memory")
        except Exception as error:
            # A fault of ours should cost one command, and not hang the client's whole game.
            self.refuse(line.text, f"internal error: {error!r}")
