"""The databases on disk: a folder with a file of results, and one of distances, for each ending.

After the usual header a file holds its material, the count of its sections and the size of each.
The sections follow, each at a multiple of 64 bytes, so that they are used where they are mapped.
"""

from __future__ import annotations

import mmap
import os
import struct
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from crownhead.endgames.material import Material
from crownhead.errors import DataFileError
from crownhead.files.folders import SHIPPED_DATA, data_folder
from crownhead.files.header import HEADER_BYTES, FileFormat
from crownhead.files.writing import replacing

SHIPPED_FOLDER = SHIPPED_DATA / "endgames"
#: Names the files that were built in a folder, so that a lost one is noticed.
CONTENTS = "crownhead-contents.txt"

RESULTS = ".wdl"
DISTANCES = ".dtm"
FORMATS = {
    RESULTS: FileFormat("endgame results", b"CROWNWDL", 1),
    DISTANCES: FileFormat("endgame distances", b"CROWNDTM", 1),
}

#: A slice of results has a summary, then the order, guide, starts, lines and tokens of probe.pxd.
SLICE_SECTIONS = 6
#: A Tally, the inner group, and the guide's shift.
SUMMARY = struct.Struct("<3Q2H2B")
# Distances have the weights, packed by zlib, then the offsets and the code of tiles.pxd.
_DISTANCE_SECTIONS = 3

_DIRECTORY = struct.Struct("<4BI")
_ALIGNMENT = 64
# A mapping holds a file descriptor, and macOS allows 256. Most files are small enough to read.
_SMALLEST_MAPPED = 1 << 16


class Tally(NamedTuple):
    """The positions of a slice by result. The longest are in plies, and 0 without distances."""

    wins: int
    draws: int
    losses: int
    longest_win: int
    longest_loss: int

    @classmethod
    def total(cls, tallies: Iterable[Tally], distances: bool) -> Tally:
        wins, draws, losses, longest_wins, longest_losses = zip(*tallies, strict=True)
        longest = (max(longest_wins), max(longest_losses)) if distances else (0, 0)
        return cls(sum(wins), sum(draws), sum(losses), *longest)


def user_folder() -> Path:
    return data_folder() / "endgames"


@cache
def longest_stretches() -> dict[str, int]:
    """By ending, the most plies to progress that a shortest win needs, in it or after it."""
    lines = (SHIPPED_DATA / "stretches.txt").read_text("ascii").splitlines()
    return {ending: int(plies) for ending, plies in map(str.split, lines)}


def file_names(ending: Material) -> list[str]:
    """The files that an ending has once it is built."""
    kinds = (RESULTS, DISTANCES) if ending.has_distances else (RESULTS,)
    return [f"{ending}{kind}" for kind in kinds]


def names_in(folder: Path) -> set[str]:
    """The files that a folder has or should have. Raises OSError."""
    return {path.name for path in folder.iterdir()} | built_in(folder)


def built_in(folder: Path) -> set[str]:
    try:
        lines = (folder / CONTENTS).read_text("utf-8-sig", "replace").splitlines()
    except FileNotFoundError:
        return set()
    return {line.strip() for line in lines}


def record_built(folder: Path, endings: Iterable[Material]) -> None:
    names = built_in(folder).union(*map(file_names, endings))
    with replacing(folder / CONTENTS) as file:
        file.write("".join(f"{name}\n" for name in sorted(names)).encode())


def looks_built(path: Path) -> bool:
    """Whether a file starts as a database does, however little of it is left."""
    with path.open("rb") as file:
        start = file.read(8)
    return any(kind.magic.startswith(start) for kind in FORMATS.values())


def write_sections(path: Path, ending: Material, sections: Sequence[bytes]) -> None:
    payload = bytearray(_DIRECTORY.pack(*ending, len(sections)))
    payload += struct.pack(f"<{len(sections)}Q", *map(len, sections))
    for section in sections:
        payload += bytes(-(HEADER_BYTES + len(payload)) % _ALIGNMENT)
        payload += section
    FORMATS[path.suffix].write(path, bytes(payload))


def read_sections(path: Path, ending: Material) -> list[memoryview]:
    """Check a whole file, and map it. Raises DataFileError, which names the file."""
    data = _contents(path)
    try:
        *material, count = _DIRECTORY.unpack_from(data, HEADER_BYTES)
        end = HEADER_BYTES + _DIRECTORY.size
        sizes = struct.unpack_from(f"<{count}Q", data, end)
    except struct.error:
        raise damaged(path, "its directory is cut short") from None
    if Material(*material) != ending:
        raise DataFileError(f"{path} has the wrong name: it holds {Material(*material)}")
    sections = []
    end += 8 * count
    for size in sizes:
        start = end + -end % _ALIGNMENT
        end = start + size
        sections.append(data[start:end])
    expected = SLICE_SECTIONS * len(ending.slices) if path.suffix == RESULTS else _DISTANCE_SECTIONS
    if end != len(data) or count != expected:
        raise damaged(path, "its directory does not fit it")
    return sections


def damaged(path: Path, cause: object) -> DataFileError:
    return DataFileError(f"{path} is damaged: {cause}")


def _contents(path: Path) -> memoryview:
    with FORMATS[path.suffix].open(path) as file:
        if file.seek(0, os.SEEK_END) >= _SMALLEST_MAPPED:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        file.seek(0)
        return memoryview(file.read())
