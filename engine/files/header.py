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
        if "\0" in str(path):
            raise DataFileError(f"{quote(str(path))} is not a file's name")
        try:
            with path.open("rb") as opened:
                file = opened if opened.seekable() else io.BytesIO(opened.read())
                self._check(file, path)
                file.seek(HEADER_BYTES)
                yield file
        except FileNotFoundError:
            raise DataFileError(f"{path} is missing") from None
        except OSError as error:
            raise DataFileError(f"{path} cannot be read: {error.strerror}") from None

    def _check(self, file: BinaryIO, path: Path) -> None:
        header = file.read(HEADER_BYTES)
        if not self.magic.ljust(8, b"\0").startswith(header[:8]):
            raise DataFileError(f"{path} is not a Crownhead {self.description} file")
        size = file.seek(0, os.SEEK_END) - HEADER_BYTES
        file.seek(HEADER_BYTES)
        _, version, checksum, length = _HEADER.unpack(header.ljust(HEADER_BYTES, b"\0"))
        if version > self.version:
            raise NewerFileError(f"{path} has format {version}, from a newer Crownhead")
        if 0 < version < self.oldest:
            raise DataFileError(f"{path} has format {version}, which no release of Crownhead wrote")
        if size < length:
            raise DataFileError(f"{path} is truncated")
        if version < 1 or size != length or checksum_of(file) != checksum:
            raise DataFileError(f"{path} is damaged: its length or checksum is wrong")
