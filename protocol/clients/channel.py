"""Requests to an engine's process and its answers, within limits of time and size."""

import math
import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from time import perf_counter
from typing import NamedTuple

from crownhead.errors import quote
from crownhead.protocol.clients.errors import (
    EngineCrashError,
    EngineFloodError,
    EngineSetupError,
    EngineTimeoutError,
)
from crownhead.protocol.clients.process import MAX_LINE_BYTES, LineProcess, LineTooLongError
from crownhead.search.control import SearchControl

QUIT_SECONDS = 0.5
STOP_SECONDS = 10.0
CONTROL_POLL_SECONDS = 0.02
MAX_ANSWER_BYTES = 16 << 20
MAX_ANSWER_LINES = 100_000
KEPT_LINES = 300
KEPT_LINE_LENGTH = 2000


class Stop(NamedTuple):
    """When to send `stop`: as the control asks for it, or after so many seconds."""

    control: SearchControl | None = None
    seconds: float = math.inf


class Channel:
    """One process. Every call raises an EngineError if it fails, and it is then of no more use.

    `complaints` matches the lines in which the engine names an error, as its first group.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: str | None,
        complaints: re.Pattern[str] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        #: The first error that the latest answer named.
        self.complaint: str | None = None
        self._complaints = complaints
        self._traffic: deque[tuple[float, str, str]] = deque(maxlen=KEPT_LINES)
        try:
            self._process = LineProcess(command, folder, environment)
        except OSError as error:
            cause = f"{error.filename or command[0]}: {error.strerror}"
            raise EngineSetupError(f"cannot be started ({cause})") from None

    def ask(
        self,
        request: str,
        answer: str,
        patience: float,
        note: Callable[[str], None] | None = None,
        *,
        stop: Stop | None = None,
        is_last: Callable[[str], object] | None = None,
    ) -> str:
        """Send lines, and return the line that starts with `answer`, or that `is_last` accepts.

        `note` sees the lines before it.
        """
        process, start = self._process, perf_counter()
        deadline = start + patience
        lines, first_byte = 0, process.bytes_read
        self.complaint = None
        try:
            self._send(request, deadline)
            while lines < MAX_ANSWER_LINES:
                if stop and _is_due(stop, start):
                    stop, deadline = None, min(deadline, perf_counter() + STOP_SECONDS)
                    self._send("stop", deadline)
                if (line := self._read(deadline, _next_look(stop, start))) is None:
                    continue
                lines += 1
                if deadline == math.inf:  # An endless search may say any amount.
                    lines, first_byte = 0, process.bytes_read
                if process.bytes_read > first_byte + MAX_ANSWER_BYTES:
                    raise EngineFloodError(f"wrote over {MAX_ANSWER_BYTES >> 20} MiB in one answer")
                if is_last(line) if is_last else line.startswith(answer):
                    return line
                if note:
                    note(line)
        except TimeoutError:
            raise EngineTimeoutError(
                f"sent no `{answer}` within {deadline - start:.4g} s"
            ) from None
        except LineTooLongError:
            raise EngineFloodError(f"wrote a line of over {MAX_LINE_BYTES >> 20} MiB") from None
        except EOFError:
            raise self._crash(answer) from None
        raise EngineFloodError(f"wrote {MAX_ANSWER_LINES:,} lines without `{answer}`")

    def last_words(self) -> str:
        """Its last line on standard error."""
        return self._process.error_output().strip().rpartition("\n")[2]

    def transcript(self) -> list[str]:
        """The latest traffic with its times in seconds: `>` was sent, and `<` received."""
        said = [
            f"{moment - self._traffic[0][0]:8.4f} {arrow} {line}"
            for moment, arrow, text in self._traffic
            for line in text.splitlines()
        ]
        said += [f"  stderr < {line}" for line in self._process.error_output().splitlines()]
        return list(map(plain, said))

    def is_alive(self) -> bool:
        return self._process.exit_code() is None

    def kill(self) -> None:
        self._process.close()

    def close(self) -> None:
        """Give the engine a moment to end by itself, and then end it."""
        if self.is_alive():
            with suppress(EOFError, OSError):
                self._process.write("quit\n", 0)
            self._process.exit_code(QUIT_SECONDS)
        self.kill()

    def _send(self, lines: str, deadline: float) -> None:
        if lines:
            self._traffic.append((perf_counter(), ">", lines))
            self._process.write(lines + "\n", deadline)

    def _read(self, deadline: float, wake: float) -> str | None:
        """None if it is time to wake first."""
        try:
            line = self._process.read_line(min(deadline, wake))
        except TimeoutError:
            if wake < deadline:
                return None
            raise
        kept = line[:KEPT_LINE_LENGTH]
        self._traffic.append((perf_counter(), "<", kept))
        if self._complaints and not self.complaint and (error := self._complaints.match(kept)):
            self.complaint = plain(error[1])
        return line

    def _crash(self, answer: str) -> EngineCrashError:
        code = self._process.exit_code(QUIT_SECONDS)
        if code is None:
            end = "closed its input or output"
        else:
            end = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        because = f", saying {quote(words)}" if (words := self.last_words()) else ""
        return EngineCrashError(f"{end} before `{answer}`{because}")


def _is_due(stop: Stop, start: float) -> bool:
    return perf_counter() >= start + stop.seconds or bool(stop.control and stop.control.stopped)


def _next_look(stop: Stop | None, start: float) -> float:
    if stop and stop.control:
        return min(start + stop.seconds, perf_counter() + CONTROL_POLL_SECONDS)
    return start + stop.seconds if stop else math.inf


def plain(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return "".join(filter(str.isprintable, text.expandtabs(1)))
