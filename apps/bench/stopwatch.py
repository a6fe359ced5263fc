"""Times an engine's answers from outside, as a GUI sees them."""

import sys
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

from crownhead import CrownheadError
from crownhead.protocol.process import LineProcess, LineTooLongError

OUR_COMMAND = (sys.executable, "-m", "crownhead")
PATIENCE = 60


class Answer(NamedTuple):
    lines: list[str]
    seconds: float


class TimedEngine:
    """Raises CrownheadError if the engine fails. Close it when done."""

    def __init__(self, command: Sequence[str], folder: str | None = None) -> None:
        self._program = command[0]
        start = perf_counter()
        try:
            self._process = LineProcess(command, folder)
        except OSError as error:
            raise CrownheadError(f"{command[0]} cannot be started: {error.strerror}") from None
        try:
            lines = self.ask("uci", "uciok").lines
        except BaseException:
            self.close()
            raise
        self.start_seconds = perf_counter() - start
        names = (line[8:] for line in lines if line.startswith("id name "))
        self.name = next(names, command[0])

    def ask(self, request: str, answer: str) -> Answer:
        """The lines up to the one that starts with `answer`."""
        start = perf_counter()
        try:
            self._process.write(request + "\n", start + PATIENCE)
            lines = [self._process.read_line(start + PATIENCE)]
            while not lines[-1].startswith(answer):
                lines.append(self._process.read_line(start + PATIENCE))
        except (EOFError, TimeoutError, LineTooLongError):
            raise CrownheadError(f"{self._program} did not answer with `{answer}`") from None
        return Answer(lines, perf_counter() - start)

    def configure(self, **options: object) -> None:
        settings = "".join(f"setoption name {n} value {v}\n" for n, v in options.items())
        self.ask(settings + "isready", "readyok")

    def close(self) -> None:
        self._process.close()
