"""Reads the arguments of `go`."""

from typing import Any, NamedTuple

from crownhead import Board, InvalidMoveError, Limit
from crownhead.protocol.server.dialect import read_count

_MILLISECONDS = {
    "movetime": "time",
    "btime": "black_clock",
    "wtime": "white_clock",
    "binc": "black_inc",
    "winc": "white_inc",
    "p1time": "black_clock",
    "p2time": "white_clock",
    "p1inc": "black_inc",
    "p2inc": "white_inc",
}
# The least that each count can be. Some GUIs send `movestogo 0` for sudden death.
_COUNTS = {"depth": 1, "nodes": 1, "mate": 1, "movestogo": 0, "perft": 0}


class Go(NamedTuple):
    limit: Limit
    searchmoves: list[str] | None
    #: The words that mean nothing here, which UCI has an engine pass over.
    ignored: list[str]
    infinite: bool = False
    ponder: bool = False
    mate: int | None = None
    perft: int | None = None


def parse_go(text: str, board: Board) -> Go:
    """Raises ProtocolError, or a MoveError for one of `searchmoves`."""
    limits: dict[str, Any] = {}
    others: dict[str, Any] = {}
    moves: list[str] = []
    ignored: list[str] = []
    words, last_keyword = iter(text.split()), ""
    for word in words:
        keyword = word.lower()
        if keyword in _MILLISECONDS:
            limits[_MILLISECONDS[keyword]] = read_count(f"go {keyword}", next(words, ""), 0) / 1000
        elif keyword in _COUNTS:
            count = read_count(f"go {keyword}", next(words, ""), _COUNTS[keyword])
            (limits if keyword in ("depth", "nodes") else others)[keyword] = count
        elif keyword in ("infinite", "ponder"):
            others[keyword] = True
        elif keyword != "searchmoves":
            is_move = last_keyword == "searchmoves" and _is_move(word, board)
            (moves if is_move else ignored).append(word)
            continue
        last_keyword = keyword
    limit = Limit(**limits, remaining_moves=others.pop("movestogo", 0) or None)
    return Go(_with_own_clock(limit, board), moves or None, ignored, **others)


def _is_move(word: str, board: Board) -> bool:
    try:
        board.parse_move(word)
    except InvalidMoveError:
        return False
    return True


def _with_own_clock(limit: Limit, board: Board) -> Limit:
    """A client that gives the opponent's clock and no other limit is still waiting for a move."""
    if limit.clock(board.turn) is not None or limit.depth or limit.nodes or limit.time is not None:
        return limit
    clock = limit.clock(board.turn.other)
    return Limit(black_clock=clock, white_clock=clock, remaining_moves=limit.remaining_moves)
