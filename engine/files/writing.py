"""The one way to write a file, so that none is ever half there, and none is lost."""

import errno
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from crownhead.errors import CrownheadError
from crownhead.files.locking import free_name, locked, remove

#: In the names of our temporary files, so that none is the name of a user's file.
OURS = ".crownhead."
#: Ends the name of a file while it is being written.
PARTIAL = f"{OURS}partial"
#: The errors of a write that finds no room.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
MAX_NAME_BYTES = 255


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """A failed write does not say which file it was, or names one that the user never sees."""
    try:
        yield
    except OSError as error:
        if error.filename is None or OURS in str(error.filename):
            error.filename = str(path)
        raise


def beside(path: Path, suffix: str) -> Path:
    """The name of a file that serves the one at `path`."""
    name = os.fsencode(path.name)
    fits = len(name) + len(suffix) <= MAX_NAME_BYTES
    return path.parent / f"{path.name if fits else zlib.crc32(name)}{suffix}"


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Raise CrownheadError unless a file may be put at `path`."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise CrownheadError(f"{path}: there is no folder {path.parent}") from None
        return
    if not stat.S_ISREG(mode):
        kind = "a folder" if stat.S_ISDIR(mode) else "not a plain file"
        raise CrownheadError(f"{path} is {kind}; name a file")
    if not (mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise CrownheadError(f"{path} is read-only, so it is not replaced")
    if not overwrite:
        raise CrownheadError(f"{path} exists; choose another file, or add --overwrite")


@contextmanager
def guarded_like(model: Path | None, path: Path, busy: str) -> Iterator[BinaryIO]:
    """`locked`, and at no moment open to more people than the file at `model`, if there is one."""
    with locked(path, busy, 0o600 if model and model.is_file() else 0o666) as file:
        # What has content is a user's file, or got its rights when it was made.
        if model and not file.tell():
            _copy_rights(model, path)
        yield file


@contextmanager
def replacing(path: Path, *, overwrite: bool = True) -> Iterator[BinaryIO]:
    """A new file that takes the name `path` only once it is whole and on the disk.

    It gets the old file's mode and owner, and a link is followed. Raises CrownheadError if the
    old file is to be kept, or if another process is writing it.
    """
    check_writable(path, overwrite=overwrite)
    target = path.resolve()
    # The name is fixed, so that the next run tidies up after one that was killed.
    partial = beside(target, PARTIAL)
    with naming(path), guarded_like(target, partial, f"another command is writing {path}") as file:
        try:
            if file.tell():
                file.truncate(file.seek(0))
                _copy_rights(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
            _copy_rights(target, partial)
            free_name(file)
            place = claim(target, overwrite=overwrite)
            partial.replace(place)
        except BaseException:
            remove(file)
            raise
    if place != target:
        raise CrownheadError(f"{path} changed meanwhile and is kept; the new file is {place}")


def append(path: Path, data: bytes) -> None:
    """Extend a file that is the command's own work."""
    with naming(path), path.open("ab") as file:
        file.write(data)


def claim(path: Path, *, overwrite: bool) -> Path:
    """`path`, or a free name like it if a file that is to be kept has come there."""
    if overwrite:
        with suppress(CrownheadError):
            check_writable(path, overwrite=True)
            return path
    for number in count():
        place = path.with_stem(f"{path.stem}.{number}") if number else path
        with suppress(FileExistsError):
            place.touch(exist_ok=False)
            break
    return place


def _copy_rights(model: Path, path: Path) -> None:
    """As far as the system lets us: only root gives files away, and FAT has no modes."""
    if sys.platform != "win32" and model.is_file():
        import shutil

        old = model.stat()
        for owner in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, *owner)
        with suppress(OSError):
            # Unlike chmod, this takes the access control list along.
            shutil.copystat(model, path)
            os.utime(path)
            if path.stat().st_gid != old.st_gid:
                path.chmod(old.st_mode & ~stat.S_IRWXG)
