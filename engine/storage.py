"""Where the user's files live, and writing files so that none is ever half there."""

import os
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from crownhead.errors import DataFileError

#: The data that ships in the package.
SHIPPED_DATA = Path(__file__).parent / "data"

# Magic word, version, CRC-32 of the payload, length of the payload.
_HEADER = struct.Struct("<8sIIQ")


def data_folder() -> Path:
    """The folder for what the user builds: CROWNHEAD_DATA, or the system's usual place."""
    # Not by platformdirs, since the protocol starts without any third-party import.
    if folder := os.environ.get("CROWNHEAD_DATA"):
        return Path(folder)
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 - Path.home() raises where there is none
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData/Local") / "crownhead"
    if sys.platform == "darwin":
        return home / "Library/Application Support/crownhead"
    return Path(os.environ.get("XDG_DATA_HOME") or home / ".local/share") / "crownhead"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A new file that takes the name `path` only once it is whole and on the disk."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


class FileFormat(NamedTuple):
    """A kind of binary file that is read whole: a checked header, then a payload."""

    description: str
    magic: bytes
    version: int

    def pack(self, payload: bytes) -> bytes:
        return _HEADER.pack(self.magic, self.version, zlib.crc32(payload), len(payload)) + payload

    def write(self, path: Path, payload: bytes) -> None:
        with replacing(path) as file:
            file.write(self.pack(payload))

    def read(self, path: Path) -> bytes:
        """The payload. Raises DataFileError, naming the file, if it is not whole and ours."""
        return self.read_with_version(path)[1]

    def read_with_version(self, path: Path) -> tuple[int, bytes]:
        try:
            with path.open("rb") as file:
                header = file.read(_HEADER.size)
                if len(header) < _HEADER.size or header[:8] != self.magic.ljust(8, b"\0"):
                    raise DataFileError(f"{path} is not a Crownhead {self.description} file")
                _, version, checksum, length = _HEADER.unpack(header)
                payload = file.read()
        except OSError as error:
            raise DataFileError(f"{path} cannot be read: {error.strerror}") from None
        if version > self.version:
            raise DataFileError(f"{path} has format {version}, from a newer Crownhead")
        if version < 1 or len(payload) != length or zlib.crc32(payload) != checksum:
            raise DataFileError(f"{path} is damaged: its length or checksum is wrong")
        return version, payload
