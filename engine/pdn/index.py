"""Records in columns that are quick to search, and the files that keep those between runs."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from time import time
from types import NoneType
from typing import Any, TypeVar

from crownhead import __version__
from crownhead.board import Board
from crownhead.errors import DataFileError
from crownhead.files.folders import data_folder
from crownhead.files.header import FileFormat
from crownhead.games import get_game
from crownhead.games.base import Game
from crownhead.games.searching import KEY_BYTES, Trail
from crownhead.pdn.record import Line, Node, Record

#: An index is only a copy, so one of another version is made again, not refused.
FORMAT = FileFormat("index", b"CHINDEX", 1)
MAX_KEPT_BYTES = 2 << 30
MAX_IDLE_SECONDS = 90 * 24 * 3600
MATERIAL_BYTES = 2

_to_json = json.JSONEncoder(separators=(",", ":")).encode
# What JSON of another shape than ours raises, as it is taken apart.
_MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, RecursionError)
_DAMAGE = "the kept index of these games is damaged; delete `indexes` in the data folder"

_Items = TypeVar("_Items", bound=Iterable[Any])


@dataclass(slots=True)
class Index:
    """A list has an item for each record. The positions of all their trails are `entries`."""

    black: list[str] = field(default_factory=list)
    white: list[str] = field(default_factory=list)
    results: list[str] = field(default_factory=list)
    #: Each record's first entry, and one more for the end.
    starts: list[int] = field(default_factory=lambda: [0])
    #: Of the records that set a position up in mid-game, by their numbers: each entry's ply.
    plies: dict[str, list[int]] = field(default_factory=dict)
    #: Only of the bad records.
    errors: list[str] = field(default_factory=list)
    #: The whole record, as JSON.
    rows: list[bytes] = field(default_factory=list)
    keys: bytearray = field(default_factory=bytearray)
    materials: bytearray = field(default_factory=bytearray)

    def add(self, record: Record, plain: Trail | None = None) -> None:
        """`plain` stands for the record's moves, where it has no nodes yet."""
        trails = [plain] if plain else _trails(record)
        if len(trails) > 1:
            plies: list[int] = []
            for trail in trails:
                first = plies[-1] if plies else 0
                plies += range(first, first + len(trail.keys) // KEY_BYTES)
            self.plies[str(len(self.rows))] = plies
        for trail in trails:
            self.keys += trail.keys
            self.materials += trail.materials
        self.starts.append(len(self.keys) // KEY_BYTES)
        black, white = record.players
        self.black.append(black)
        self.white.append(white)
        self.results.append(record.result)
        if record.error:
            self.errors.append(record.error)
        nodes = plain.moves if plain else _pack_nodes(record.nodes)
        # Most start from the usual position.
        fen = "" if plain else record.fen
        rest = record.result, record.comment, record.game, record.index, record.error
        self.rows.append(_to_json([record.tags, fen, nodes, *rest]).encode())

    def tags(self, number: int) -> dict[str, str]:
        """Raises DataFileError."""
        row = self.rows[number]
        try:
            tags: dict[str, str] = json.loads(row.decode())[0]
            _all_of(tags.values(), str)
        except _MISSHAPEN:
            raise DataFileError(_DAMAGE) from None
        return tags

    def record(self, number: int) -> Record:
        """Raises DataFileError."""
        row = self.rows[number]
        try:
            tags, fen, nodes, result, comment, game, index, error = json.loads(row.decode())
            _all_of([*tags.values(), result, comment, game], str)
            _all_of([fen, error], str, NoneType)
            _all_of([index], int)
            fen = get_game(game).start_fen if fen == "" else fen
            return Record(tags, fen, _unpack_nodes(nodes), result, comment, game, index, error)
        except _MISSHAPEN:
            raise DataFileError(_DAMAGE) from None

    def is_whole(self) -> bool:
        """Whether the columns fit one another. The rows are checked only as they are used."""
        starts, count = self.starts, len(self.rows)
        for texts in (self.black, self.white, self.results, self.errors):
            _all_of(texts, str)
        entries = {str(n): starts[int(n) + 1] - starts[int(n)] for n in self.plies}
        return (
            len(self.black) == len(self.white) == len(self.results) == len(starts) - 1 == count
            and starts == sorted(_all_of(starts, int))
            and starts[0] == 0
            and len(self.keys) == KEY_BYTES * starts[-1]
            and len(self.materials) == MATERIAL_BYTES * starts[-1]
            and entries == {n: len(_all_of(plies, int)) for n, plies in self.plies.items()}
        )


def _all_of(items: _Items, *kinds: type) -> _Items:
    if not set(map(type, items)) <= set(kinds):
        raise TypeError(kinds)
    return items


def _trails(record: Record) -> list[Trail]:
    """One for the start, and one for each position that is set up."""
    if record.fen is None:
        return []
    lines: list[tuple[str, list[str]]] = [(record.fen, [])]
    for node in record.nodes:
        lines[-1][1].append(node.move)
        if node.setup:
            lines.append((node.setup, []))
    return [trail_of(Board(record.game, fen), moves) for fen, moves in lines]


def trail_of(board: Board, moves: Iterable[str] = ()) -> Trail:
    """From the board's present position. Raises a MoveError."""
    start, searching, moves = board.state.fields(), board.game.searching, list(moves)
    if trail := searching.trail(start, " ".join(moves)):
        return trail
    # A record that was made by hand may spell its moves in any way.
    board = board.copy()
    for number, move in enumerate(moves):
        moves[number] = board.parse_move(move)
        board.push(moves[number])
    trail = searching.trail(start, " ".join(moves))
    assert trail is not None
    return trail


def _pack_nodes(nodes: list[Node]) -> list[Any]:
    def pack(node: Node) -> Any:
        if not (node.comment or node.nags or node.variations or node.setup):
            return node.move
        lines = [(_pack_nodes(line.nodes), line.comment, line.setup) for line in node.variations]
        return node.move, node.comment, node.nags, lines, node.setup

    return list(map(pack, nodes))


def _unpack_nodes(packed: str | list[Any]) -> list[Node]:
    def unpack(move: str, comment: str, nags: list[int], lines: list[Any], setup: str) -> Node:
        variations = tuple(Line(_unpack_nodes(nodes), *rest) for nodes, *rest in lines)
        _all_of([move, comment, *(line.comment for line in variations)], str)
        _all_of([setup, *(line.setup for line in variations)], str, NoneType)
        return Node(move, comment, tuple(_all_of(nags, int)), variations, setup)

    if isinstance(packed, str):
        return list(map(Node, packed.split()))
    return [Node(node) if isinstance(node, str) else unpack(*node) for node in packed]


class KeptIndex:
    """The index of the file at `source`, good only for this very `content`, whatever its date."""

    def __init__(self, source: Path, content: bytes, game: Game) -> None:
        name = hashlib.sha256(os.fsencode(source.resolve())).hexdigest()[:32]
        self.path = data_folder() / "indexes" / f"{name}.index"
        # The start's key tells whether positions are still hashed as they were.
        start = trail_of(Board(game)).keys.hex()
        digest = hashlib.sha256(content).hexdigest()
        self._stamp = f"{game.name} {start} {__version__} {digest}\n".encode()

    def read(self) -> Index | None:
        """None if it is missing, stale, damaged or from another release."""
        with suppress(DataFileError, *_MISSHAPEN), FORMAT.open(self.path) as file:
            if file.readline() == self._stamp:
                *lists, plies, errors = json.loads(file.readline())
                black, white, results, starts = _all_of(lists, list)
                index = Index(black, white, results, starts, dict(plies), list(errors))
                # No more is set aside than the file could fill.
                entries = max(min(starts[-1], os.fstat(file.fileno()).st_size), 0)
                index.keys = bytearray(file.read(KEY_BYTES * entries))
                index.materials = bytearray(file.read(MATERIAL_BYTES * entries))
                index.rows = file.readlines()
                with suppress(OSError):
                    os.utime(self.path)
                return index if index.is_whole() else None
        return None

    def write(self, index: Index) -> None:
        """Raises OSError or CrownheadError."""
        lists = index.black, index.white, index.results, index.starts, index.plies, index.errors
        head = self._stamp + _to_json(lists).encode() + b"\n"
        # It holds the games, so it is no more open than their file can be.
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        positions = memoryview(index.keys), memoryview(index.materials)
        FORMAT.write(self.path, head, *positions, b"\n".join(index.rows))
        with suppress(OSError):
            self._drop_the_idle()

    def _drop_the_idle(self) -> None:
        total, kept = 0, {path: path.stat() for path in self.path.parent.glob("*.index")}
        for path, status in sorted(kept.items(), key=lambda item: -item[1].st_mtime):
            total += status.st_size
            is_spare = total > MAX_KEPT_BYTES or time() - status.st_mtime > MAX_IDLE_SECONDS
            if is_spare and path != self.path:
                path.unlink()
