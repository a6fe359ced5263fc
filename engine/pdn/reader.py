"""Reads records one at a time. A bad record carries its error, and costs no other."""

import io
from collections.abc import Callable, Iterable, Iterator

from crownhead.board import Board
from crownhead.files.text import Source, read_text
from crownhead.games import DEFAULT_GAME, get_game
from crownhead.games.base import Game
from crownhead.games.searching import Trail
from crownhead.pdn.building import build
from crownhead.pdn.positions import scan
from crownhead.pdn.raw import PdnError, RawRecord
from crownhead.pdn.record import Node, Record
from crownhead.pdn.scanner import Scanner

_Built = tuple[Record, PdnError | None]


def read(source: Source, game: str | Board | None = None) -> Iterator[Record]:
    """The records in a file: a path, `-` for standard input, or an open file.

    Those that do not tell their game are of `game`. Raises OSError or TextError.
    """
    yield from _records(Scanner(read_text(source), game_for(game), short_cut=True))


def parse(text: str, game: str | Board | None = None) -> Iterator[Record]:
    """The records in a string."""
    return read(io.StringIO(text), game)


def read_games(source: Source, game: str | Board | None = None) -> Iterator[Record]:
    """As `read`, but the file may also be a list of positions or a table."""
    return _records(scan(read_text(source), game_for(game), is_list=False))


def read_openings(
    source: Source, game: str | Board, tell: Callable[[str], None]
) -> Iterator[Record]:
    """As `read_games`, but lines that may be one game or several are several, as `tell` is told."""
    return _records(scan(read_text(source), game_for(game), is_list=True), tell)


def game_for(game: str | Board | None) -> Game:
    return game.game if isinstance(game, Board) else get_game(game or DEFAULT_GAME)


def _records(
    raws: Iterable[RawRecord], tell: Callable[[str], None] | None = None
) -> Iterator[Record]:
    for record, trail in built_records(raws, tell):
        if trail:
            record.nodes = list(map(Node, trail.moves.split()))
        yield record


def built_records(
    raws: Iterable[RawRecord], tell: Callable[[str], None] | None = None
) -> Iterator[tuple[Record, Trail | None]]:
    """A record that comes with its trail has its moves only there."""
    index = 0
    for raw in raws:
        if raw.plain:
            index = raw.plain.record.index = index + 1
            yield raw.plain
            continue
        for record, error in _games_in(raw, tell):
            index = record.index = index + 1
            if error:
                place = filter(None, (f"record {index}", f"line {error.line}", error.move))
                record.error = f"{', '.join(place)}: {error.cause}"
            yield record, None


def _games_in(raw: RawRecord, tell: Callable[[str], None] | None) -> list[_Built]:
    """Bare lines of moves are one game, or a game each: the rules of play tell which."""
    record, error = whole = build(raw)
    is_numbered = raw.has("first")
    if raw.tags or raw.has("position", "setup") or (is_numbered and not (tell and error)):
        return [whole]
    if raw.terminator and not error:
        return [whole]
    for parts in raw.divisions():
        games = list(map(build, parts))
        faults = [fault for _, fault in games if fault]
        if error:
            is_mended = not any(fault.line == error.line for fault in faults)
            if is_mended and 2 * len(faults) < len(games):
                return games
        elif not faults and all(part.ends_with_star for part in parts):
            return games
        elif not faults and not raw.ends_with_star:
            lines = f"lines {raw.line} to {raw.tokens[-1][2]} could be one game or {len(games)}"
            if tell is None:
                return [(record, PdnError(f"{lines}; end each game with *", raw.line))]
            tell(f"{lines}, and are taken as {len(games)} openings; for one, end it with *")
            return games
    return [whole]
