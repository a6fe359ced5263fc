"""The header that every binary file of ours starts with."""

import io
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from crownhead.errors import DataFileError, NewerFileError, quote
from crownhead.files.writing import replacing

# Magic word, version, CRC-32 of the payload, length of the payload.
_HEADER = struct.Struct("<8sIIQ")
HEADER_BYTES = _HEADER.size
_CHECKSUM_CHUNK = 1 << 18


def checksum_of(file: BinaryIO) -> int:
    """Of the rest of a file. It is read in pieces, so that a large one stays out of our memory."""
    checksum = 0
    while chunk := file.read(_CHECKSUM_CHUNK):
        checksum = zlib.crc32(chunk, checksum)
    return checksum


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    """An open file that can seek. Raises DataFileError, which names it, for any OSError."""
    if "\0" in str(path):
        raise DataFileError(f"{quote(str(path))} is not a file's name")
    try:
        with path.open("rb") as opened:
            yield opened if opened.seekable() else io.BytesIO(opened.read())
    except FileNotFoundError:
        raise DataFileError(f"{path} is missing") from None
    except OSError as error:
        raise DataFileError(f"{path} cannot be read: {error.strerror}") from None


class FileFormat(NamedTuple):
    """A kind of binary file: a checked header, then a payload."""

    description: str
    magic: bytes
    version: int
    #: The first version that a release wrote.
    oldest: int = 1

    def pack(self, payload: bytes) -> bytes:
        return self._header(payload) + payload

    def write(self, path: Path, *parts: bytes | memoryview, overwrite: bool = True) -> None:
        """The payload is the parts in a row."""
        with replacing(path, overwrite=overwrite) as file:
            file.writelines((self._header(*parts), *parts))

    def _header(self, *parts: bytes | memoryview) -> bytes:
        checksum = 0
        for part in parts:
            checksum = zlib.crc32(part, checksum)
        return _HEADER.pack(self.magic, self.version, checksum, sum(map(len, parts)))

    def read(self, path: Path) -> bytes:
        """The payload. Raises DataFileError, naming the file, if it is not whole and ours."""
        with self.open(path) as file:
            return file.read()

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """The file at its payload, once all is checked. Raises DataFileError."""
        with reading(path) as file:
            _, checksum, length = self._read_header(file, path)
            if checksum_of(file) != checksum or file.tell() != HEADER_BYTES + length:
                raise _damaged(path)
            file.seek(HEADER_BYTES)
            yield file

    def version_of(self, file: BinaryIO, path: Path) -> int:
        """One that can be read. Raises DataFileError."""
        return self._read_header(file, path)[0]

    def read_start(self, file: BinaryIO, path: Path) -> bytes:
        """The payload of a file that goes on after it, with checksums of its own."""
        _, checksum, length = self._read_header(file, path)
        if zlib.crc32(payload := file.read(length)) != checksum:
            raise _damaged(path)
        return payload

    def _read_header(self, file: BinaryIO, path: Path) -> tuple[int, int, int]:
        """The version, checksum and length. The file is left at the payload."""
        size = file.seek(0, os.SEEK_END) - HEADER_BYTES
        file.seek(0)
        header = file.read(HEADER_BYTES)
        if not self.magic.ljust(8, b"\0").startswith(header[:8]):
            raise DataFileError(f"{path} is not a Crownhead {self.description} file")
        _, version, checksum, length = _HEADER.unpack(header.ljust(HEADER_BYTES, b"\0"))
        if version > self.version:
            raise NewerFileError(f"{path} has format {version}, from a newer Crownhead")
        if 0 < version < self.oldest:
            raise DataFileError(f"{path} has format {version}, which no release of Crownhead wrote")
        if size < length:
            raise DataFileError(f"{path} is truncated")
        if version < 1:
            raise _damaged(path)
        return version, checksum, length


def _damaged(path: Path) -> DataFileError:
    return DataFileError(f"{path} is damaged: its length or checksum is wrong")
