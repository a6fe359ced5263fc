"""A short cut for the commonest record: simple tags, then only numbered moves from the start.

It gives what the full reader would, some ten times faster, and leaves all else to that.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from crownhead.games.base import Fields, Game
from crownhead.games.notation import OR_BACK
from crownhead.games.searching import Trail
from crownhead.pdn.notation import read_result, tag_name
from crownhead.pdn.record import Record

_TAG = re.compile(r'\[([A-Za-z]\w*+) "([^"\\\n]*+)"\]')
_RECORD = re.compile(
    rf"[ \n]*+(?P<tags>(?:{_TAG.pattern} *+\n{OR_BACK})++)[ \n]*+"
    r"(?=(?:1\. ?)?[0-9]+[-x])(?P<moves>[^\[]++)"
    r'(?:(?<=\n)(?=\[[A-Za-z]\w*+ ")|\Z)'
)
_ENDINGS = ("1-0", "0-1", "1/2-1/2", "*")
# These may change the game, its start or how its moves are read.
_TELLING_TAGS = frozenset({"fen", "setup", "position", "game", "variant"})
_read_result = lru_cache(maxsize=64)(read_result)


class Plain(NamedTuple):
    """A record whose moves are still only in its trail."""

    record: Record
    trail: Trail


def read_plain(text: str, start: int, limit: int, game: Game) -> tuple[Plain, int] | None:
    """The record at `start`, and where it ends; None unless it is plain and ends before `limit`."""
    match, notation = _RECORD.match(text, start, limit), game.notation
    if not (match and match.end() < limit and notation.assumed_start):
        return None
    written = _TAG.findall(match["tags"])
    names = _names(*[name for name, _ in written])
    if names is None:
        return None
    tags = dict(zip(names, [value for _, value in written], strict=True))
    if tags.get("GameType", notation.game_type) != notation.game_type:
        return None
    *before, ending = match["moves"].rsplit(maxsplit=1)
    moves, ending = (before[0], ending) if before and ending in _ENDINGS else (match["moves"], "*")
    # What was split off as white space is so to the full reader too.
    trail = game.searching.trail(_start_of(game), moves)
    if not (trail and trail.moves):
        return None
    if result := _read_result(tags.get("Result", ""), notation):
        tags["Result"] = result
    record = Record(tags, game.start_fen, [], result or ending, game=game.name)
    return Plain(record, trail), match.end()


@lru_cache(maxsize=256)
def _names(*written: str) -> list[str] | None:
    """None if a tag is repeated, or is one that needs the full reader."""
    distinct = {name.lower() for name in written}
    is_plain = len(distinct) == len(written) and distinct.isdisjoint(_TELLING_TAGS)
    return list(map(tag_name, written)) if is_plain else None


@lru_cache(maxsize=8)
def _start_of(game: Game) -> Fields:
    return game.parse_fen(game.start_fen)
