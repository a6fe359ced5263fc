"""Drives a CheckerBoard engine: a DLL, which is loaded by the program in host/."""

import math
import os
import re
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from crownhead import BLACK, Board, Limit, MoveError
from crownhead.errors import quote
from crownhead.games.checkers import Checkers
from crownhead.games.checkers.fen import SQUARES
from crownhead.games.checkers.moves import row_and_column
from crownhead.protocol.clients import executables
from crownhead.protocol.clients.channel import Channel, Stop, plain
from crownhead.protocol.clients.client import Client, Count, Question, Reply, Report
from crownhead.protocol.clients.errors import (
    EngineCrashError,
    EngineError,
    EngineSetupError,
    EngineTimeoutError,
)
from crownhead.protocol.clients.status import count_nodes, read_status

HOST = Path(__file__).parent / "data" / "host64.exe"
# Wine's first start sets up its folder, and an engine's first search may load its databases.
LOADING_SECONDS = 300
# Wine would otherwise offer to download these, in a dialog.
WINE_SETTINGS = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
ENGLISH = "21"

# Those of CheckerBoard's dialogs, and Crownhead's names for some.
OPTIONS = (
    *("hashsize", "dbmbytes", "book", "allscores", "dbpath", "enable_wld", "max_dbpieces"),
    *("enable_mtc", "mtcpath", "bookfile", "searchthreads"),
)
USUAL_OPTIONS = {
    "hash": "hashsize",
    "ownbook": "book",
    "egdbpieces": "max_dbpieces",
    "threads": "searchthreads",
}
BOOK_LEVELS = {"false": "0", "true": "3"}
MAX_COMMAND_LENGTH = 255
MAX_HISTORY_PLIES = 200

RESET_HISTORY, EXACT_TIME, CLOCK_UNIT_SHIFT = 1, 2, 2
CLOCK_UNITS = (0.001, 0.01, 0.1)
MAX_CLOCK_TICKS = 0xFFFF
INFINITE_SECONDS = 8_600_000
# The share of its clock that an engine is told to spend, by how many increments the clock began as.
CLOCK_SHARES = ((math.inf, 11), (50, 10), (20, 9), (10, 7), (5, 5), (0, 4))
# Of what an engine has saved from its move times, this much is added to the next.
SAVED_SHARE = LEAST_SHARE = 0.4
MOVE_NOW_SECONDS = 0.01
LEAST_SECONDS = 0.001

# White is to move and four men ahead, with too many pieces for a database.
WHITE_AHEAD = "W:W21-32:B1-8"
WARM_UP_SECONDS = 0.1

_CELL_DIGITS = {"w": "5", "b": "6", "W": "9", "B": "a"}
_CELL_PLACES = {
    square: 8 * (7 - column) + row for square in SQUARES for row, column in [row_and_column(square)]
}
_BOUND = re.compile("value[<>]")
_PERFT = re.compile(r"\D*([0-9]{1,18})\b")


class CheckerBoardClient(Client):
    protocol = "checkerboard"
    game = Checkers
    limits_work = False

    def _open(self, command: Sequence[str], folder: str | None) -> Channel:
        dll = _checked_dll(command)
        if folder is None:
            # Engines look for their books and databases from CheckerBoard's own folder.
            folder = str(dll.parents[dll.parent.name.lower() == "engines"])
        if sys.platform == "win32":
            return Channel([str(HOST), str(dll)], folder)
        if not (wine := shutil.which("wine") or shutil.which("wine64")):
            raise EngineSetupError("is a Windows DLL, and Wine is missing: install wine to run it")
        return Channel([wine, str(HOST), str(dll)], folder, None, WINE_SETTINGS | os.environ)

    def _greet(self) -> None:
        #: What turns its values, with White to move, into the mover's; None before it is known.
        self._white_sign: int | None = None
        self._forget_game()
        try:
            self.channel.ask("", "ready", max(self._patience, LOADING_SECONDS))
        except EngineCrashError as error:
            cause = plain(self.channel.last_words()) or f"its host {error}"
            raise EngineSetupError(f"cannot be started: {cause}") from None
        self._take_name(self._command("name") or "")
        if (game := self._command("get gametype")) and game != ENGLISH:
            raise EngineSetupError(f"plays game type {quote(game)}, and not English checkers")
        for name in OPTIONS:
            self.declares(name)

    def _exchange(self, command: str, patience: float | None = None) -> tuple[bool, str]:
        """Whether the engine says that it knows the command, and its reply."""
        line = self.channel.ask(f"command {command}", "reply", patience or self._patience)
        return line.startswith("reply 1"), plain(line[len("reply 1") :]).strip()

    def _command(self, command: str, patience: float | None = None) -> str | None:
        is_known, reply = self._exchange(command, patience)
        return reply if is_known and reply != "?" else None

    def declares(self, option: str) -> bool:
        """A DLL lists no options, but gives the value of any that it has."""
        name = USUAL_OPTIONS.get(option.lower(), option.lower())
        if name not in self.defaults and (value := self._command(f"get {name}")) is not None:
            self.defaults[name] = value
        return name in self.defaults

    def set_option(self, name: str, value: str) -> None:
        name = USUAL_OPTIONS.get(name.lower(), name.lower())
        super().set_option(name, BOOK_LEVELS.get(value.lower(), value) if name == "book" else value)

    def _send_option(self, name: str, value: str) -> str | None:
        if len((command := f"set {name} {value}").encode(errors="replace")) > MAX_COMMAND_LENGTH:
            return f"a command holds {MAX_COMMAND_LENGTH} characters"
        # Cake returns 0 from some that it obeys, so only the reply counts.
        return "it answers ?" if self._exchange(command)[1] == "?" else None

    def check_limit(self, limit: Limit) -> None:
        if limit.depth or limit.nodes:
            raise EngineSetupError("can be given only a time, as by movetime= or tc=: it is a DLL")

    def _forget_game(self) -> None:
        self._game: tuple[str, Sequence[str]] = ("", ())
        self._first_clock: float | None = None
        self._saved_seconds = 0.0

    def new_game(self) -> None:
        if self._white_sign is None:
            self._warm_up()
        self._forget_game()

    def _warm_up(self) -> None:
        """A search that is thrown away, as in CheckerBoard, so that loading is on no clock.

        It also shows whether the engine's values are the mover's, or always Black's.
        """
        self._white_sign = 1
        reports: list[Report] = []
        board, limit = Board(WHITE_AHEAD), Limit(time=WARM_UP_SECONDS)
        try:
            self.go(Question(board, limit, self._patience, on_report=reports.append))
        except EngineTimeoutError:
            # One that tells of its progress is not hanging.
            if len(reports) < 2:
                raise
            self._search(
                "", "moved", Question(board, limit, LOADING_SECONDS, on_report=reports.append)
            )
        score = next((report.score for report in reversed(reports) if report.score), 0)
        self._white_sign = (score > 0) - (score < 0)

    def go(self, question: Question) -> Reply:
        board = question.board
        self._turn_book_off("book", "0", wanted=question.is_analysis)
        seconds, flags, clock = self._time_arguments(question)
        fen, moves = self._game
        if fen != board.starting_fen or board.move_stack[: len(moves)] != moves:
            flags |= RESET_HISTORY
        cells, lines, spent = self._getmove(question, seconds, flags, clock, _move_now(question))
        if lines and lines[-1].startswith("stopped"):
            # Stopped before its first depth, Cake makes no move. CheckerBoard too asks again.
            has_value = any(self._read_report(line, board).score is not None for line in lines)
            if cells == _cells(board) or (question.is_analysis and not has_value):
                cells, lines, more = self._getmove(question, LEAST_SECONDS, 0, 0, Stop())
                spent += more
        self._saved_seconds += (question.limit.time or spent) - spent
        move = _move_to(cells, board)
        self._game = board.starting_fen, [*board.move_stack, move]
        reply = self._reply(move, spent, board, reversed(lines))
        if reply.score is None and question.is_analysis:
            reply = self._valued_reply(reply, board, lines)
        return reply._replace(nodes=count_nodes(lines, spent))

    def _valued_reply(self, reply: Reply, board: Board, lines: Sequence[str]) -> Reply:
        """For a search whose statuses gave the move that it made no exact value."""
        # One may have come and gone unseen. Cake's bounds are close to it.
        loosened = (_BOUND.sub("value=", line) for line in reversed(lines))
        if (bounded := self._reply(reply.move, reply.seconds, board, loosened)).score is not None:
            return bounded
        # It changed its mind in a depth that it did not finish, so the last whole one stands.
        for line in reversed(lines):
            if (report := self._read_report(line, board)).score is not None:
                with suppress(MoveError):
                    move = self.parse_move(report.pv[0], board)
                    return self._reply(move, reply.seconds, board, [line])
        return reply

    def _getmove(
        self, question: Question, seconds: float, flags: int, clock: int, stop: Stop
    ) -> tuple[str, Sequence[str], float]:
        """The cells after its move, its statuses, and the seconds that it took."""
        board = question.board
        self._command(self._history(board))
        color = 2 if board.turn is BLACK else 1
        request = f"getmove {_cells(board)} {color} {seconds:.6f} {flags} {clock}"
        started = perf_counter()
        answer, lines = self._search(request, "moved", question, stop)
        return answer.removeprefix("moved "), lines, perf_counter() - started

    def _history(self, board: Board) -> str:
        """The position after the last capture or man's move, and the kings' moves since."""
        plies = min(board.state.reversible_plies(), board.ply(), MAX_HISTORY_PLIES)
        # Cake copies the command into 256 bytes, and uses only its last ten plies.
        most = MAX_COMMAND_LENGTH if (self.name or "").startswith("Cake") else math.inf
        board, moves = board.copy(), list[str]()
        command = f"set gamehist {board.fen()}"
        for _ in range(plies):
            moves.insert(0, board.pop())
            if len(longer := " ".join(["set gamehist", board.fen(), *moves])) > most:
                break
            command = longer
        return command

    def _time_arguments(self, question: Question) -> tuple[float, int, int]:
        """The seconds to aim at, the flags, and the packed clock."""
        limit, turn = question.limit, question.board.turn
        if (left := limit.clock(turn)) is not None:
            left, increment = max(left, LEAST_SECONDS), limit.increment(turn)
            self._first_clock = self._first_clock or left
            ratio = self._first_clock / increment if increment else math.inf
            shares = next(shares for least, shares in CLOCK_SHARES if ratio >= least)
            if limit.remaining_moves:
                shares = limit.remaining_moves + 1
            seconds = min(left, increment + left / shares, limit.time or math.inf)
            return seconds, *pack_clock(left, increment)
        if limit.time is None:
            return INFINITE_SECONDS, 0, 0
        if question.is_exact:
            return limit.time, EXACT_TIME, 0
        saved = self._saved_seconds
        return max(limit.time + min(saved, SAVED_SHARE * saved), LEAST_SHARE * limit.time), 0, 0

    def _read_report(self, line: str, board: Board) -> Report:
        sign = 1 if board.turn is BLACK else self._white_sign or 0
        heading, _, text = line.partition(" ")
        # Cake gives the depth that it has abandoned a value of 0.
        return read_status(text, sign=sign) if heading == "status" else Report()

    def perft(self, board: Board, depth: int, patience: float) -> Count:
        """By a command that Cake has, and that is no part of the standard."""
        if not (
            count := _PERFT.match(self._command(f"perft {board.fen()} {depth}", patience) or "")
        ):
            raise EngineSetupError("cannot count moves: it has no command `perft FEN DEPTH`")
        return Count(int(count[1]))


def _checked_dll(command: Sequence[str]) -> Path:
    if len(command) > 1:
        raise EngineSetupError(f"is a DLL, which takes no argument such as {quote(command[1])}")
    dll = Path(command[0]).absolute()
    try:
        machine = executables.machine_of(dll)
    except OSError as error:
        raise EngineSetupError(f"cannot be started ({dll}: {error.strerror})") from None
    if machine == executables.X86:
        raise EngineSetupError("is a 32-bit DLL, which cannot be run: use its 64-bit version")
    if machine != executables.X86_64:
        raise EngineSetupError("is not a DLL for 64-bit Windows")
    return dll


def pack_clock(left: float, increment: float) -> tuple[int, int]:
    """The flags that name the finest unit that fits, and the two times in that unit."""
    most = max(left, increment)
    unit = next((u for u in CLOCK_UNITS if most <= u * MAX_CLOCK_TICKS), CLOCK_UNITS[-1])
    high, low = (min(int(round(time / unit, 6)), MAX_CLOCK_TICKS) for time in (left, increment))
    return CLOCK_UNITS.index(unit) + 1 << CLOCK_UNIT_SHIFT, high << 16 | low


def _move_now(question: Question) -> Stop:
    """Nobody loses on time in CheckerBoard, so engines overdraw. Ours are told to move first."""
    limit = question.limit
    times = (limit.clock(question.board.turn), limit.time if question.is_exact else None)
    most = min((time for time in times if time is not None), default=math.inf)
    return Stop(question.control, min(most, max(question.patience - MOVE_NOW_SECONDS, most / 2)))


def _cells(board: Board) -> str:
    cells = ["0"] * 64
    for square, piece in board.piece_map().items():
        cells[_CELL_PLACES[square]] = _CELL_DIGITS[piece]
    return "".join(cells)


def _move_to(cells: str, board: Board) -> str:
    board = board.copy()
    for move in board.legal_moves:
        board.push(move)
        if _cells(board) == cells:
            return move
        board.pop()
    raise EngineError("gave no move" if cells == _cells(board) else "made no legal move")
