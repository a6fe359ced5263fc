"""The databases on disk: a folder with a file of results, and one of distances, for each ending.

After the usual header a file holds its material, the count of its sections and the size of each.
The sections follow, each at a multiple of 64 bytes, so that they are used where they are mapped.
"""

from __future__ import annotations

import mmap
import os
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from crownhead.endgames.material import Material
from crownhead.errors import DataFileError
from crownhead.storage import SHIPPED_DATA, FileFormat, data_folder, replacing

SHIPPED_FOLDER = SHIPPED_DATA / "endgames"
#: Names the files that were built in a folder, so that a lost one is noticed.
CONTENTS = "crownhead-contents.txt"

RESULTS = ".wdl"
DISTANCES = ".dtm"
FORMATS = {
    RESULTS: FileFormat("endgame results", b"CROWNWDL", 1),
    DISTANCES: FileFormat("endgame distances", b"CROWNDTM", 1),
}

_HEADER = struct.Struct("<8sIIQ")  # as FileFormat writes it
_DIRECTORY = struct.Struct("<4BI")
_ALIGNMENT = 64
# A mapping holds a file descriptor, and macOS allows 256. Most files are small enough to read.
_SMALLEST_MAPPED = 1 << 16
_CHECKSUM_CHUNK = 1 << 18

_TALLY = struct.Struct("<3Q2H")
_LAYOUT = struct.Struct("<2B")


class Tally(NamedTuple):
    """The positions of a slice by result. The longest are in plies, and 0 without distances."""

    wins: int
    draws: int
    losses: int
    longest_win: int
    longest_loss: int


class ResultSections(NamedTuple):
    """One slice of a file of results. ext/checkers/endgames/probe.pxd explains the arrays."""

    summary: memoryview
    order: memoryview
    guide: memoryview
    starts: memoryview
    lines: memoryview
    tokens: memoryview

    @property
    def tally(self) -> Tally:
        return Tally(*_TALLY.unpack_from(self.summary))

    @property
    def layout(self) -> tuple[int, int]:
        """The inner group, and the guide's shift."""
        return _LAYOUT.unpack_from(self.summary, _TALLY.size)


def summarise(tally: Tally, inner: int, guide_shift: int) -> bytes:
    return _TALLY.pack(*tally) + _LAYOUT.pack(inner, guide_shift)


def user_folder() -> Path:
    return data_folder() / "endgames"


def file_names(ending: Material) -> list[str]:
    """The files that an ending has once it is built."""
    kinds = (RESULTS, DISTANCES) if ending.has_distances else (RESULTS,)
    return [f"{ending}{kind}" for kind in kinds]


def names_in(folder: Path) -> set[str]:
    """The files that a folder has or should have. Raises OSError."""
    names = {path.name for path in folder.iterdir()}
    if CONTENTS in names:
        names.update((folder / CONTENTS).read_text("utf-8-sig", "replace").split())
    return {name for name in names if name.endswith(tuple(FORMATS))}


def record_contents(folder: Path) -> None:
    names = names_in(folder)
    with replacing(folder / CONTENTS) as file:
        file.write("".join(f"{name}\n" for name in sorted(names)).encode())


def write_sections(path: Path, ending: Material, sections: Sequence[bytes]) -> None:
    payload = bytearray(_DIRECTORY.pack(*ending, len(sections)))
    payload += struct.pack(f"<{len(sections)}Q", *map(len, sections))
    for section in sections:
        payload += bytes(-(_HEADER.size + len(payload)) % _ALIGNMENT)
        payload += section
    FORMATS[path.suffix].write(path, bytes(payload))


def read_sections(path: Path, ending: Material) -> list[memoryview]:
    """Check a whole file, and map it. Raises DataFileError, which names the file."""
    try:
        with path.open("rb") as file:
            data = _checked_contents(file, path)
    except FileNotFoundError:
        raise DataFileError(f"{path} is missing") from None
    except OSError as error:
        raise DataFileError(f"{path} cannot be read: {error.strerror}") from None
    *material, count = _DIRECTORY.unpack_from(data, _HEADER.size)
    if Material(*material) != ending:
        raise DataFileError(f"{path} has the wrong name: it holds {Material(*material)}")
    sizes = struct.Struct(f"<{count}Q")
    offset = _HEADER.size + _DIRECTORY.size
    sections = []
    end = offset + sizes.size
    for size in sizes.unpack_from(data, offset):
        start = end + -end % _ALIGNMENT
        end = start + size
        sections.append(data[start:end])
    return sections


def read_results(path: Path, ending: Material) -> dict[Material, ResultSections]:
    sections = read_sections(path, ending)
    step = len(ResultSections._fields)
    return {
        material: ResultSections(*sections[index * step : (index + 1) * step])
        for index, material in enumerate(ending.slices)
    }


def checksum_of(file: BinaryIO) -> int:
    """Of the rest of a file. It is read, not mapped, so that it stays out of our memory."""
    checksum = 0
    while chunk := file.read(_CHECKSUM_CHUNK):
        checksum = zlib.crc32(chunk, checksum)
    return checksum


def _checked_contents(file: BinaryIO, path: Path) -> memoryview:
    kind = FORMATS[path.suffix]
    size = os.fstat(file.fileno()).st_size
    magic, version, checksum, length = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size))
    if size >= _HEADER.size and magic != kind.magic:
        raise DataFileError(f"{path} is not a Crownhead {kind.description} file")
    if size >= _HEADER.size and version > kind.version:
        raise DataFileError(f"{path} has format {version}, from a newer Crownhead")
    if size < _HEADER.size + max(length, _DIRECTORY.size):
        raise DataFileError(f"{path} is truncated")
    if version < 1 or size != _HEADER.size + length or checksum_of(file) != checksum:
        raise DataFileError(f"{path} is damaged: its checksum is wrong")
    if size >= _SMALLEST_MAPPED:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    file.seek(0)
    return memoryview(file.read())
