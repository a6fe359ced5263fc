"""Drives an engine for English checkers over Hub."""

import re
from collections.abc import Sequence
from time import perf_counter

from crownhead import BLACK, Board, Limit
from crownhead.errors import quote
from crownhead.games.checkers import Checkers
from crownhead.games.checkers.fen import SQUARES
from crownhead.protocol.clients.channel import KEPT_LINE_LENGTH, Channel
from crownhead.protocol.clients.client import (
    Client,
    Question,
    Reply,
    Report,
    bounded_score,
    mate_score,
)
from crownhead.protocol.clients.errors import EngineSetupError
from crownhead.protocol.dialects import hub
from crownhead.score import MIN_PROVED_SCORE

# Scores beyond this many men count down the plies to a win.
MIN_MATE = 90
USUAL_OPTIONS = {"ownbook": "book"}

_ERROR = re.compile(r'error\b\s*(?:message=)?"?([^"]*)')
_COUNT = re.compile("[0-9]{1,18}")
_MEN = re.compile(r"[-+]?[0-9]{1,9}(?:\.[0-9]{0,9})?")
_WHITE_OPENING = re.compile(r"2[1-4]-")


class HubClient(Client):
    protocol = "hub"
    game = Checkers

    def _open(self, command: Sequence[str], folder: str | None) -> Channel:
        self._names: dict[str, str] = {}
        # Lines that get no answer go with the next request.
        self._unsent: list[str] = []
        self._is_flipped: bool | None = None
        return Channel(command, folder, _ERROR)

    def _greet(self) -> None:
        self.channel.ask("hub", "wait", self._patience, self._note_identity)
        for ours, theirs in USUAL_OPTIONS.items():
            if self.declares(theirs) and not self.declares(ours):
                self.defaults[ours], self._names[ours] = self.defaults[theirs], self._names[theirs]
        if self.declares(hub.VARIANT.name):
            self.set_option(hub.VARIANT.name, str(hub.VARIANT.default))

    def _note_identity(self, line: str) -> None:
        fields = hub.parse_fields(line[:KEPT_LINE_LENGTH])
        name = fields.get("name", "")
        if line.startswith("id "):
            self._take_name(f"{name} {fields.get('version', '')}")
        elif line.startswith("param "):
            self.defaults[name.lower()], self._names[name.lower()] = fields.get("value", ""), name
            variants = fields.get("values", "").split() if name == hub.VARIANT.name else ()
            if variants and hub.VARIANT.default not in variants:
                offered = quote(" ".join(variants))
                raise EngineSetupError(f"has no variant {hub.VARIANT.default}, but only {offered}")

    def _send_option(self, name: str, value: str) -> None:
        name = self._names.get(name.lower(), name)
        self._unsent.append(hub.format_line("set-param", name=name, value=value))

    def _after_unsent(self, *lines: str) -> str:
        unsent, self._unsent = self._unsent, []
        return "\n".join([*unsent, *lines])

    def get_ready(self) -> None:
        self.channel.ask(self._after_unsent("init"), "ready", self._patience)
        if self.channel.complaint:
            raise EngineSetupError(f"refused an option: {self.channel.complaint}")
        self._is_flipped = None

    def _learn_habits(self) -> None:
        """Engines made for pydraughts turn a position round, and the others read it as it is."""
        if self._is_flipped is None:
            self._is_flipped = True
            lines: list[str] = []
            request = f"ping\n{self._position(Board())}\nlevel depth=1 move-time=0.1\ngo think"
            answer = self.channel.ask(request, "done", self._patience, lines.append)
            self._is_flipped = not _WHITE_OPENING.match(hub.parse_fields(answer).get("move", ""))
            self._answers_ping = "pong" in lines

    def new_game(self) -> None:
        self._learn_habits()
        if self._answers_ping:
            self.channel.ask("new-game\nping", "pong", self._patience)
        else:
            self._unsent.append("new-game")

    def go(self, question: Question) -> Reply:
        self._learn_habits()
        board = question.board
        mode = "analyze" if question.is_analysis else "think"
        level = f"level {_level(question.limit, board)}"
        request = self._after_unsent(self._position(board), level, f"go {mode}")
        started = perf_counter()
        answer, lines = self._search(request, "done", question)
        seconds = perf_counter() - started
        move = self._legal_move(hub.parse_fields(answer).get("move"), board)
        return self._reply(move, seconds, board, reversed(lines))

    def parse_move(self, text: str, board: Board) -> str:
        return hub.parse_move(text, board)

    def _position(self, board: Board) -> str:
        root = board.root()
        pieces = root.piece_map()
        position = ("B" if root.turn is BLACK else "W") + "".join(
            pieces.get(square, "e") for square in SQUARES
        )
        line = f"pos pos={_flipped(position) if self._is_flipped else position}"
        moves = " ".join(map(hub.format_move, board.move_stack))
        return f'{line} moves="{moves}"' if moves else line

    def _read_report(self, line: str, board: Board) -> Report | None:
        if not line.startswith("info"):
            return None
        fields = hub.parse_fields(line[:KEPT_LINE_LENGTH])
        depth, nodes = (_COUNT.fullmatch(fields.get(key, "")) for key in ("depth", "nodes"))
        men = _MEN.fullmatch(fields.get("score", ""))
        return Report(
            _score(float(men[0])) if men else None,
            int(depth[0]) if depth else None,
            int(nodes[0]) if nodes else None,
            fields.get("pv", "").split(),
        )


def _level(limit: Limit, board: Board) -> str:
    fields = {"depth": limit.depth, "nodes": limit.nodes}
    words = [f"{key}={value}" for key, value in fields.items() if value]
    if limit.time is not None:
        words.append(f"move-time={max(limit.time, 0.001):.3f}")
    if (clock := limit.clock(board.turn)) is not None:
        # The engine adds the increment before its move, and our clock has had it already.
        increment = min(limit.increment(board.turn), max(clock, 0))
        if limit.remaining_moves:
            words.append(f"moves={limit.remaining_moves}")
        words.append(f"time={max(clock - increment, 0):.3f} inc={increment:.3f}")
    return " ".join(words) or "infinite"


def _score(men: float) -> int:
    size, sign = abs(men), -1 if men < 0 else 1
    if MIN_MATE < size <= hub.WIN:
        return mate_score(sign * max((round(100 * (hub.WIN - size)) + 1) // 2, 1))
    if size > hub.PROVED_WIN:
        return sign * bounded_score(MIN_PROVED_SCORE + 2000 * (size - hub.PROVED_WIN))
    return round(100 * men)


def _flipped(position: str) -> str:
    """Turned half round, with the colours exchanged."""
    return (position[0] + position[:0:-1]).translate(str.maketrans("wbWB", "bwBW"))
