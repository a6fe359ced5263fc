"""What `book import` reads: games, exported text and other books, told apart by their content."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from crownhead.apps.book.games import GameCounter
from crownhead.apps.book.graph import Graph
from crownhead.apps.book.text import import_lines, is_book_text
from crownhead.apps.jobs.output import tell
from crownhead.book import Book
from crownhead.book.format import FORMAT
from crownhead.files.text import read_blocks, source_name, split_lines
from crownhead.pdn import Record
from crownhead.pdn.reader import read_records

_SNIFFED_CHARACTERS = 4096


def read_source(file: str, graph: Graph, counter: GameCounter) -> Iterator[None]:
    """Entries go to `graph` and games to `counter`. Yields after each game."""
    if is_book(file):
        graph.load(Path(file))
        return
    blocks, head = read_blocks(file), ""
    for block in blocks:
        head += block
        if len(head) > _SNIFFED_CHARACTERS:
            break
    blocks, name = chain([head], blocks), source_name(file)
    if is_book_text(head):
        import_lines(graph, split_lines(blocks, name), name)
        return
    for record in sound_games(read_records(blocks), name):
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
