"""Opens results and distances of version 1 as if they were of today's.

Such a file has one checksum, so opening reads all of it. Its payload is the material, the count of
the sections and the size of each, and then the sections. A build writes it again as today's.
"""

from __future__ import annotations

import struct
from math import prod
from pathlib import Path

from crownhead.endgames import files
from crownhead.endgames.files import Database
from crownhead.endgames.material import Material
from crownhead.errors import DataFileError
from crownhead.ext.checkers.endgames.storage import Guarded
from crownhead.files.header import HEADER_BYTES

_DIRECTORY = struct.Struct("<4BI")
# A slice of results is one part: this summary, then its order, guide, starts, lines and tokens.
# The summary has a Tally, the one group that varies along a row, and the guide's shift.
_SUMMARY = struct.Struct("<3Q2H2B")
_SLICE_SECTIONS = 6
_TOKEN_BYTES = 256 * 8
_ONE_PART = 30, 30, 1


def open_first_format(path: Path, ending: Material, alarm: bytearray) -> Database:
    """Raises DataFileError."""
    data, spans = _read_spans(path, ending)
    if path.suffix == files.DISTANCES:
        summary = files.DISTANCES_SUMMARY.pack(*_longest_beside(path, ending), 0) + data[spans[0]]
        return Database(summary, spans[1:], data, Guarded(data, None, alarm))
    summary, sections = b"", []
    for index, material in enumerate(ending.slices):
        head, *arrays = spans[index * _SLICE_SECTIONS : (index + 1) * _SLICE_SECTIONS]
        summary += _summary(material, _unpack(path, data[head]), arrays)
        # Few tokens were stored as few, but a probe reads room for all.
        sections.append(slice(arrays[0].start, arrays[-1].start + _TOKEN_BYTES))
    if (size := max(section.stop for section in sections)) > len(data):
        data = memoryview(bytes(data).ljust(size, b"\0"))
    return Database(summary, sections, data, Guarded(data, None, alarm))


def _read_spans(path: Path, ending: Material) -> tuple[memoryview, list[slice]]:
    with files.FORMATS[path.suffix].open(path) as file:
        data = files.map_file(file, is_scattered=True)
    try:
        *material, count = _DIRECTORY.unpack_from(data, HEADER_BYTES)
        sizes = struct.unpack_from(f"<{count}Q", data, HEADER_BYTES + _DIRECTORY.size)
    except struct.error:
        raise files.damaged(path, "its directory is cut short") from None
    files.check_name(path, ending, Material(*material))
    spans = files.spans_of(HEADER_BYTES + _DIRECTORY.size + 8 * count, sizes)
    expected = _SLICE_SECTIONS * len(ending.slices) if path.suffix == files.RESULTS else 3
    if count != expected or spans[-1].stop != len(data):
        raise files.damaged(path, "its directory does not fit it")
    return data, spans


def _unpack(path: Path, summary: memoryview) -> tuple[int, ...]:
    if len(summary) != _SUMMARY.size or summary[-2] >= 4:
        raise files.damaged(path, "its summary does not fit its table")
    return _SUMMARY.unpack(summary)


def _summary(material: Material, numbers: tuple[int, ...], arrays: list[slice]) -> bytes:
    wins, draws, losses, _, _, inner, guide_shift = numbers
    order, guide, starts, lines, tokens = (array.start - arrays[0].start for array in arrays)
    sizes, has_order = material.group_sizes, arrays[0].stop > arrays[0].start
    strides = [
        sizes[inner] * prod(sizes[later] for later in range(group + 1, 4) if later != inner)
        for group in range(4)
    ]
    strides[inner] = int(not has_order)
    column_strides = [int(has_order and group == inner) for group in range(4)]
    offsets = lines, starts, guide, tokens, order if has_order else files.NO_ORDER
    return files.RESULTS_SUMMARY.pack(wins, draws, losses, *_ONE_PART) + files.PART.pack(
        *offsets, *strides, *column_strides, guide_shift
    )


def _longest_beside(distances: Path, ending: Material) -> list[int]:
    """The longest win and loss of each slice, which stood among the results; else zeros."""
    path, longest = distances.with_suffix(files.RESULTS), []
    try:
        with path.open("rb") as file:
            if files.FORMATS[files.RESULTS].version_of(file, path) == 1:
                data, spans = _read_spans(path, ending)
                longest = [n for s in spans[::_SLICE_SECTIONS] for n in _unpack(path, data[s])[3:5]]
    except (OSError, DataFileError):
        pass
    return [*longest, 0, 0, 0, 0][:4]
