"""The databases on disk: for each ending a file of results, and others of its plies.

The payload of the usual header is a directory: the game, the material, the count of the sections,
the size of each, and a summary. The sections follow, each at a multiple of 64 bytes, so that they
are used where they are mapped. Last comes a checksum for each block of all that: see guard.pxd.
"""

from __future__ import annotations

import os
import struct
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple

from crownhead.endgames.material import Material
from crownhead.errors import DataFileError
from crownhead.ext.checkers.endgames.storage import Guarded, Mapping, checksum_blocks
from crownhead.files.folders import SHIPPED_DATA, data_folder
from crownhead.files.header import HEADER_BYTES, FileFormat, reading
from crownhead.files.writing import replacing
from crownhead.games.checkers import CHECKERS

SHIPPED_FOLDER = SHIPPED_DATA / "endgames"
#: Names the files that were built in a folder, so that a lost one is noticed.
CONTENTS = "crownhead-contents.txt"

RESULTS = ".wdl"
PROGRESS = ".mtc"
DISTANCES = ".dtm"
FORMATS = {
    RESULTS: FileFormat("endgame results", b"CROWNWDL", 2),
    PROGRESS: FileFormat("endgame progress", b"CROWNMTC", 2, oldest=2),
    DISTANCES: FileFormat("endgame distances", b"CROWNDTM", 2),
}

#: Results have a section for each slice. Its summary is the wins, draws and losses, the shifts of
#: its parts and their count, and then each part, as in probe.pxd.
RESULTS_SUMMARY = struct.Struct("<3Q2BI")
PART = struct.Struct("<9Q4IQ")
#: In place of the offset of a part's order.
NO_ORDER = 1
#: Plies to progress have the sections of mtc_code.pxd for each slice. Its summary is the most plies
#: of a loss, and the own pieces, other pieces and kings of a position that has them; and then the
#: most plies for each square of the loser's rearmost man, and for none.
PROGRESS_SUMMARY = struct.Struct("<4Q29H")
#: Distances have the offsets and the code of tiles.pxd. The summary is the longest win and loss of
#: each slice, the longest stretch of a shortest win or 0, and then the weights, packed by zlib.
DISTANCES_SUMMARY = struct.Struct("<5H")

ALIGNMENT = 64
_GAME = CHECKERS.name.encode()
_DIRECTORY = struct.Struct("<16s4BI")
_BLOCK_BYTES = 1 << 12
_CHUNK_BYTES = 1 << 22

#: A section on its way to a file, in pieces.
Section = Sequence[bytes | memoryview]


class Tally(NamedTuple):
    """The positions of a slice by result. The longest are in plies, and 0 without distances."""

    wins: int
    draws: int
    losses: int
    longest_win: int = 0
    longest_loss: int = 0

    @classmethod
    def total(cls, tallies: Iterable[Tally]) -> Tally:
        wins, draws, losses, longest_wins, longest_losses = zip(*tallies, strict=True)
        return cls(sum(wins), sum(draws), sum(losses), max(longest_wins), max(longest_losses))


class Database(NamedTuple):
    """A mapped file. Of its `data` only the summary has been checked, unless by the `guard`."""

    summary: bytes
    #: Where each section is.
    spans: list[slice]
    data: memoryview
    guard: Guarded

    @property
    def sections(self) -> list[memoryview]:
        return [self.data[span] for span in self.spans]


def user_folder() -> Path:
    return data_folder() / "endgames"


def kinds_of(ending: Material) -> list[str]:
    """The files that an ending can have."""
    return [RESULTS] + [PROGRESS] * ending.has_progress + [DISTANCES] * ending.has_distances


def names_in(folder: Path) -> set[str]:
    """The files that a folder has or should have. Raises OSError."""
    return set(os.listdir(folder)) | built_in(folder)  # noqa: PTH208 - ten times as fast


def built_in(folder: Path) -> set[str]:
    try:
        lines = (folder / CONTENTS).read_text("utf-8-sig", "replace").splitlines()
    except FileNotFoundError:
        return set()
    return {line.strip() for line in lines}


def record_built(folder: Path, names: Iterable[str]) -> None:
    listed = built_in(folder)
    if not listed.issuperset(names := list(names)):
        with replacing(folder / CONTENTS) as file:
            file.write("".join(f"{name}\n" for name in sorted(listed.union(names))).encode())


def looks_built(path: Path) -> bool:
    """Whether a file starts as a database does, however little of it is left."""
    with path.open("rb") as file:
        start = file.read(8)
    return any(kind.magic.startswith(start) for kind in FORMATS.values())


def aligned(offset: int) -> int:
    return offset + -offset % ALIGNMENT


def spans_of(start: int, sizes: Sequence[int]) -> list[slice]:
    """Of sections with those sizes, the first of them at `start` or just after."""
    starts = accumulate(map(aligned, sizes), initial=aligned(start))
    return [slice(first, first + size) for first, size in zip(starts, sizes, strict=False)]


def write_database(
    path: Path, ending: Material, summary: bytes, sections: Sequence[Section]
) -> None:
    directory = _DIRECTORY.pack(_GAME, *ending, len(sections))
    directory += struct.pack(f"<{len(sections)}Q", *(sum(map(len, s)) for s in sections))
    checksums = bytearray()
    with replacing(path) as file:
        for chunk in _chunks([[FORMATS[path.suffix].pack(directory + summary)], *sections]):
            checksums += checksum_blocks(chunk, len(checksums) // 4)
            file.write(chunk)
        file.write(checksums)


def open_database(path: Path, ending: Material, alarm: bytearray) -> Database:
    """A block that is found damaged later sets `alarm`. Raises DataFileError, naming the file."""
    kind = FORMATS[path.suffix]
    with reading(path) as file:
        if kind.version_of(file, path) < kind.version:
            from crownhead.endgames.first_format import open_first_format

            return open_first_format(path, ending, alarm)
        directory, data = kind.read_start(file, path), map_file(file, is_scattered=True)
    try:
        game, *material, count = _DIRECTORY.unpack_from(directory)
        sizes = struct.unpack_from(f"<{count}Q", directory, _DIRECTORY.size)
    except struct.error:
        raise damaged(path, "its directory is cut short") from None
    if game.rstrip(b"\0") != _GAME:
        raise DataFileError(f"{path} is for another game")
    check_name(path, ending, Material(*material))
    guarded = aligned(HEADER_BYTES + len(directory)) + sum(map(aligned, sizes))
    if missing := guarded + 4 * -(-guarded // _BLOCK_BYTES) - len(data):
        raise DataFileError(f"{path} is truncated") if missing > 0 else damaged(path)
    return Database(
        directory[_DIRECTORY.size + 8 * count :],
        spans_of(HEADER_BYTES + len(directory), sizes),
        data[:guarded],
        Guarded(data[:guarded], data[guarded:], alarm),
    )


def bring_up_to_date(path: Path, ending: Material) -> None:
    """Write a sound file of an earlier version again, with its contents unchanged."""
    with reading(path) as file:
        version = FORMATS[path.suffix].version_of(file, path)
    if version < FORMATS[path.suffix].version:
        database = open_database(path, ending, bytearray(1))
        summary, sections = database.summary, [[bytes(section)] for section in database.sections]
        # Windows will not replace a file that is mapped.
        del database
        write_database(path, ending, summary, sections)


def check_blocks(path: Path, database: Database) -> None:
    """All of them, now. Raises DataFileError."""
    if not database.guard.check(0, len(database.data)):
        raise damaged(path)


def check_name(path: Path, ending: Material, held: Material) -> None:
    if held != ending:
        raise DataFileError(f"{path} has the wrong name: it holds {held}")


def damaged(path: Path, cause: object = "its length or checksum is wrong") -> DataFileError:
    return DataFileError(f"{path} is damaged: {cause}")


def map_file(file: BinaryIO, *, is_scattered: bool = False) -> memoryview:
    """It stays mapped once the file is closed."""
    size = file.seek(0, os.SEEK_END)
    handle = file.fileno()
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.get_osfhandle(handle)
    return memoryview(Mapping(handle, size, is_scattered))


def _chunks(sections: Iterable[Section]) -> Iterator[bytearray]:
    """The sections, aligned, in whole blocks but for the end."""
    chunk = bytearray()
    for section in sections:
        for piece in section:
            for start in range(0, len(piece), _CHUNK_BYTES):
                chunk += memoryview(piece)[start : start + _CHUNK_BYTES]
                if len(chunk) >= _CHUNK_BYTES:
                    yield chunk[:_CHUNK_BYTES]
                    del chunk[:_CHUNK_BYTES]
        chunk += bytes(-len(chunk) % ALIGNMENT)
    yield chunk
