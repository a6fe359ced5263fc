"""The lines of the journals that jobs resume from: a hexadecimal CRC-32, a space, and JSON."""

import json
import os
import zlib
from typing import Any, BinaryIO

from crownhead.files.writing import naming


def checked_line(entry: object) -> bytes:
    text = json.dumps(entry, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def read_checked_line(line: bytes) -> Any:
    """None if it is damaged."""
    checksum, _, text = line.rstrip().partition(b" ")
    return json.loads(text) if text and checksum == b"%08x" % zlib.crc32(text) else None


def append(file: BinaryIO, data: bytes) -> None:
    """Past the file's buffer, where what a full disk refused would fail again at closing."""
    with naming(file.name):
        while data:
            data = data[os.write(file.fileno(), data) :]
