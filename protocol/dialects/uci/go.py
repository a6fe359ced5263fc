"""Reads the arguments of `go`."""

from itertools import takewhile
from typing import Any, NamedTuple

from crownhead import Limit
from crownhead.errors import quote
from crownhead.limit import MAX_COUNT
from crownhead.options import parse_integer
from crownhead.protocol.server.controller import ProtocolError

_COUNTS = {"depth": "depth", "nodes": "nodes", "movestogo": "remaining_moves"}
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
_KEYWORDS = (*_COUNTS, *_MILLISECONDS, "infinite", "ponder", "searchmoves", "perft")


class Go(NamedTuple):
    limit: Limit
    infinite: bool = False
    ponder: bool = False
    searchmoves: list[str] | None = None
    perft: int | None = None


def parse_go(words: list[str]) -> Go:
    """Raises ProtocolError or LimitError."""
    limits: dict[str, Any] = {}
    others: dict[str, Any] = {}
    index = 0
    while index < len(words):
        word = words[index].lower()
        index += 1
        if word in ("infinite", "ponder"):
            others[word] = True
        elif word == "searchmoves":
            others[word] = list(takewhile(lambda w: w.lower() not in _KEYWORDS, words[index:]))
            if not others[word]:
                raise ProtocolError("go searchmoves needs at least one move")
            index += len(others[word])
        elif word in _KEYWORDS:
            number = _read_number(word, words[index] if index < len(words) else "")
            index += 1
            if word == "perft":
                others[word] = number
            elif word in _MILLISECONDS:
                limits[_MILLISECONDS[word]] = number / 1000
            elif number:  # Some GUIs send `movestogo 0` for sudden death.
                limits[_COUNTS[word]] = number
        else:
            raise ProtocolError(f"go does not take {quote(word)}; it takes {', '.join(_KEYWORDS)}")
    return Go(Limit(**limits), **others)


def _read_number(keyword: str, text: str) -> int:
    number = parse_integer(text)
    if number is None:
        raise ProtocolError(f"go {keyword} needs a whole number, not {quote(text)}")
    is_clock = _MILLISECONDS.get(keyword, "").endswith("clock")
    least = -MAX_COUNT if is_clock else 1 if keyword in ("depth", "nodes") else 0
    if not least <= number <= MAX_COUNT:
        bound = f"at least {least}" if number < least else f"at most {MAX_COUNT}"
        raise ProtocolError(f"go {keyword} must be {bound}, not {number}")
    return number
