"""Keeping two processes from writing the same thing."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crownhead.errors import CrownheadError


class BusyError(CrownheadError):
    """Another process has the lock."""


@contextmanager
def locked(path: Path, busy: str, mode: int = 0o666) -> Iterator[BinaryIO]:
    """The file at `path`, to read and append to; or BusyError, with the message `busy`.

    It is made if need be, and removed at the end if it is empty, so a mere lock leaves nothing
    behind and spoils nothing. The system lifts the lock however the process ends.
    """

    def opener(name: str, flags: int) -> int:
        # The name is of our making, so a link there leads to a file that nobody gave us.
        return os.open(name, flags | getattr(os, "O_NOFOLLOW", 0), mode)

    with open(path, "a+b", opener=opener) as file:
        if not (_lock(file) and _is_still_named(file)):
            raise BusyError(busy)
        try:
            yield file
        finally:
            if not file.closed and not os.fstat(file.fileno()).st_size:
                remove(file)


def remove(file: BinaryIO) -> None:
    """Remove a file that is `locked`, if that can be done and no other has taken its name."""
    with suppress(OSError):
        if file.closed or _is_still_named(file):
            with suppress(OSError):
                free_name(file)
            Path(file.name).unlink()


def free_name(file: BinaryIO) -> None:
    """Windows will not rename or remove an open file. Elsewhere the lock is kept meanwhile."""
    if sys.platform == "win32":
        file.close()


def _lock(file: BinaryIO) -> bool:
    # Not FileLock: a journal is its own lock, and must be written through the locked handle.
    from filelock import lock_descriptor

    try:
        return lock_descriptor(file.fileno(), blocking=False)
    except OSError:
        # A file system without locks is no reason to refuse the work.
        return True


def _is_still_named(file: BinaryIO) -> bool:
    """Whoever had the lock before may have renamed or removed the file since it was opened."""
    path = Path(file.name)
    return path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())
