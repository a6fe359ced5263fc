"""The folder of uncompressed tables, from which an interrupted build resumes."""

from __future__ import annotations

import errno
import mmap
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crownhead.endgames.building.plan import Work
from crownhead.endgames.files import Tally, looks_built
from crownhead.endgames.material import MAX_PIECES, Material, endings_up_to
from crownhead.errors import DataFileError, NewerFileError
from crownhead.files.header import FileFormat, checksum_of
from crownhead.files.locking import locked

# Written once a table is solved: its checksum, then the tallies. The table itself is never forced
# to the disk, since most are deleted within seconds; after a power cut the checksum fails.
_RECEIPT = FileFormat("endgame receipt", b"CROWNRAW", 1)
_ZEROS = 1 << 20

Tables = dict[Material, memoryview]


class Workshop:
    def __init__(self, databases: Path) -> None:
        self._databases = databases
        self._folder = databases / "unfinished"

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keep other builds out. The system lifts the lock however the process ends."""
        self._databases.mkdir(parents=True, exist_ok=True)
        busy = f"another build is running in {self._databases}"
        with locked(self._databases / "build.lock", busy):
            for leftover in filter(looks_built, self._databases.glob("?m?k-?m?k.???*.partial")):
                leftover.unlink()
            self._folder.mkdir(exist_ok=True)
            yield

    def is_solved(self, work: Work) -> bool:
        try:
            with self._path(work).open("rb") as file:
                return self._receipt(work)[0] == checksum_of(file)
        except NewerFileError:
            raise
        except (OSError, DataFileError):
            return False

    def create(self, work: Work) -> Tables:
        """Claim the disk space first: a full disk is an error here, and a crash once mapped."""
        try:
            with self._path(work).open("w+b", buffering=0) as file:
                _allocate(file, work.size)
                return split_tables(work, mmap.mmap(file.fileno(), work.size))
        except OSError as error:
            self.discard(work)
            error.filename = str(self._path(work))
            raise

    def open(self, work: Work) -> Tables:
        with self._path(work).open("rb") as file:
            return split_tables(work, mmap.mmap(file.fileno(), work.size, access=mmap.ACCESS_READ))

    def finish(self, work: Work, tallies: list[Tally]) -> None:
        with self._path(work).open("rb") as file:
            numbers = [checksum_of(file), *(number for tally in tallies for number in tally)]
        _RECEIPT.write(self._receipt_path(work), struct.pack(f"<{len(numbers)}Q", *numbers))

    def tallies(self, work: Work) -> list[Tally]:
        numbers, step = self._receipt(work)[1:], len(Tally._fields)
        return [Tally(*numbers[start : start + step]) for start in range(0, len(numbers), step)]

    def discard(self, work: Work) -> None:
        self._receipt_path(work).unlink(missing_ok=True)
        self._path(work).unlink(missing_ok=True)

    def clear(self, endings: list[Material]) -> None:
        """Where a larger build has been begun, what it will read of these stays for it."""
        others = set(endings_up_to(MAX_PIECES)).difference(endings)
        # A table is read only in solving others of its own kind.
        for distances in (True, False):
            if not any(self._path(Work(other, distances)).exists() for other in others):
                for ending in endings:
                    self.discard(Work(ending, distances))
        with suppress(OSError):
            self._folder.rmdir()

    def _path(self, work: Work) -> Path:
        return self._folder / f"{work.ending}.{'bytes' if work.distances else 'bits'}"

    def _receipt_path(self, work: Work) -> Path:
        return Path(f"{self._path(work)}.receipt")

    def _receipt(self, work: Work) -> list[int]:
        return [n for (n,) in struct.iter_unpack("<Q", _RECEIPT.read(self._receipt_path(work)))]


def split_tables(work: Work, mapping: mmap.mmap) -> Tables:
    size = work.table_bytes
    return {
        material: memoryview(mapping)[index * size : (index + 1) * size]
        for index, material in enumerate(work.ending.slices)
    }


def _allocate(file: BinaryIO, size: int) -> None:
    if sys.platform == "linux":
        try:
            return os.posix_fallocate(file.fileno(), 0, size)
        except OSError as error:
            if error.errno not in (errno.EOPNOTSUPP, errno.EINVAL):
                raise
    while size:
        size -= file.write(bytes(min(size, _ZEROS)))
    return None
