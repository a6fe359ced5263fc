"""Drives an Othello engine over GTP."""

import math
from time import perf_counter

from crownhead import Board, Limit
from crownhead.games.othello import PASS, Othello
from crownhead.protocol.clients.channel import KEPT_LINE_LENGTH, plain
from crownhead.protocol.clients.client import Client, Question, Reply
from crownhead.protocol.clients.errors import EngineError, EngineSetupError

# By this command Crownhead takes its options. It also takes fractions of a second.
OUR_OPTIONS = "crownhead-set"


class RefusalError(EngineError):
    """The engine answered a command with `?`."""


class GtpClient(Client):
    protocol = "gtp"
    game = Othello
    limits_work = False

    def _greet(self) -> None:
        self._take_name(f"{self._ask('name')} {self._ask('version')}")
        self._commands = set(self._ask("list_commands").split())
        if OUR_OPTIONS in self._commands:
            from crownhead.options import OPTIONS, format_value

            self.defaults = {name.lower(): format_value(OPTIONS[name].default) for name in OPTIONS}
        try:
            if "set_game" in self._commands:
                self._ask("set_game Othello")
            self._ask("boardsize 8")
        except RefusalError as error:
            raise EngineSetupError(str(error)) from None
        self.new_game()

    def _ask(self, command: str, patience: float | None = None) -> str:
        """The text of the answer, which ends at an empty line."""
        lines: list[str] = []

        def note(line: str) -> None:
            if lines or line.startswith(("=", "?")):
                lines.append(line[:KEPT_LINE_LENGTH])

        self.channel.ask(
            command, "=", patience or self._patience, note, is_last=lambda line: lines and not line
        )
        text = plain(" ".join(lines)[1:]).strip()
        if lines[0].startswith("?"):
            raise RefusalError(f"answered `{command}` with: {text[:KEPT_LINE_LENGTH]}")
        return text

    def declares(self, option: str) -> bool:
        return option in self._commands or super().declares(option)

    def _send_option(self, name: str, value: str) -> str | None:
        """GTP has no options, so each is a command of the engine's own."""
        prefix = f"{OUR_OPTIONS} " if name.lower() in self.defaults else ""
        try:
            self._ask(f"{prefix}{name} {value}")
        except RefusalError as error:
            return f"it {error}"
        return None

    def check_limit(self, limit: Limit) -> str | None:
        if limit.depth or limit.nodes:
            return "cannot be told a depth or nodes over GTP, so it keeps to its own"
        if "time_settings" not in self._commands:
            return "has no time_settings, so it keeps to its own level"
        if limit.time is not None and (told := self._seconds(limit.time)) != f"{limit.time:g}":
            return f"is told {told} s a move, since GTP counts whole seconds"
        return None

    def new_game(self) -> None:
        self._ask("clear_board")
        self._played: list[str] = []
        self._has_clock = False

    def go(self, question: Question) -> Reply:
        board = question.board
        # Passes are left unsaid: some engines make them by themselves, and refuse to be told.
        if board.legal_moves == [PASS]:
            return Reply(PASS, 0.0)
        color = board.turn.name.lower()
        self._catch_up(board)
        if "time_settings" in self._commands:
            self._tell_time(question.limit, board, color)
        started = perf_counter()
        text = self._ask(f"genmove {color}", question.patience).lower()
        seconds = perf_counter() - started
        if text == "resign":
            raise EngineError("resigned")
        move = self._legal_move(text, board)
        self._played.append(f"{color} {move}")
        return Reply(move, seconds)

    def _catch_up(self, board: Board) -> None:
        if board.root().fen() != Othello.start_fen:
            raise EngineSetupError("cannot be given a position over GTP, but only moves")
        wanted = [
            f"{('black', 'white')[ply % 2]} {move}"
            for ply, move in enumerate(board.move_stack)
            if move != PASS
        ]
        if wanted[: len(self._played)] != self._played:
            self.new_game()
        for move in wanted[len(self._played) :]:
            self._ask(f"play {move}")
        self._played = wanted

    def _tell_time(self, limit: Limit, board: Board, color: str) -> None:
        clock = limit.clock(board.turn)
        if limit.time is not None:
            seconds, moves, self._has_clock = self._seconds(limit.time), 1, False
            self._ask(f"time_settings 0 {seconds} 1")
        elif clock is not None:
            seconds, moves = self._seconds(clock, least=0), limit.remaining_moves or 0
            if not self._has_clock:
                whole = self._seconds(clock)
                self._ask(f"time_settings {f'0 {whole}' if moves else f'{whole} 0'} {moves}")
                self._has_clock = True
        else:
            return
        if "time_left" in self._commands:
            self._ask(f"time_left {color} {seconds} {moves}")

    def _seconds(self, seconds: float, least: int = 1) -> str:
        if OUR_OPTIONS in self._commands:
            return f"{max(round(seconds, 3), 0.001):g}"
        return str(max(math.floor(seconds), least))
