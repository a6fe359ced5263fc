"""What `book import` reads: games, exported text and other books, told apart by their content."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from crownhead.apps.book.games import GameCounter
from crownhead.apps.book.graph import Graph
from crownhead.apps.book.text import import_lines, is_book_text
from crownhead.apps.jobs.output import tell
from crownhead.book import Book
from crownhead.book.format import FORMAT
from crownhead.files.text import read_text, source_name
from crownhead.pdn import Record, parse

_SNIFFED_CHARACTERS = 4096


def read_source(file: str, graph: Graph, counter: GameCounter) -> Iterator[None]:
    """Entries go to `graph` and games to `counter`. Yields after each game."""
    if is_book(file):
        graph.load(Path(file))
        return
    text, name = read_text(file), source_name(file)
    if is_book_text(text[:_SNIFFED_CHARACTERS]):
        import_lines(graph, text.splitlines(), name)
        return
    for record in sound_games(parse(text), name):
        counter.add(record)
        yield


def sound_games(records: Iterator[Record], name: str) -> Iterator[Record]:
    """The records that are whole, and of the book's game. Each of the others is named."""
    for record in records:
        if record.error:
            tell(f"left out: {name}: {record.error}")
        elif record.game != Book.game.name:
            tell(f"left out: {name}: record {record.index} is not a game of {Book.game.name}")
        else:
            yield record


def is_book(file: str) -> bool:
    """By its magic word. A pipe is not tried, since reading its start would lose that."""
    if file == "-" or not Path(file).is_file():
        return False
    with Path(file).open("rb") as opened:
        return opened.read(len(FORMAT.magic)) == FORMAT.magic
