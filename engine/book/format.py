"""The book file. docs/book.md gives the layout.

Positions are sorted by key and packed in small blocks, so that a look-up unpacks only one.
"""

from __future__ import annotations

import struct
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, islice, pairwise
from operator import add
from pathlib import Path
from typing import NamedTuple

from crownhead.book.moves import Tally
from crownhead.book.positions import KEY_BYTES, Key
from crownhead.errors import DataFileError
from crownhead.files.header import FileFormat
from crownhead.score import MIN_PROVED_SCORE

FORMAT = FileFormat("book", b"CROWNBOK", 1)

#: A book does not count the moves of a proved win or loss.
MAX_SCORE = MIN_PROVED_SCORE
MAX_DEPTH = 255
MAX_NODES = 10**12
MAX_GAMES = 2**32 - 1

_BLOCK_POSITIONS = 256
_MAX_BLOCK_BYTES = 1 << 20
_CACHED_BLOCKS = 64
_MAX_EFFORT = 10**30
# Positions, those of them that are searched, the evaluation's fingerprint.
_HEADER = struct.Struct("<QQI")
# A block's first key, and where it ends.
_INDEX_ROW = struct.Struct(f"<{KEY_BYTES}sQ")
# The struct codes of the columns with a number for each position, and for each move.
_POSITION_COLUMNS = "BhBQhBH"
_MOVE_COLUMNS = "HIIII"


class Entry(NamedTuple):
    """A position: what its own search found, and what the positions below it make of that."""

    key: Key
    #: For each of `ordered_moves`. The highest is the search's choice; the others are estimates.
    scores: Sequence[int]
    depth: int
    #: 0 if the position comes from games, and has had only a glance.
    nodes: int
    #: Empty, or one for each move.
    games: Sequence[Tally] = ()
    #: The score, depth and nodes, backed up.
    value: int = 0
    reach: int = 0
    effort: int = 0


def pack_book(entries: Iterable[Entry], evaluation: int = 0) -> bytes:
    """A whole file. `entries` come in the order of their keys."""
    entries = iter(entries)
    index, blocks = bytearray(), bytearray()
    positions = searched = 0
    while block := list(islice(entries, _BLOCK_POSITIONS)):
        blocks += _pack_block(block)
        index += _INDEX_ROW.pack(block[0].key.to_bytes(KEY_BYTES, "little"), len(blocks))
        positions += len(block)
        searched += sum(entry.nodes > 0 for entry in block)
    return FORMAT.pack(_HEADER.pack(positions, searched, evaluation) + index + blocks)


class BookFile:
    """The entries of a file. It and its methods raise DataFileError."""

    positions: int
    searched: int
    #: A fingerprint of the evaluation that searched them; 0 if that is not known.
    evaluation: int

    def __init__(self, path: Path) -> None:
        self.path = path
        payload = memoryview(FORMAT.read(path))
        if len(payload) < _HEADER.size:
            raise self.damaged("it has no header")
        self.positions, self.searched, self.evaluation = _HEADER.unpack_from(payload)
        block_count = -(-self.positions // _BLOCK_POSITIONS)
        blocks_start = _HEADER.size + block_count * _INDEX_ROW.size
        if len(payload) < blocks_start:
            raise self.damaged("its index is cut short")
        index = list(_INDEX_ROW.iter_unpack(payload[_HEADER.size : blocks_start]))
        self._first_keys = [int.from_bytes(key, "little") for key, _ in index]
        self._bounds = [0, *(end for _, end in index)]
        self._blocks = payload[blocks_start:]
        self._cached_block = lru_cache(_CACHED_BLOCKS)(self._block)

    def get(self, key: Key) -> Entry | None:
        number = bisect_right(self._first_keys, key) - 1
        return self._cached_block(number).get(key) if number >= 0 else None

    def __iter__(self) -> Iterator[Entry]:
        for block in map(self._block, range(len(self._first_keys))):
            yield from map(block.entry, range(len(block.keys)))

    def damaged(self, cause: str) -> DataFileError:
        return DataFileError(f"{self.path} is damaged: {cause}")

    def _block(self, number: int) -> _Block:
        start, end = self._bounds[number : number + 2]
        count = min(self.positions - number * _BLOCK_POSITIONS, _BLOCK_POSITIONS)
        try:
            data = zlib.decompressobj().decompress(self._blocks[start:end], _MAX_BLOCK_BYTES)
            return _Block(self._first_keys[number], count, data)
        except (zlib.error, ValueError):
            raise self.damaged(f"block {number + 1} cannot be unpacked") from None


def _pack_block(entries: Sequence[Entry]) -> bytes:
    keys = [entries[0].key, *(entry.key for entry in entries)]
    changes = b"".join((a ^ b).to_bytes(KEY_BYTES, "little") for a, b in pairwise(keys))
    positions, margins, games = [], [], list[Tally]()
    for _, scores, depth, nodes, tallies, value, reach, effort in entries:
        best = max(scores)
        backed_up = value - best, max(min(reach, MAX_DEPTH) - depth, 0), _round_count(effort)
        positions.append((len(scores), best, depth, nodes, *backed_up))
        margins += [best - score for score in scores]
        games += tallies or [Tally()] * len(scores)
    columns = [*zip(*positions, strict=True), margins, *zip(*games, strict=True)]
    tables = [(changes, KEY_BYTES)]
    for code, column in zip(_POSITION_COLUMNS + _MOVE_COLUMNS, columns, strict=True):
        tables.append((struct.pack(f"<{len(column)}{code}", *column), struct.calcsize(f"<{code}")))
    # The same byte of every number goes together: most such planes are nearly constant.
    planes = (table[place::width] for table, width in tables for place in range(width))
    return zlib.compress(b"".join(planes))


class _Block:
    """Raises ValueError if the data does not hold `count` positions."""

    def __init__(self, first: Key, count: int, data: bytes) -> None:
        self._rest = memoryview(data)
        changes = struct.iter_unpack(f"{KEY_BYTES}s", self._take(count, KEY_BYTES))
        self.keys = [first := first ^ int.from_bytes(change, "little") for (change,) in changes]
        move_counts, *self._positions = (self._column(count, code) for code in _POSITION_COLUMNS)
        self._starts = [0, *accumulate(move_counts)]
        self._margins, *self._games = (self._column(self._starts[-1], c) for c in _MOVE_COLUMNS)
        if self._rest or not all(move_counts):
            raise ValueError
        scores, _, _, gains, _, efforts = self._positions
        if max(map(abs, (*scores, *map(add, scores, gains)))) > MAX_SCORE:
            raise ValueError
        if max(self._margins) > 2 * MAX_SCORE or max(efforts) > _round_count(_MAX_EFFORT):
            raise ValueError

    def get(self, key: Key) -> Entry | None:
        place = bisect_left(self.keys, key)
        return self.entry(place) if self.keys[place : place + 1] == [key] else None

    def entry(self, place: int) -> Entry:
        best, depth, nodes, gain, deeper, effort = (column[place] for column in self._positions)
        moves = slice(self._starts[place], self._starts[place + 1])
        counts = [column[moves] for column in self._games]
        return Entry(
            self.keys[place],
            tuple([best - margin for margin in self._margins[moves]]),
            depth,
            nodes,
            tuple(map(Tally, *counts)) if any(map(any, counts)) else (),
            best + gain,
            depth + deeper,
            effort % 100 * 10 ** (effort // 100),
        )

    def _column(self, count: int, code: str) -> tuple[int, ...]:
        return struct.unpack(f"<{count}{code}", self._take(count, struct.calcsize(f"<{code}")))

    def _take(self, count: int, width: int) -> bytearray:
        table = bytearray(count * width)
        if len(self._rest) < len(table):
            raise ValueError
        for place in range(width):
            table[place::width] = self._rest[place * count : (place + 1) * count]
        self._rest = self._rest[len(table) :]
        return table


def _round_count(count: int) -> int:
    """Its first two digits, plus 100 for each digit after them."""
    digits = str(count)
    return int(digits[:2]) + 100 * len(digits[2:])
