"""The one way to write a file, so that none is ever half there."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from crownhead.errors import CrownheadError
from crownhead.files.locking import lock_file

#: Ends the name of a file while it is being written.
PARTIAL = ".partial"
#: The errors of a write that finds no room.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """A failed write does not say which file it was."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, f"{path}{PARTIAL}"):
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the name `path` only once it is whole and on the disk.

    Raises CrownheadError if another process is writing it.
    """
    # The name is fixed, so that the next run tidies up after one that was killed.
    partial = Path(f"{path}{PARTIAL}")
    with naming(path), partial.open("ab") as file:
        if not (lock_file(file.fileno()) and _is_still_named(file, partial)):
            raise CrownheadError(f"another command is writing {path}")
        try:
            file.truncate(0)
            file.seek(0)
            yield file
            file.flush()
            os.fsync(file.fileno())
            _release_name(file)
            partial.replace(path)
        except BaseException:
            with suppress(OSError):
                _release_name(file)
            partial.unlink(missing_ok=True)
            raise


def _is_still_named(file: BinaryIO, path: Path) -> bool:
    """Whoever had the lock before may have renamed the file since it was opened."""
    return path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())


def _release_name(file: BinaryIO) -> None:
    # Windows will not rename or remove an open file. Elsewhere the lock is kept meanwhile.
    if sys.platform == "win32":
        file.close()
