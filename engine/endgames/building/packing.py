"""Chooses how to compress the results of a piece, and joins the pieces into a file."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from itertools import combinations
from math import isqrt, prod
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.endgames import files
from crownhead.endgames.building.parts import Piece, shifts_of
from crownhead.endgames.material import Material

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.packing.packer import Packer

# A packed piece starts with its wins, draws and losses. Then comes its PART, and its arrays.
_COUNTS = struct.Struct("<3Q")
_HEAD_BYTES = _COUNTS.size + files.PART.size
SHIPPED_PIECES = 6
_OTHER_KINGS = 2
_MAX_ORDERED_COLUMNS = 1 << 16
# An order takes two bytes for each column, and saves about a third of the runs.
_EXCEPTIONS_PER_COLUMN = 24
# One group is put in order whatever that costs, and then by looking so far ahead at least.
_MIN_WINDOW = 1000
_EXCEPTIONS_PER_SAMPLE_WINDOW = 2000
_MIN_SAMPLE_WINDOWS = 16


class Effort(NamedTuple):
    """What packing may spend."""

    #: Pairs of columns to compare, for each position that lacks the commonest result.
    pairs: int
    #: A longer row is a last resort: its tour is slow, and poor for looking so little ahead.
    max_columns: int
    #: Choices of those groups to try, if the rows are short, and if they are long.
    layouts: tuple[int, int]
    #: Of 64 rows each, in the sample that orders the columns.
    sample_words: int
    #: Samples of the runs from which the tokens are learned, and the most windows in each.
    rounds: int
    windows: int
    #: Tokens to weigh at each place.
    choices: int


# The shipped files are small, and everybody downloads them.
THOROUGH = Effort(40, 1 << 16, (4, 4), sample_words=96, rounds=6, windows=400, choices=3)
QUICK = Effort(16, 1 << 13, (2, 1), sample_words=64, rounds=3, windows=120, choices=2)


def pack_results(piece: Piece, blocks: memoryview, counts: Sequence[int]) -> bytes:
    """Spoils the `blocks`."""
    kernel = ext.load("checkers.endgames.packing.packer")
    packer: Packer = kernel.Packer(tuple(piece.material), *piece.placements, blocks)
    effort = THOROUGH if piece.material.pieces <= SHIPPED_PIECES else QUICK
    packed = (_pack(packer, inner, effort) for inner in _layouts(packer, effort) or [[]])
    return _COUNTS.pack(*counts) + min(packed, key=len)


def join_results(material: Material, pieces: Sequence[memoryview]) -> tuple[bytes, files.Section]:
    """The summary and the section of a slice."""
    counts = map(sum, zip(*(_COUNTS.unpack_from(piece) for piece in pieces), strict=True))
    summary, start = files.RESULTS_SUMMARY.pack(*counts, *shifts_of(material), len(pieces)), 0
    for piece in pieces:
        numbers = files.PART.unpack_from(piece, _COUNTS.size)
        offsets = (offset if offset == files.NO_ORDER else start + offset for offset in numbers[:5])
        summary += files.PART.pack(*offsets, *numbers[5:])
        start += len(piece) - _HEAD_BYTES
    return summary, [piece[_HEAD_BYTES:] for piece in pieces]


def _layouts(packer: Packer, effort: Effort) -> list[list[int]]:
    """Choices of the groups that vary along a row, the likeliest first.

    The more columns, the closer they are; but those of one group are closer than those of two, and
    the waiting side's pieces matter less than the mover's.
    """
    groups = [group for group, size in enumerate(packer.sizes) if size > 1]
    affordable = min(effort.max_columns, isqrt(2 * effort.pairs * packer.exceptions))
    ranked = []
    for inner in (list(some) for count in (1, 2, 3) for some in combinations(groups, count)):
        columns = _columns(packer, inner)
        most = affordable if len(inner) > 1 else _MAX_ORDERED_COLUMNS
        if columns <= min(most, packer.exceptions // _EXCEPTIONS_PER_COLUMN):
            merit = min(columns, affordable) * (2 if len(inner) == 1 else 1)
            ranked.append((columns <= effort.max_columns, merit, _OTHER_KINGS in inner, inner))
    layouts = [inner for *_, inner in sorted(ranked, reverse=True)]
    return layouts and layouts[: effort.layouts[_columns(packer, layouts[0]) > _MIN_WINDOW]]


def _columns(packer: Packer, inner: list[int]) -> int:
    return prod(packer.sizes[group] for group in inner)


def _pack(packer: Packer, inner: list[int], effort: Effort) -> bytes:
    if inner:
        window = max(2 * effort.pairs * packer.exceptions // _columns(packer, inner), _MIN_WINDOW)
        strides, column_strides, order = packer.find_ordered_runs(
            inner, effort.sample_words, window
        )
    else:
        strides, column_strides, order = packer.find_runs(), (0, 0, 0, 0), b""
    windows = _MIN_SAMPLE_WINDOWS + packer.exceptions // _EXCEPTIONS_PER_SAMPLE_WINDOW
    *arrays, guide_shift = packer.spell(min(windows, effort.windows), effort.rounds, effort.choices)
    arrays.append(order)
    offsets = [span.start for span in files.spans_of(0, [len(array) for array in arrays])]
    offsets[-1] = offsets[-1] if order else files.NO_ORDER
    part = files.PART.pack(*offsets, *strides, *column_strides, guide_shift)
    return part + b"".join(array.ljust(files.aligned(len(array)), b"\0") for array in arrays)
