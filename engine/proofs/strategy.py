"""One side's moves in a proof.

A line is four little-endian 32-bit sets, with bit n - 1 for square n: the side's pieces, the
opponent's, the kings, and the squares that the move fills or empties. Lines are sorted as bytes.
While a strategy is being collected, a line may still be open: it has no move.
"""

from __future__ import annotations

import heapq
import mmap
import struct
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, islice

from crownhead.board import Board
from crownhead.errors import DataFileError
from crownhead.games.base import Fields
from crownhead.move import Move
from crownhead.proofs.bounds import Claim

Buffer = bytes | memoryview

LINE = struct.Struct("<4I")
POSITION_BYTES = 12
NO_MOVE = bytes(LINE.size - POSITION_BYTES)
LINES_PER_BLOCK = 4096
# Its first position, its lines, and the length of what follows: their bytes by column, deflated.
_BLOCK = struct.Struct(f"<{POSITION_BYTES}sHI")
_CACHED_BLOCKS = 256
_MAX_BYTES_IN_MEMORY = 64 << 20


def spool(chunks: Iterable[Buffer]) -> memoryview:
    """Them all in a row: in memory, or if they are many in a temporary file."""
    chunks, start = iter(chunks), bytearray()
    for chunk in chunks:
        start += chunk
        if len(start) > _MAX_BYTES_IN_MEMORY:
            from tempfile import TemporaryFile

            with TemporaryFile() as file:
                file.write(start)
                file.writelines(chunks)
                file.flush()
                return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return memoryview(start)


def split(data: Buffer, size: int = LINE.size) -> Iterator[bytes]:
    return (record for (record,) in struct.iter_unpack(f"{size}s", data))


def open_line(board: Board) -> bytes:
    black, white, kings, side, _ = board.state.fields()
    return LINE.pack(*((white, black) if side else (black, white)), kings, 0)


def merge(*strategies: Buffer) -> memoryview:
    """The lines of all. The first move for a position stands, so that wins stay free of cycles."""

    def position(line: bytes) -> bytes:
        return line[:POSITION_BYTES]

    lines = heapq.merge(*map(split, strategies), key=position)
    rivals = (rivals for _, rivals in groupby(lines, position))
    return spool(min(lines, key=lambda line: line.endswith(NO_MOVE)) for lines in rivals)


def move_that_changes(board: Board, squares: int) -> Move | None:
    """The legal move that fills or empties just those squares."""
    state = board.state.copy()
    black, white, *_ = state.fields()
    for move in board.legal_moves:
        state.push(move.encode())
        after = state.fields()
        state.pop()
        if (black | white) ^ (after[0] | after[1]) == squares:
            return move
    return None


class Strategy:
    """A claim, and the lines that make it good, in compressed blocks. Raises DataFileError."""

    def __init__(self, claim: Claim, data: Buffer, name: str = "the proof") -> None:
        self.claim = claim
        self.data = data
        self._name = name
        self._firsts: list[bytes] = []
        self._blocks: list[tuple[int, Buffer]] = []
        self._cached_block = lru_cache(_CACHED_BLOCKS)(self._block)
        start = 0
        while start < len(data):
            if start + _BLOCK.size > len(data):
                raise self._damage()
            first, count, length = _BLOCK.unpack_from(data, start)
            start += _BLOCK.size + length
            self._firsts.append(first)
            self._blocks.append((count, data[start - length : start]))

    @classmethod
    def of_lines(cls, claim: Claim, lines: Iterable[bytes]) -> Strategy:
        def blocks(lines: Iterator[bytes]) -> Iterator[bytes]:
            while block := b"".join(islice(lines, LINES_PER_BLOCK)):
                packed = zlib.compress(b"".join(block[i :: LINE.size] for i in range(LINE.size)))
                yield _BLOCK.pack(block, len(block) // LINE.size, len(packed)) + packed

        return cls(claim, spool(blocks(iter(lines))))

    def __len__(self) -> int:
        return sum(count for count, _ in self._blocks)

    def lines(self) -> memoryview:
        return spool(map(self._block, range(len(self._blocks))))

    def positions(self) -> Iterator[tuple[Fields, int]]:
        """Each with the squares that its move changes."""
        side = self.claim.side.value
        for number in range(len(self._blocks)):
            for own, other, kings, squares in LINE.iter_unpack(self._block(number)):
                yield (*((other, own) if side else (own, other)), kings, side, 0), squares

    def move(self, board: Board) -> Move | None:
        """None for a position that it does not have."""
        wanted = open_line(board)
        number = bisect_right(self._firsts, wanted[:POSITION_BYTES]) - 1
        if board.turn is not self.claim.side or number < 0:
            return None
        block = self._cached_block(number)

        def line_at(start: int) -> bytes:
            return block[start : start + LINE.size]

        line = line_at(
            LINE.size * bisect_left(range(0, len(block), LINE.size), wanted, key=line_at)
        )
        is_found = line.startswith(wanted[:POSITION_BYTES])
        return move_that_changes(board, LINE.unpack(line)[-1]) if is_found else None

    def _block(self, number: int) -> bytes:
        count, packed = self._blocks[number]
        block = bytearray(count * LINE.size)
        try:
            columns = zlib.decompressobj().decompress(packed, len(block) + 1)
        except zlib.error:
            raise self._damage() from None
        if len(columns) != len(block):
            raise self._damage()
        for i in range(LINE.size):
            block[i :: LINE.size] = columns[i * count : (i + 1) * count]
        if block[:POSITION_BYTES] != self._firsts[number]:
            raise self._damage()
        return bytes(block)

    def _damage(self) -> DataFileError:
        return DataFileError(f"{self._name} is damaged: a block of moves cannot be read")
