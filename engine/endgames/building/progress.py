"""Joins the pieces of a slice's plies to progress into the sections of its file.

The format is in ext/checkers/endgames/mtc_code.pxd. A piece has its SLOWEST_LOSS, and then what
mtc_packing.pxd gives, once for each side to move that it holds.
"""

from __future__ import annotations

import struct
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from math import prod
from typing import NamedTuple

from crownhead.endgames.files import PROGRESS_SUMMARY, Section
from crownhead.endgames.material import MEN_SQUARES, Material

SLOWEST_LOSS = struct.Struct("<4Q")
# The longest losses by the rearmost man, and the count of blocks.
_TRAILER = struct.Struct(f"<{MEN_SQUARES + 1}HQ")


class _Blocks(NamedTuple):
    """The first entry of each, their sizes, and their code."""

    starts: array[int]
    sizes: array[int]
    code: memoryview


def join_progress(material: Material, pieces: Sequence[memoryview]) -> tuple[bytes, list[Section]]:
    """The summary and the three sections of a slice."""
    subgame_size = prod(material.group_sizes[2:])
    shares = [share for piece in pieces for share in _shares(piece)]
    subgames = [subgame for _, whole in shares for subgame in _split(whole, subgame_size)]
    starts, sizes, code = array("Q"), array("Q"), []
    for subgame in sorted(subgames, key=lambda subgame: subgame.starts[0]):
        starts += subgame.starts
        sizes += subgame.sizes
        code.append(subgame.code)
    offsets = array("Q", accumulate(sizes, initial=0))
    slowest = max(map(SLOWEST_LOSS.unpack_from, pieces))
    by_post = map(max, zip(*(longest for longest, _ in shares), strict=True))
    summary = PROGRESS_SUMMARY.pack(*slowest, *by_post)
    return summary, [[starts.tobytes()], [offsets.tobytes()], code]


def _shares(piece: memoryview) -> Iterator[tuple[list[int], _Blocks]]:
    while len(piece) > SLOWEST_LOSS.size:
        *longest, blocks = _TRAILER.unpack(piece[-_TRAILER.size :])
        end = len(piece) - _TRAILER.size - 16 * blocks
        marks = array("Q", piece[end : -_TRAILER.size].tobytes())
        start = end - sum(marks[1::2])
        yield longest, _Blocks(marks[::2], marks[1::2], piece[start:end])
        piece = piece[:start]


def _split(whole: _Blocks, subgame_size: int) -> Iterator[_Blocks]:
    first = offset = 0
    for _, members in groupby(start // subgame_size for start in whole.starts):
        blocks = slice(first, first + len(list(members)))
        end = offset + sum(whole.sizes[blocks])
        yield _Blocks(whole.starts[blocks], whole.sizes[blocks], whole.code[offset:end])
        first, offset = blocks.stop, end
