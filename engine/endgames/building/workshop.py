"""The folder of uncompressed tables, from which an interrupted build resumes."""

from __future__ import annotations

import errno
import mmap
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crownhead.endgames.building.plan import Work
from crownhead.endgames.files import CONTENTS, Tally
from crownhead.endgames.material import Material
from crownhead.errors import CrownheadError, DataFileError
from crownhead.files.header import FileFormat, checksum_of
from crownhead.files.locking import lock_file
from crownhead.files.writing import PARTIAL, naming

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
        with (self._databases / "build.lock").open("ab") as lock:
            if not lock_file(lock.fileno()):
                raise CrownheadError(f"another build is running in {self._databases}")
            # The folder may hold the user's own files too.
            for ours in ("?m?k-?m?k.???", CONTENTS):
                for leftover in self._databases.glob(f"{ours}*{PARTIAL}"):
                    leftover.unlink()
            self._folder.mkdir(exist_ok=True)
            yield

    def is_solved(self, work: Work) -> bool:
        try:
            with self._path(work).open("rb") as file:
                return self._receipt(work)[0] == checksum_of(file)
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
        receipt = _RECEIPT.pack(struct.pack(f"<{len(numbers)}Q", *numbers))
        with naming(self._receipt_path(work)):
            self._receipt_path(work).write_bytes(receipt)

    def tallies(self, work: Work) -> list[Tally]:
        numbers, step = self._receipt(work)[1:], len(Tally._fields)
        return [Tally(*numbers[start : start + step]) for start in range(0, len(numbers), step)]

    def discard(self, work: Work) -> None:
        self._receipt_path(work).unlink(missing_ok=True)
        self._path(work).unlink(missing_ok=True)

    def clear(self, endings: Iterable[Material]) -> None:
        """Where a larger build has been begun, what it will read of these stays for it."""
        names = {str(ending) for ending in endings}
        tables = list(self._folder.glob("?m?k-?m?k.*"))
        # A table is read only in solving others of its own kind.
        others = {path.suffix for path in tables if path.name.partition(".")[0] not in names}
        for path in tables:
            name, kind, *_ = path.name.split(".")
            if name in names and f".{kind}" not in others:
                path.unlink()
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
