"""The Go Text Protocol, version 2, as Othello programs speak it. See docs/othello.md."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from crownhead import BLACK, WHITE, Board, Color, Limit, MoveError, __version__
from crownhead.errors import InvalidMoveError, quote
from crownhead.games.othello import PASS, Othello, count_empties, final_margin, give_turn
from crownhead.protocol.server.controller import Controller, ProtocolError
from crownhead.protocol.server.dialect import Dialect, read_seconds
from crownhead.protocol.server.streams import Output

# What clients call the game.
WIRE_NAMES = ("Othello", "Reversi")
UNTIMED_SECONDS = 1.0
# The solver plays the last squares in no time, so the clock is spent before them.
INSTANT_EMPTIES = 12
MIN_MOVES_TO_GO = 4
OVERTIME_SHARE = 0.8

_COLORS = {"b": BLACK, "black": BLACK, "w": WHITE, "white": WHITE}
# As a table for `translate`: every control character but the tab is dropped.
_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(10, 32), 127])


class TimeControl(NamedTuple):
    """Main time, then periods of overtime that must each last so many moves."""

    main: float = 0.0
    period: float = 0.0
    period_moves: int = 0


@dataclass
class Clock:
    """One player's time. It runs by itself, since not every client sends `time_left`."""

    control: TimeControl
    seconds: float
    moves: int = 0  # still to make in this period of overtime; 0 in the main time

    def limit(self, moves_to_go: int) -> Limit:
        _, period, period_moves = self.control
        if self.moves:
            seconds, moves_to_go, most = self.seconds, self.moves, None
        elif period and period_moves:
            spare = OVERTIME_SHARE * period / period_moves
            seconds, most = self.seconds + moves_to_go * spare, self.seconds + spare
        else:
            seconds, most = self.seconds, None
        return Limit(most, black_clock=seconds, white_clock=seconds, remaining_moves=moves_to_go)

    def spend(self, seconds: float) -> None:
        _, period, period_moves = self.control
        self.seconds -= seconds
        if self.seconds <= 0 and period and not self.moves:
            self.seconds, self.moves = self.seconds + period, period_moves
        if self.moves == 1:
            self.seconds, self.moves = period, period_moves
        elif self.moves:
            self.moves -= 1


def _split(line: str) -> tuple[str, list[str]]:
    """A request's id, which may be empty, and its other words."""
    words = line.translate(_CONTROL_CHARACTERS).partition("#")[0].split()
    has_id = bool(words) and words[0].isascii() and words[0].isdigit()
    return (words[0], words[1:]) if has_id else ("", words)


def _color(word: str) -> Color:
    if word.lower() not in _COLORS:
        raise ProtocolError(f"syntax error: {quote(word)} is not black or white")
    return _COLORS[word.lower()]


def _amount(word: str) -> float:
    return read_seconds("syntax error: the command", word)


class Gtp(Dialect):
    game = Othello
    cr_ends_line = False

    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self._time_control = TimeControl()
        self._clocks: dict[Color, Clock] = {}
        # The ply that each `undo` goes back to: a move may have brought an unspoken pass with it.
        self._undo_plies: list[int] = []
        # By name: the handler, and the arguments that it takes.
        self._commands: dict[str, tuple[Callable[..., str | None], str]] = {
            "protocol_version": (lambda: "2", ""),
            "name": (lambda: "Crownhead", ""),
            "version": (lambda: __version__, ""),
            "known_command": (lambda name: str(name.lower() in self._commands).lower(), "NAME"),
            "list_commands": (lambda: "\n".join(self._commands), ""),
            "quit": (lambda: None, ""),
            "list_games": (lambda: WIRE_NAMES[0], ""),
            "set_game": (self._set_game, "GAME"),
            "boardsize": (self._boardsize, "SIZE"),
            "clear_board": (self._clear_board, ""),
            "komi": (self._komi, "NUMBER"),
            "play": (self._play, "COLOR MOVE"),
            "genmove": (self._genmove, "COLOR"),
            "reg_genmove": (self._reg_genmove, "COLOR"),
            "undo": (self._undo, ""),
            "time_settings": (self._time_settings, "MAIN PERIOD MOVES"),
            "time_left": (self._time_left, "COLOR SECONDS MOVES"),
            "showboard": (lambda: f"\n{controller.board}", ""),
            "final_score": (self._final_score, ""),
            "crownhead-set": (self.set_option, "OPTION VALUE"),
        }

    def interrupt(self, line: str) -> bool:
        request_id, words = _split(line)
        # Every request is answered in its turn, so even `quit` cuts no search short.
        if words and words[0].lower() == "quit":
            self.controller.scheduler.is_quitting = True
        return not (request_id or words)

    def execute(self, line: str) -> None:
        request_id, words = _split(line)
        name, *arguments = words or [""]
        if name.lower() not in self._commands:
            raise ProtocolError("unknown command")
        handler, usage = self._commands[name.lower()]
        # Those that take no arguments never fail.
        arguments = arguments if usage else []
        if len(arguments) != len(usage.split()):
            raise ProtocolError(f"syntax error: write {name} {usage}")
        self.send(f"={request_id} {handler(*arguments) or ''}", "")

    def refuse(self, line: str, cause: str) -> None:
        self.send(f"?{_split(line)[0]} {cause}", "")

    def _set_game(self, name: str) -> None:
        if name.title() not in WIRE_NAMES:
            raise ProtocolError("unsupported game")

    def _boardsize(self, size: str) -> None:
        if _amount(size) != 8:
            raise ProtocolError("unacceptable size")
        self._clear_board()

    def _clear_board(self) -> None:
        self.controller.set_position()
        self.controller.engine.new_game()
        self._undo_plies.clear()
        self._reset_clocks()

    def _komi(self, komi: str) -> None:
        # Othello has none, but the protocol lets no engine refuse one.
        _amount(komi)

    @contextmanager
    def _turn_of(self, color: Color) -> Iterator[Board]:
        """The board, for one move that `undo` can take back. An error leaves it as it was."""
        board = self.controller.board
        self._undo_plies.append(board.ply())
        try:
            give_turn(board, color)
            yield board
        except BaseException:
            self._undo()
            raise

    def _play(self, color: str, move: str) -> None:
        try:
            with self._turn_of(_color(color)) as board:
                if not (move.lower() == PASS and board.is_game_over()):
                    board.push(move)
        except InvalidMoveError as error:
            raise ProtocolError(f"syntax error: {error}") from None
        except MoveError:
            # The specification fixes these words, and clients compare them.
            raise ProtocolError("illegal move") from None

    def _genmove(self, color: str) -> str:
        start, player = perf_counter(), _color(color)
        move = self._choose(player)
        if player in self._clocks:
            self._clocks[player].spend(perf_counter() - start)
        return move

    def _reg_genmove(self, color: str) -> str:
        move = self._choose(_color(color))
        self._undo()
        return move

    def _choose(self, color: Color) -> str:
        with self._turn_of(color) as board:
            empties = count_empties(board.state.fields())
            moves_to_go = max((empties - INSTANT_EMPTIES) // 2, MIN_MOVES_TO_GO)
            clock = self._clocks.get(color)
            limit = clock.limit(moves_to_go) if clock else Limit(time=UNTIMED_SECONDS)
            if move := self.controller.think(limit).move:
                board.push(move)
            return move or PASS

    def _undo(self) -> None:
        if not self._undo_plies:
            raise ProtocolError("cannot undo")
        board, ply = self.controller.board, self._undo_plies.pop()
        while board.ply() > ply:
            board.pop()

    def _time_settings(self, main: str, period: str, moves: str) -> None:
        self._time_control = TimeControl(_amount(main), _amount(period), int(_amount(moves)))
        self._reset_clocks()

    def _reset_clocks(self) -> None:
        control = self._time_control
        # A period for no moves is how the protocol says that there is no limit.
        is_timed = control.period_moves if control.period else control.main
        self._clocks = {color: Clock(control, control.main) for color in Color if is_timed}

    def _time_left(self, color: str, seconds: str, moves: str) -> None:
        clock = Clock(self._time_control, _amount(seconds), int(_amount(moves)))
        self._clocks[_color(color)] = clock

    def _final_score(self) -> str:
        board = self.controller.board
        if not board.is_game_over():
            raise ProtocolError("cannot score")
        margin = final_margin(board.state.fields())
        return f"{'B' if margin > 0 else 'W'}+{abs(margin)}" if margin else "0"
