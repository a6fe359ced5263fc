"""Reads the Generic Game Format, in which NBoard sends its Othello games."""

import re
from dataclasses import dataclass, field

from crownhead import BLACK, WHITE, Board, Color
from crownhead.errors import quote
from crownhead.games.othello import Othello, give_turn
from crownhead.protocol.server.controller import ProtocolError, numbering_moves

_TAG = re.compile(r"\s*([A-Z][A-Z0-9]*)\[([^\]]*)\]")
_LEADING_TAGS = re.compile(f"^(?:{_TAG.pattern})*")
# Java writes a short time as 1.0E-4.
_TIME = re.compile(r"(?:(\d{1,4}):)??(?:(\d{1,4}):)?(-?\d{1,9}(?:\.\d*)?(?:E-\d+)?)?", re.ASCII)
# A board type is its size among some flags, of which `a` makes the fewest discs win.
_STANDARD_TYPE = re.compile(r"s?8(?:[b-z][b-z0-9.-]*)?")
_MOVERS = {"B": BLACK, "W": WHITE}
_CLOCK_OWNERS = {"TI": (BLACK, WHITE), "TB": (BLACK,), "TW": (WHITE,)}


@dataclass
class Record:
    """The moves of a game, and the seconds that they leave on the clocks that it has."""

    fen: str | None = None
    moves: list[str] = field(default_factory=list)
    clocks: dict[Color, float] = field(default_factory=dict)
    increments: dict[Color, float] = field(default_factory=dict)

    def push(self, board: Board, text: str) -> None:
        """Play `MOVE/EVALUATION/SECONDS` on the record's board; only the move is needed."""
        move, _, seconds, *_ = [*text.split("/"), "", ""]
        mover, spent = board.turn, _seconds(seconds)
        board.push(move)
        self.moves = list(board.move_stack)
        if mover in self.clocks:
            self.clocks[mover] += self.increments[mover] - spent


def _seconds(text: str) -> float:
    time = _TIME.fullmatch(text.partition(",")[0].strip())
    if not time:
        raise ProtocolError(f"{quote(text)} is not a time")
    hours, minutes, seconds = (float(part or 0) for part in time.groups())
    return 3600 * hours + 60 * minutes + seconds


def _read_tags(text: str) -> list[tuple[str, str]]:
    if not (text.startswith("(;") and text.endswith(";)")):
        raise ProtocolError(f"a game is written (;TAG[value]...;), not {quote(text)}")
    body = text[2:-2].rstrip()
    if rest := _LEADING_TAGS.sub("", body):
        raise ProtocolError(f"expected TAG[value] in the game, not {quote(rest)}")
    return _TAG.findall(body)


def read_game(text: str) -> Record:
    """Raises a CrownheadError."""
    tags = _read_tags(text)
    headers = dict(tags)
    size, _, fen = " ".join(headers.get("BO", "8").split()).partition(" ")
    if size != "8" or not _STANDARD_TYPE.fullmatch(headers.get("TY") or "8"):
        raise ProtocolError("only standard Othello on 8 by 8 squares can be played")
    record = Record(fen if "BO" in headers else None)
    for name, owners in _CLOCK_OWNERS.items():
        main, increment, *_ = [*headers.get(name, "").split("/"), ""]
        if seconds := _seconds(main):
            record.clocks |= dict.fromkeys(owners, seconds)
            record.increments |= dict.fromkeys(owners, _seconds(increment))
    board = Board(Othello.name, record.fen)
    with numbering_moves(board):
        for name, value in tags:
            if name in _MOVERS:
                give_turn(board, _MOVERS[name])
                record.push(board, value)
    return record
