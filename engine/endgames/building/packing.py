"""Chooses how to compress a solved slice, and assembles the sections of its file."""

from __future__ import annotations

import zlib
from array import array
from bisect import bisect_right
from concurrent.futures import Executor
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.endgames.files import SUMMARY, Tally
from crownhead.endgames.material import Material

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.packer import DtmPacker, WdlPacker

_ENTRIES_PER_TASK = 1 << 23
_TILES_PER_TASK = 512
_LINES_PER_GUIDE = 8
# A limit of the format: the reader refuses a file with more.
_MAX_GUIDE_SHIFT = 30
_MAX_ORDERED_COLUMNS = 1 << 16
# An order of the columns takes two bytes for each, and saves about a quarter of the runs.
_RUNS_PER_ORDERED_COLUMN = 16
_SAMPLE_WINDOWS = 512
_SMALLEST_SAMPLE = 1 << 18
_LARGEST_SAMPLE = 1 << 24
_SAMPLE_TILES = 2000


class Layout(NamedTuple):
    """A way to pack a slice's results, and the runs that it is expected to give."""

    runs: int
    inner: int
    order: bytes
    packer: WdlPacker


def pack_results(
    material: Material, table: memoryview, distances: bool, tally: Tally, pool: Executor
) -> list[bytes]:
    """The sections of one slice: see `files.SLICE_SECTIONS`."""
    # Any other inner group would have each row gathered from all over the table.
    inners = [group for group, size in enumerate(material.group_sizes) if size > 1][-2:]
    layouts = pool.map(lambda inner: _try_layout(material, table, distances, inner), inners)
    _, inner, order, packer = min(layouts, key=lambda layout: layout.runs + len(layout.order))
    tokens = packer.learn_tokens(*_sample(packer))

    height = max(1, _ENTRIES_PER_TASK // packer.columns)
    lines, starts = [], array("Q")
    for part, part_starts in pool.map(
        lambda row: packer.pack(row, min(height, packer.rows - row)), range(0, packer.rows, height)
    ):
        lines.append(part)
        starts.extend(part_starts)

    shift = min((material.entries * _LINES_PER_GUIDE // len(starts)).bit_length(), _MAX_GUIDE_SHIFT)
    marks = range(0, material.entries + (1 << shift), 1 << shift)
    guide = array("I", (max(bisect_right(starts, entry) - 1, 0) for entry in marks))
    low_bits = array("I", (start & 0xFFFFFFFF for start in starts))
    summary = SUMMARY.pack(*tally, inner, shift)
    return [summary, order, guide.tobytes(), low_bits.tobytes(), b"".join(lines), tokens]


def pack_distances(ending: Material, table: memoryview, pool: Executor) -> list[bytes]:
    """The model's weights, the offset of each tile, and the tiles."""
    kernel = ext.load("checkers.endgames.packer")
    packer: DtmPacker = kernel.DtmPacker(tuple(ending), table)
    weights = packer.learn_model(_SAMPLE_TILES)
    batches = pool.map(
        lambda first: packer.pack(first, min(first + _TILES_PER_TASK, packer.tiles)),
        range(0, packer.tiles, _TILES_PER_TASK),
    )
    tiles = [tile for batch in batches for tile in batch]
    offsets = array("I", accumulate(map(len, tiles), initial=0))
    return [zlib.compress(weights, 9), offsets.tobytes(), b"".join(tiles)]


def _try_layout(material: Material, table: memoryview, distances: bool, inner: int) -> Layout:
    kernel = ext.load("checkers.endgames.packer")
    packer: WdlPacker = kernel.WdlPacker(tuple(material), table, distances, inner)
    runs, order = _expected_runs(packer), b""
    if packer.columns <= min(_MAX_ORDERED_COLUMNS, runs // _RUNS_PER_ORDERED_COLUMN):
        order = packer.rearrange()
        runs = _expected_runs(packer)
    return Layout(runs, inner, order, packer)


def _expected_runs(packer: WdlPacker) -> int:
    windows, height = _sample(packer, share=64)
    return packer.count_runs(windows, height) * packer.rows // (len(windows) * height)


def _sample(packer: WdlPacker, share: int = 12) -> tuple[list[int], int]:
    """About one row in `share`, as the first rows of scattered windows, and their height."""
    entries = min(max(packer.rows * packer.columns // share, _SMALLEST_SAMPLE), _LARGEST_SAMPLE)
    rows = min(max(entries // packer.columns, 1), packer.rows)
    if rows == packer.rows:
        return [0], rows
    count = min(rows, _SAMPLE_WINDOWS)
    return [index * packer.rows // count for index in range(count)], rows // count
