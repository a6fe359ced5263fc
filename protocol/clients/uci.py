"""Drives another engine over UCI or UGI, and trusts nothing that it says."""

import re
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from crownhead.errors import CrownheadError, MoveError, quote
from crownhead.protocol.clients.process import MAX_LINE_BYTES, LineProcess, LineTooLongError

START_SECONDS = 20.0
QUIT_SECONDS = 0.5
MAX_ANSWER_BYTES = 16 << 20
MAX_ANSWER_LINES = 100_000
KEPT_LINES = 300
KEPT_LINE_LENGTH = 2000
MAX_NAME_LENGTH = 60
# A win in N moves is kept as this less N, beyond any score in centi-men.
MATE_SCORE = 1_000_000

_OPTION = re.compile(r"option\s+name\s+(.+?)\s+type\s+\S+(?:\s+default\s+(\S+))?")
_ERROR = re.compile(r"info\s+string\s+error:?\s*(.*)", re.IGNORECASE)
_FREE_TEXT = re.compile(r"\sstring\b")
_DEPTH = re.compile(r"\sdepth\s+([0-9]{1,9})\b")
_NODES = re.compile(r"\snodes\s+([0-9]{1,18})\b")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?[0-9]{1,9})(?!\S)")
_BOUND = re.compile(r"\b(?:lower|upper)bound\b", re.IGNORECASE)
_SIDE_LINE = re.compile(r"\s(?:multipv\s+(?!\s|0*[01]\b)|refutation\b|currline\b)")
_FIRST_MOVE = re.compile(r"\spv\s+(\S+)")
_MOVE_IN_HAND = re.compile(r"\scurrmove\s+(\S+)")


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
    """The answer to `go`. `seconds` is by our clock; the rest is the engine's word, if given.

    `score` is the last exact one for the move that was played, and `depth` is where it was found.
    """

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
        #: The options that it declares, by their names in lower case.
        self.defaults: dict[str, str] = {}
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
        return option.lower() in self.defaults

    def set_option(self, name: str, value: str) -> None:
        """Raises EngineSetupError if the engine answers with an error."""
        self._exchange(f"setoption name {name} value {value}\nisready", "readyok", self._patience)
        if self._complaint:
            raise EngineSetupError(f"refused the option {name}={value}: {self._complaint}")

    def new_game(self) -> None:
        self._exchange(f"{self.protocol}newgame\nisready", "readyok", self._patience)

    def go(
        self, position: str, limits: str, patience: float, spell: Callable[[str], str] = str
    ) -> Reply:
        """Search: `position` and `limits` are what follows the words `position` and `go`.

        `spell` gives the one way to write a move, and may raise MoveError.
        """
        lines: list[str] = []
        started = time.perf_counter()
        # What comes before `readyok` is left over from the last search.
        request = f"isready\nposition {position}\ngo {limits}"
        words = self._exchange(request, "bestmove", patience, lines.append).split(maxsplit=2)
        seconds = time.perf_counter() - started
        if len(words) < 2 or words[1] == "(none)":
            because = f": {self._complaint}" if self._complaint else ""
            raise EngineError(f"gave no move{because}")
        fresh = takewhile("readyok".__ne__, reversed(lines))
        infos = [_FREE_TEXT.split(line)[0] for line in fresh if line.startswith("info")]
        main = [line for line in infos if not _SIDE_LINE.search(line)]
        for place, line in enumerate(main):
            score = _exact_score(line, in_plies=self.protocol == "ugi")
            if score is not None and _is_about(line, words[1], spell):
                depth = _latest(_DEPTH, main[place:])
                return Reply(words[1], seconds, score, depth, _latest(_NODES, infos))
        return Reply(words[1], seconds, None, _latest(_DEPTH, main), _latest(_NODES, infos))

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
        said += [f"  stderr < {line}" for line in self._process.error_output().splitlines()]
        return list(map(_plain, said))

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

    def _note_identity(self, line: str) -> None:
        words = line.split()
        if words[:2] == ["id", "name"]:
            self.name = _plain(" ".join(words[2:])[:MAX_NAME_LENGTH]) or None
        elif option := _OPTION.match(line[:KEPT_LINE_LENGTH]):
            self.defaults[option[1].lower()] = option[2] or ""

    def _exchange(
        self, request: str, answer: str, patience: float, note: Callable[[str], None] | None = None
    ) -> str:
        """Send lines, and return the line that starts with `answer`; `note` sees the others."""
        process, traffic, clock = self._process, self._traffic, time.perf_counter
        deadline = clock() + patience
        max_bytes = process.bytes_read + MAX_ANSWER_BYTES
        self._complaint = None
        traffic.append((clock(), ">", request))
        try:
            process.write(request + "\n", deadline)
            for _ in range(MAX_ANSWER_LINES):
                line = process.read_line(deadline)
                if process.bytes_read > max_bytes:
                    raise EngineFloodError(f"wrote over {MAX_ANSWER_BYTES >> 20} MiB in one answer")
                traffic.append((clock(), "<", line[:KEPT_LINE_LENGTH]))
                if line.startswith(answer):
                    return line
                if not line.startswith("info string"):
                    if note:
                        note(line)
                elif not self._complaint and (error := _ERROR.match(line[:KEPT_LINE_LENGTH])):
                    self._complaint = _plain(error[1])
        except TimeoutError:
            raise EngineTimeoutError(f"sent no `{answer}` within {patience:.4g} s") from None
        except LineTooLongError:
            raise EngineFloodError(f"wrote a line of over {MAX_LINE_BYTES >> 20} MiB") from None
        except EOFError:
            raise self._crash(answer) from None
        raise EngineFloodError(f"wrote {MAX_ANSWER_LINES:,} lines without `{answer}`")

    def _crash(self, answer: str) -> EngineCrashError:
        code = self._process.exit_code(QUIT_SECONDS)
        if code is None:
            end = "closed its input or output"
        else:
            end = f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        last_words = self._process.error_output().strip().rpartition("\n")[2]
        because = f", saying {quote(last_words)}" if last_words else ""
        return EngineCrashError(f"{end} before `{answer}`{because}")


def _plain(text: str) -> str:
    """Without the characters that would steer a terminal."""
    return "".join(filter(str.isprintable, text.expandtabs(1)))


def _latest(figure: re.Pattern[str], lines: Sequence[str]) -> int | None:
    return next((int(found[1]) for line in lines if (found := figure.search(line))), None)


def _exact_score(line: str, *, in_plies: bool) -> int | None:
    """UCI counts the way to a mate in moves, and UGI in plies."""
    found = _SCORE.search(line)
    if not found or _BOUND.search(line):
        return None
    value = int(found[2])
    if found[1] == "cp":
        return max(-MATE_SCORE // 2, min(value, MATE_SCORE // 2))
    moves = (abs(value) + 1) // 2 if in_plies else abs(value)
    score = MATE_SCORE - min(moves, MATE_SCORE // 4)
    # `mate 0` names no winner, and cannot be true while there is a move to play.
    return score if value > 0 else -score if value else None


def _is_about(line: str, move: str, spell: Callable[[str], str]) -> bool:
    """A line that names no move is about the best one."""
    named = _FIRST_MOVE.search(line) or _MOVE_IN_HAND.search(line)
    try:
        return not named or named[1] == move or spell(named[1]) == spell(move)
    except MoveError:
        return False
