"""The book file. docs/book.md gives the layout.

Positions are sorted by key and packed in small blocks, so that a look-up unpacks only one.
"""

from __future__ import annotations

import struct
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise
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
# As `_round_count` writes 10**30.
_MAX_EFFORT_CODE = 2910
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
        try:
            return self._cached_block(number).get(key) if number >= 0 else None
        except (zlib.error, ValueError):
            raise self._unsound(number) from None

    def __iter__(self) -> Iterator[Entry]:
        for number in range(len(self._first_keys)):
            try:
                block = self._block(number)
                entries = list(map(block.entry, range(block.count)))
            except (zlib.error, ValueError):
                raise self._unsound(number) from None
            yield from entries

    def damaged(self, cause: str) -> DataFileError:
        return DataFileError(f"{self.path} is damaged: {cause}")

    def _unsound(self, number: int) -> DataFileError:
        return self.damaged(f"block {number + 1} cannot be unpacked")

    def _block(self, number: int) -> _Block:
        start, end = self._bounds[number : number + 2]
        count = min(self.positions - number * _BLOCK_POSITIONS, _BLOCK_POSITIONS)
        data = zlib.decompressobj().decompress(self._blocks[start:end], _MAX_BLOCK_BYTES)
        return _Block(self._first_keys[number], count, data)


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


class _Column(NamedTuple):
    """The first bytes of so many numbers, then their second bytes, and so on."""

    planes: bytes
    length: int
    is_signed: bool

    def number(self, place: int) -> int:
        return int.from_bytes(self.planes[place :: self.length], "little", signed=self.is_signed)


class _Block:
    """Reads only the numbers that are asked for. All of it raises ValueError for unsound data."""

    def __init__(self, first: Key, count: int, data: bytes) -> None:
        self._rest = memoryview(data)
        self.count = count
        changes = self._take(count, f"{KEY_BYTES}s")
        self._keys = changes._replace(planes=_running_xor(changes.planes))
        # Each plane has run on from the end of the last, and this takes that out again.
        self._key_offset = first ^ self._keys.number(0)
        move_counts, *self._positions = (self._take(count, code) for code in _POSITION_COLUMNS)
        self._move_counts = move_counts.planes
        moves = sum(self._move_counts)
        self._margins, *self._games = (self._take(moves, code) for code in _MOVE_COLUMNS)
        self._has_games = any(c.planes != bytes(len(c.planes)) for c in self._games)
        if self._rest or 0 in self._move_counts:
            raise ValueError

    def get(self, key: Key) -> Entry | None:
        place = bisect_left(range(self.count - 1), key, key=self._key)
        return self.entry(place) if self._key(place) == key else None

    def entry(self, place: int) -> Entry:
        best, depth, nodes, gain, deeper, effort = [c.number(place) for c in self._positions]
        start = sum(self._move_counts[:place])
        moves = range(start, start + self._move_counts[place])
        margins = list(map(self._margins.number, moves))
        counts = [list(map(c.number, moves)) for c in self._games if self._has_games]
        if max(abs(best), abs(best + gain), max(margins) / 2) > MAX_SCORE:
            raise ValueError
        if effort > _MAX_EFFORT_CODE:
            raise ValueError
        return Entry(
            self._key(place),
            tuple([best - margin for margin in margins]),
            depth,
            nodes,
            tuple(map(Tally, *counts)) if any(map(any, counts)) else (),
            best + gain,
            depth + deeper,
            effort % 100 * 10 ** (effort // 100),
        )

    def _key(self, place: int) -> Key:
        return self._keys.number(place) ^ self._key_offset

    def _take(self, count: int, code: str) -> _Column:
        size = count * struct.calcsize(f"<{code}")
        if len(self._rest) < size:
            raise ValueError
        planes, self._rest = bytes(self._rest[:size]), self._rest[size:]
        return _Column(planes, count, code == "h")


def _running_xor(data: bytes) -> bytes:
    """Each byte XOR all those before it. By doubling, since a loop is too slow for 1 ms moves."""
    number, shift, bits = int.from_bytes(data, "little"), 8, 8 * len(data)
    while shift < bits:
        number ^= number << shift
        shift *= 2
    return (number & (1 << bits) - 1).to_bytes(len(data), "little")


def _round_count(count: int) -> int:
    """Its first two digits, plus 100 for each digit after them."""
    digits = str(count)
    return int(digits[:2]) + 100 * len(digits[2:])
