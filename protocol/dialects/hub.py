"""Hub, version 2, on 32 squares: what pydraughts speaks."""

import re
from dataclasses import replace
from typing import ClassVar

from crownhead import Board, IllegalMoveError, Info, Limit, MoveError, Score, __version__
from crownhead.errors import InvalidFenError, quote
from crownhead.games.checkers import Checkers
from crownhead.games.checkers.fen import SQUARES
from crownhead.games.checkers.moves import CheckersMove, read_squares
from crownhead.options import OPTIONS, Option, format_value
from crownhead.protocol.server.controller import Controller, ProtocolError
from crownhead.protocol.server.dialect import MAX_SECONDS, Dialect, read_count, read_seconds
from crownhead.protocol.server.streams import Output
from crownhead.score import MATE_SCORE, MIN_PROVED_SCORE

Fields = dict[str, str]

VARIANT = Option("variant", "english", "the rules", choices=("english",))
# pydraughts 0.6 turns the position half round and swaps the colours, yet leaves the moves alone.
# Earlier versions open with the very same lines, so the engine cannot tell by itself.
ORIENTATION = Option("orientation", "flipped", "how pos is read", choices=("flipped", "literal"))
OPTIONS_OF_OTHER_GAMES = ("Game", "Width", "Height")
# Some clients send this to every engine.
IGNORED_PARAMETERS = ("initial-time",)
DEFAULT_LIMIT = Limit(time=1.0)

# Scores are in men. Clients read one beyond 90 as a win in so many plies, counted down from 100,
# so a win of unknown length has to stay below that.
WIN = 100
PROVED_WIN = 80

_TYPES = {"check": "bool", "spin": "int", "combo": "enum", "string": "string"}
_FIELD = re.compile(r'([^\s=]+)(?:\s*=\s*(?:"([^"]*)"|(\S*)))?')
_BARE_PATH = re.compile(r'(?i)(?:path|file)\s+value=([^"=]*)$')
_POSITION = re.compile(f"[WB][wbWBe]{{{len(SQUARES)}}}")


def parse_fields(text: str) -> Fields:
    """A flag's value is empty."""
    fields = {key: quoted or bare for key, quoted, bare in _FIELD.findall(text)}
    # pydraughts leaves the quotes off a path with spaces.
    if value := _BARE_PATH.search(text):
        fields["value"] = value[1]
    return fields


def format_line(command: str, **fields: object) -> str:
    words = [command]
    for key, value in fields.items():
        text = str(value).replace('"', "'")
        words.append(f"{key}={text}" if re.fullmatch(r"[^\s=]+", text) else f'{key}="{text}"')
    return " ".join(words)


def position_to_fen(position: str, *, flipped: bool) -> str:
    """Raises InvalidFenError."""
    if not _POSITION.fullmatch(position):
        raise InvalidFenError(
            f"a position is W or B, then one of w, b, W, B or e for each of 32 squares, "
            f"not {quote(position)} ({len(position)} letters)"
        )
    if flipped:
        position = (position[0] + position[:0:-1]).translate(str.maketrans("wbWB", "bwBW"))

    def pieces(man: str) -> str:
        return ",".join(
            f"K{square}" if position[square].isupper() else str(square)
            for square in SQUARES
            if position[square].lower() == man
        )

    return f"{position[0]}:W{pieces('w')}:B{pieces('b')}"


def format_move(move: str) -> str:
    """A capture is its origin, its destination, and then the squares that it takes."""
    jump = CheckersMove(move)
    if not jump.is_capture:
        return move
    return "x".join(map(str, (jump.from_square, jump.to_square, *sorted(jump.captured))))


def parse_move(text: str, board: Board) -> str:
    """Raises a MoveError."""
    origin, destination, *taken = read_squares(text)
    if not taken:
        return board.parse_move(text)
    wanted = "x".join(map(str, (origin, destination, *sorted(taken))))
    legal = {format_move(move): move for move in board.legal_moves}
    if wanted not in legal:
        raise IllegalMoveError(f"{text} is illegal: the moves are {', '.join(legal) or 'none'}")
    return legal[wanted]


def format_score(score: Score) -> str:
    size = abs(score)
    if score.is_mate():
        men = WIN - (MATE_SCORE - size) / 100
    elif score.is_proved():
        men = PROVED_WIN + (size - MIN_PROVED_SCORE) / 2000
    else:
        men = min(size / 100, PROVED_WIN)
    return f"{-men if score < 0 else men:.2f}"


def format_parameter(option: Option) -> str:
    value = "" if option.default == "" else format_value(option.default)
    fields: dict[str, object] = {"name": option.name, "value": value, "type": _TYPES[option.type]}
    if option.type == "spin":
        fields |= {"min": option.min, "max": option.max}
    if option.choices:
        fields["values"] = " ".join(option.choices)
    return format_line("param", **fields)


def push_move(board: Board, text: str) -> None:
    """Raises a MoveError."""
    try:
        board.push(parse_move(text, board))
    except MoveError as error:
        hint = "" if board.ply() else "; is the parameter orientation right for this client?"
        raise type(error)(f"{error}{hint}") from None


def add_level(limit: Limit, fields: Fields) -> Limit:
    """`limit` with what a `level` line adds. Raises ProtocolError."""
    if "infinite" in fields:
        return Limit()
    if "depth" in fields:
        limit = replace(limit, depth=read_count("level depth", fields["depth"]))
    if "nodes" in fields:
        limit = replace(limit, nodes=read_count("level nodes", fields["nodes"]))
    if "move-time" in fields:
        limit = replace(limit, time=read_seconds("level move-time", fields["move-time"]))
    if "time" in fields:
        # Hub adds the increment before the move, so it is there to be spent.
        increment = read_seconds("level inc", fields.get("inc", "0"))
        clock = read_seconds("level time", fields["time"], -MAX_SECONDS) + increment
        limit = replace(
            limit,
            black_clock=clock,
            white_clock=clock,
            black_inc=increment,
            white_inc=increment,
            remaining_moves=read_count("level moves", fields.get("moves", "0"), least=0) or None,
        )
    return limit


class Hub(Dialect):
    game = Checkers
    position_commands = ("pos",)
    # Clients only log an error, and wait on for the answer.
    empty_answers: ClassVar = {"go": "done", "init": "ready"}

    def __init__(self, controller: Controller, output: Output) -> None:
        super().__init__(controller, output)
        self._is_flipped = True
        # The `level` lines before one search add up, and those before the next replace them.
        self._limit: Limit | None = None
        self._limit_was_used = False
        scheduler = controller.scheduler
        self.interruptions = {
            "stop": scheduler.stop,
            "ponder-hit": scheduler.ponderhit,
            "ping": lambda: scheduler.ping(lambda: self.send("pong")),
            "quit": scheduler.quit,
        }
        self.commands = {
            "hub": self._handshake,
            "init": self._init,
            "set-param": self._set_parameter,
            "new-game": lambda _: controller.engine.new_game(),
            "pos": self._position,
            "level": self._level,
            "go": self._go,
        }

    def complain(self, cause: str) -> None:
        self.send(format_line("error", message=cause))

    def _handshake(self, _: str) -> None:
        options = [option for name, option in OPTIONS.items() if name not in OPTIONS_OF_OTHER_GAMES]
        self.send(
            format_line(
                "id", name="Crownhead", version=__version__, author="The Crownhead authors"
            ),
            *map(format_parameter, (VARIANT, ORIENTATION, *options)),
            "wait",
        )

    def _init(self, _: str) -> None:
        self.controller.get_ready()
        self.send("ready")

    def _set_parameter(self, text: str) -> None:
        fields = parse_fields(text)
        if not {"name", "value"} <= fields.keys():
            raise ProtocolError("set-param needs a name and a value")
        self.set_option(fields["name"], fields["value"])

    def set_option(self, name: str, value: str) -> None:
        if name.lower() == VARIANT.name:
            VARIANT.parse(value)
        elif name.lower() == ORIENTATION.name:
            self._is_flipped = ORIENTATION.parse(value) == "flipped"
        elif name not in IGNORED_PARAMETERS:
            super().set_option(name, value)

    def _position(self, text: str) -> None:
        fields = parse_fields(text)
        # Other fields are passed over, as the protocol asks. These are the rest of a position.
        for key, value in fields.items():
            if not value and (_POSITION.fullmatch(key) or key[0].isdigit()):
                raise ProtocolError(f'{quote(key)} has no name: write pos=... and moves="..."')
        fen = position_to_fen(fields["pos"], flipped=self._is_flipped) if "pos" in fields else None
        self.controller.set_position(fen, fields.get("moves", "").split(), push_move)

    def _level(self, text: str) -> None:
        fields = parse_fields(text)
        # A line with no limit that we know changes nothing.
        if fields.keys() & {"infinite", "depth", "nodes", "move-time", "time"}:
            if self._limit_was_used:
                self._limit, self._limit_was_used = None, False
            self._limit = add_level(self._limit or Limit(), fields)

    def _go(self, text: str) -> None:
        fields = parse_fields(text)
        analyses = "analyze" in fields
        self._limit_was_used = True
        result = self.controller.think(
            self._limit or (Limit() if analyses else DEFAULT_LIMIT),
            ponder="ponder" in fields,
            # Naming every move keeps the book out of an analysis.
            root_moves=self.controller.board.legal_moves if analyses else None,
            on_info=self._send_info,
        )
        if result.move is None:
            raise ProtocolError("the game is over: there is no move")
        self._send_info(result.info)
        ponder = f" ponder={format_move(result.ponder)}" if result.ponder else ""
        self.send(f"done move={format_move(result.move)}{ponder}")

    def _send_info(self, info: Info) -> None:
        # Hub has no way to rank lines, and a client would take the last one for the best.
        # Nor can it say that a score is only a bound.
        if info.multipv == 1:
            score = "" if info.lowerbound else f" score={format_score(info.score)}"
            self.send(
                f"info depth={info.depth}{score} nodes={info.nodes} "
                f"time={info.time:.3f} nps={info.nps / 1e6:.1f} "
                f'pv="{" ".join(map(format_move, info.pv))}"'
            )
