"""The files that we write. Each gets a good checksum, or few inputs would get past it."""

import io
import shutil
from contextlib import suppress
from functools import cache, partial
from random import Random
from unittest import mock

from crownhead import Board, CrownheadError, DataFileError, Engine
from crownhead.apps.book.graph import Graph, state_of
from crownhead.apps.book.text import export_lines, import_lines
from crownhead.apps.jobs.journal import JournalFormat, open_journal
from crownhead.book import Book
from crownhead.book import format as book_format
from crownhead.endgames import files
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material, with_successors
from crownhead.files.header import HEADER_BYTES
from crownhead.games.checkers import network
from crownhead.games.checkers.fen import format_fen
from support import RELEASED
from support.books import board_after, entry, graph_of
from support.fuzzing.target import (
    Target,
    as_text,
    payload_of,
    plays_legally,
    scratch_file,
    small_engine,
)

ENDING = Material(0, 2, 0, 1)
BOOK_LINES = ("", "11-15", "11-15 22-18", "11-15 23-19")


def _seed_graph():
    return graph_of(
        entry("", {"11-15": 3}),
        entry("11-15", {"23-19": -3}, nodes=0, games={"22-18": (1, 2, 3, 4)}),
        entry("11-15 23-19", {"8-11": 2}),
    )


def _use_book(path):
    with suppress(DataFileError):
        book = Book(path)
        for board in map(board_after, BOOK_LINES):
            assert {move.move for move in book.moves(board)} <= set(board.legal_moves)
            book.line(board)
            book.choose(board, 50, Random(1), nodes=1)
    graph = Graph()
    with suppress(DataFileError):
        graph.load(path)
        assert len(list(export_lines(graph))) == len(graph.nodes) + 3
        graph.pack()


def book_file(data):
    _use_book(scratch_file("book", book_format.FORMAT.pack(data)))


def book_block(data):
    """What zlib packs in a book, which its own checksum would otherwise shield."""
    with mock.patch("zlib.compress", lambda _, compress=book_format.zlib.compress: compress(data)):
        path = scratch_file("book", _seed_graph().pack())
    _use_book(path)


def _book_blocks():
    with mock.patch("zlib.compress", side_effect=bytes) as compress:
        _seed_graph().pack()
    return [call.args[0] for call in compress.call_args_list]


def _book_files():
    return [_seed_graph().pack()[HEADER_BYTES:]]


def book_text(data):
    graph = Graph()
    with suppress(CrownheadError):
        import_lines(graph, as_text(data).splitlines(), "text")
    if graph.nodes:
        path = scratch_file("book", graph.pack())
        book = Book(path)
        for node in graph.nodes.values():
            book.moves(Board(format_fen(state_of(node.key).fields())))
        _use_book(path)


def weights(data):
    """The first byte is the version. The rest overwrites the start of a file, and a later part."""
    kind = network.FORMAT._replace(version=data[0] % 4 if data else 0)
    whole = _weights_payload()
    if kind.version > 2:
        whole = (
            whole[:20] + data[21:].ljust(size := len(network.NO_GAUGES), b"\1")[:size] + whole[20:]
        )
    head, patch = data[1:21], data[21:]
    place = sum(patch) * 997 % len(whole)
    payload = head + whole[len(head) : place] + patch + whole[place + len(patch) :]
    with suppress(CrownheadError):
        engine = Engine(
            hash=1, egdb_pieces=0, weights_file=scratch_file("weights", kind.pack(payload))
        )
        engine.configure(own_book=False)
        for position in ("B:W21-32:B1-12", "W:WK19,K23:B12,K28"):
            plays_legally(engine, Board(position))
            assert not engine.evaluate(Board(position)).is_proved()


@cache
def _weights_payload():
    return payload_of(RELEASED / "training/start.weights")


@cache
def _endgame_folder():
    folder = scratch_file("endgames/x", b"").parent
    for ending in with_successors([ENDING]):
        for kind in files.kinds_of(ending):
            shutil.copy(files.SHIPPED_FOLDER / f"{ending}{kind}", folder)
    reader = Catalogue([folder]).reader()
    positions = [fields for part in ENDING.slices for fields in reader.scatter(tuple(part), 12)]
    return folder, [Board(format_fen(fields)) for fields in positions]


def _endgame_seeds(kind):
    """The first byte is the version. Today's is the summary and the sections, each sized."""
    database = files.open_database(files.SHIPPED_FOLDER / f"{ENDING}{kind}", ENDING, bytearray(1))
    held = [database.summary, *map(bytes, database.sections)]
    released = RELEASED / f"endgames/built/{ENDING}{kind}"
    today = b"\2" + b"".join(len(part).to_bytes(2, "little") + part for part in held)
    return [today, today, *([b"\1" + payload_of(released)] if released.exists() else [])]


def endgame_file(kind, data):
    folder, boards = _endgame_folder()
    path = scratch_file(
        f"endgames/{ENDING}{kind}", files.FORMATS[kind]._replace(version=1).pack(data[1:])
    )
    if data[:1] != b"\1":
        rest, held = io.BytesIO(data[1:]), []
        while size := rest.read(2):
            held.append([rest.read(int.from_bytes(size, "little"))])
        files.write_database(path, ENDING, held[0][0] if held else b"", held[1:])
    try:
        with mock.patch.object(files, "SHIPPED_FOLDER", folder):
            engine = small_engine()
            engine.configure(egdb_path=folder, egdb_pieces=ENDING.pieces)
            assert all(problem.startswith(str(path)) for problem in engine.endgames.problems)
            for board in boards:
                engine.endgames.probe_moves(board)
            for board in boards[::6]:
                plays_legally(engine, board)
    finally:
        small_engine().configure(egdb_path="", egdb_pieces=3)
        scratch_file(f"endgames/{path.name}", (files.SHIPPED_FOLDER / path.name).read_bytes())


_JOURNAL = JournalFormat("match", b"crownhead-match", 1, is_record=True)


def journal(data):
    with suppress(CrownheadError), open_journal(scratch_file("journal", data), _JOURNAL) as opened:
        for offset, saved in list(opened.entries()):
            assert opened.entry_at(offset) == saved


def _journals():
    with open_journal(path := scratch_file("journal", b""), _JOURNAL) as opened:
        opened.begin({"seed": 1}, [{"game": 1}, [2, "b"]])
    return [path.read_bytes()]


TARGETS = {
    "journal": Target(journal, _journals),
    "book": Target(book_file, _book_files),
    "book-block": Target(book_block, _book_blocks),
    "book-text": Target(book_text, lambda: ["\n".join(export_lines(_seed_graph())).encode()]),
    "weights": Target(
        weights, lambda: [bytes([n]) + _weights_payload()[:20] + b"\x7f" * 64 for n in (1, 2)]
    ),
    **{
        f"endgame{kind}": Target(partial(endgame_file, kind), partial(_endgame_seeds, kind))
        for kind in files.FORMATS
    },
}
