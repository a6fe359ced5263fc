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
from typing import Any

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

_to_json = json.JSONEncoder(separators=(",", ":")).encode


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
        tags: dict[str, str] = json.loads(self.rows[number].decode())[0]
        return tags

    def record(self, number: int) -> Record:
        tags, fen, nodes, *rest = json.loads(self.rows[number].decode())
        record = Record(tags, fen, _unpack_nodes(nodes), *rest)
        if fen == "":
            record.fen = get_game(record.game).start_fen
        return record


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
        return Node(move, comment, tuple(nags), variations, setup)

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
        with suppress(DataFileError), FORMAT.open(self.path) as file:
            if file.readline() == self._stamp:
                index = Index(*json.loads(file.readline()))
                index.keys = bytearray(file.read(KEY_BYTES * index.starts[-1]))
                index.materials = bytearray(file.read(2 * index.starts[-1]))
                index.rows = file.readlines()
                with suppress(OSError):
                    os.utime(self.path)
                return index
        return None

    def write(self, index: Index) -> None:
        """Raises OSError or CrownheadError."""
        lists = index.black, index.white, index.results, index.starts, index.plies, index.errors
        head = self._stamp + _to_json(lists).encode() + b"\n"
        # It holds the games, so it is no more open than their file can be.
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        FORMAT.write(
            self.path, b"".join([head, index.keys, index.materials, b"\n".join(index.rows)])
        )
        with suppress(OSError):
            self._drop_the_idle()

    def _drop_the_idle(self) -> None:
        total, kept = 0, {path: path.stat() for path in self.path.parent.glob("*.index")}
        for path, status in sorted(kept.items(), key=lambda item: -item[1].st_mtime):
            total += status.st_size
            is_spare = total > MAX_KEPT_BYTES or time() - status.st_mtime > MAX_IDLE_SECONDS
            if is_spare and path != self.path:
                path.unlink()
