"""Drives another engine over UCI or UGI, and trusts nothing that it says."""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from crownhead.errors import CrownheadError, quote
from crownhead.protocol.clients.process import MAX_LINE_BYTES, LineProcess, LineTooLongError

START_SECONDS = 20.0
QUIT_SECONDS = 0.5
MAX_ANSWER_BYTES = 16 << 20
MAX_ANSWER_LINES = 100_000
KEPT_LINES = 300
KEPT_LINE_LENGTH = 2000
MAX_NAME_LENGTH = 60
# `mate N` is kept as this less N, beyond any score in centi-men.
MATE_SCORE = 1_000_000

_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s")
_ERROR = re.compile(r"info\s+string\s+error:?\s*(.*)", re.IGNORECASE)
_DEPTH = re.compile(r"\sdepth\s+([0-9]{1,9})\b")
_NODES = re.compile(r"\snodes\s+([0-9]{1,18})\b")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?[0-9]{1,9})\b")
_LESSER_LINE = re.compile(r"\smultipv\s+(?!1\b)")


class EngineError(CrownheadError):
    """An engine has failed. The message reads on from the engine's name."""


class EngineSetupError(EngineError):
    """It cannot be started, or refuses an option."""


class EngineCrashError(EngineError):
    """It has exited."""


class EngineTimeoutError(EngineError):
    """It did not answer in time."""


class EngineFloodError(EngineError):
    """It wrote more than any answer needs."""


class Reply(NamedTuple):
    """The answer to `go`. `seconds` is by our clock; the rest is the engine's word, if given."""

    move: str
    seconds: float
    score: int | None
    depth: int | None
    nodes: int | None


class EngineClient:
    """One engine process, after its handshake. Close it when done.

    Every call raises an EngineError if the engine fails, and the client is then of no more use.
    """

    def __init__(
        self,
        command: Sequence[str],
        *,
        folder: str | None = None,
        protocol: str = "uci",
        patience: float = START_SECONDS,
    ) -> None:
        self.protocol = protocol
        self.name: str | None = None
        self._options: set[str] = set()
        self._patience = patience
        self._traffic: deque[tuple[float, str, str]] = deque(maxlen=KEPT_LINES)
        self._complaint: str | None = None
        try:
            self._process = LineProcess(command, folder)
        except OSError as error:
            cause = f"{error.filename or command[0]}: {error.strerror}"
            raise EngineSetupError(f"cannot be started ({cause})") from None
        try:
            self._exchange(protocol, f"{protocol}ok", patience, self._note_identity)
        except BaseException:
            self._process.close()
            raise

    def declares(self, option: str) -> bool:
        return option.lower() in self._options

    def set_option(self, name: str, value: str) -> None:
        """Raises EngineSetupError if the engine answers with an error."""
        self._exchange(f"setoption name {name} value {value}\nisready", "readyok", self._patience)
        if self._complaint:
            raise EngineSetupError(f"refused the option {name}={value}: {self._complaint}")

    def new_game(self) -> None:
        self._exchange(f"{self.protocol}newgame\nisready", "readyok", self._patience)

    def go(self, position: str, limits: str, patience: float) -> Reply:
        """Search: `position` and `limits` are what follows the words `position` and `go`."""
        infos: deque[str] = deque(maxlen=KEPT_LINES)
        started = time.perf_counter()
        request = f"position {position}\ngo {limits}"
        words = self._exchange(request, "bestmove", patience, infos.append).split(maxsplit=2)
        seconds = time.perf_counter() - started
        if len(words) < 2 or words[1] == "(none)":
            because = f": {self._complaint}" if self._complaint else ""
            raise EngineError(f"gave no move{because}")
        return Reply(words[1], seconds, *_last_figures(infos))

    def ask(self, request: str, answer: str, patience: float) -> list[str]:
        """Send any lines. Gives the last that come back, up to one that starts with `answer`."""
        lines: deque[str] = deque(maxlen=KEPT_LINES)
        last = self._exchange(request, answer, patience, lines.append)
        return [*lines, last]

    def transcript(self) -> list[str]:
        """The latest traffic with its times in seconds: `>` was sent, and `<` received."""
        origin = self._traffic[0][0]
        said = [
            f"{moment - origin:8.4f} {arrow} {line}"
            for moment, arrow, text in self._traffic
            for line in text.splitlines()
        ]
        return said + [f"  stderr < {line}" for line in self._process.error_output().splitlines()]

    def is_alive(self) -> bool:
        return self._process.exit_code() is None

    def kill(self) -> None:
        """End the engine at once. Unlike the rest, this may be called from any thread."""
        self._process.kill()

    def ask_to_quit(self) -> None:
        """Give the engine a moment to end by itself. Like `kill`, for any thread."""
        if self.is_alive():
            with suppress(EOFError, OSError):
                self._process.write("quit\n", 0)
            self._process.exit_code(QUIT_SECONDS)

    def close(self) -> None:
        self.ask_to_quit()
        self._process.close()

    def _note_identity(self, line: str) -> None:
        words = line.split()
        if words[:2] == ["id", "name"]:
            name = "".join(filter(str.isprintable, " ".join(words[2:])[:MAX_NAME_LENGTH]))
            self.name = name or None
        elif option := _OPTION.match(line[:KEPT_LINE_LENGTH]):
            self._options.add(option[1].lower())

    def _exchange(
        self, request: str, answer: str, patience: float, note: Callable[[str], None] | None = None
    ) -> str:
        """Send lines, and return the line that starts with `answer`; `note` sees the others."""
        process, traffic, clock = self._process, self._traffic, time.perf_counter
        deadline = clock() + patience
        most_bytes = process.bytes_read + MAX_ANSWER_BYTES
        self._complaint = None
        traffic.append((clock(), ">", request))
        with self._failures_named(answer, patience):
            process.write(request + "\n", deadline)
            for _ in range(MAX_ANSWER_LINES):
                line = process.read_line(deadline)
                if process.bytes_read > most_bytes:
                    raise EngineFloodError(f"wrote over {MAX_ANSWER_BYTES >> 20} MiB in one answer")
                if line.startswith(answer):
                    traffic.append((clock(), "<", line[:KEPT_LINE_LENGTH]))
                    return line
                line = line[:KEPT_LINE_LENGTH]
                traffic.append((clock(), "<", line))
                if not line.startswith("info string"):
                    if note:
                        note(line)
                elif not self._complaint and (error := _ERROR.match(line)):
                    self._complaint = error[1]
        raise EngineFloodError(f"wrote {MAX_ANSWER_LINES:,} lines without `{answer}`")

    @contextmanager
    def _failures_named(self, answer: str, patience: float) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise EngineTimeoutError(f"sent no `{answer}` within {patience:.4g} s") from None
        except LineTooLongError:
            raise EngineFloodError(f"wrote a line of over {MAX_LINE_BYTES >> 20} MiB") from None
        except EOFError:
            code = self._process.exit_code(QUIT_SECONDS)
            if code is None:
                end = "closed its input or output"
            else:
                end = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
            last_words = self._process.error_output().strip().rpartition("\n")[2]
            because = f", saying {quote(last_words)}" if last_words else ""
            raise EngineCrashError(f"{end} before `{answer}`{because}") from None


def _last_figures(lines: deque[str]) -> tuple[int | None, int | None, int | None]:
    """The latest score, depth and nodes, which need not stand on one line."""
    score = depth = nodes = None
    for line in reversed(lines):
        if not line.startswith("info"):
            continue
        if nodes is None and (found := _NODES.search(line)):
            nodes = int(found[1])
        if _LESSER_LINE.search(line):
            continue
        if depth is None and (found := _DEPTH.search(line)):
            depth = int(found[1])
        if score is None and (found := _SCORE.search(line)):
            score = int(found[2])
            if found[1] == "mate":
                score = (MATE_SCORE if score > 0 else -MATE_SCORE) - score
        if None not in (score, depth, nodes):
            break
    return score, depth, nodes
