"""Text files as people save them: any common encoding, and any line end."""

import io
import os
import sys
from pathlib import Path
from typing import IO, Any, TypeAlias

from crownhead.errors import CrownheadError

#: A path, `-` for standard input, or an open file.
Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_BYTES = 256 << 20

# Those that the manual lists. Latin-1 takes the five bytes that Windows-1252 leaves undefined.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "latin_1"]
# Moves are mostly digits and punctuation, which the library's usual threshold rejects as noise.
_NOISE_THRESHOLD = 10
_DOCUMENTS = {
    b"\x1f\x8b": "is compressed; unpack it first",
    b"PK\x03\x04": "is a zip archive or an office document; save it as plain text",
    b"{\\rt": "is rich text; save it as plain text",
    b"%PDF": "is a PDF document; save it as plain text",
}
# Byte-order marks also stand inside files that were joined; DOS ended a file with Ctrl-Z; a text
# that went to Windows twice has two carriage returns; word processors have a line end of their own.
_DEBRIS = {"\ufeff": "", "\u200b": "", "\x1a": "", "\r\r\n": "\n", "\u2028": "\n", "\u2029": "\n"}


class TextError(CrownheadError):
    """A file is not text, or is too large."""


def source_name(source: Source) -> str:
    """What to call a source in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the input"))


def read_text(source: Source) -> str:
    """The whole text, every line end a line feed. Raises OSError or TextError."""
    name = source_name(source)
    text = _read(source, name)
    if isinstance(text, bytes):
        text = _decode(text, name)
    for debris, plain in _DEBRIS.items():
        text = text.replace(debris, plain)
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def read_lines(source: Source) -> list[str]:
    """The lines of a text, without their ends. Raises OSError or TextError."""
    return read_text(source).splitlines()


def _decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    for signature, reason in _DOCUMENTS.items():
        if data.startswith(signature):
            raise TextError(f"{name} {reason}")
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_NOISE_THRESHOLD, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise TextError(f"{name} is not a text file")
    return str(match)


def _read(source: Source, name: str) -> bytes | str:
    if source == "-":
        if sys.stdin is None:
            raise TextError("standard input is closed")
        source = sys.stdin.buffer
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return _read(file, name)
    blocks: list[Any] = []
    size = 0
    while block := source.read(1 << 20):
        blocks.append(block)
        if (size := size + len(block)) > MAX_BYTES:
            raise TextError(f"{name} is larger than {MAX_BYTES >> 20} MiB; split it")
    return "".join(blocks) if isinstance(block, str) else b"".join(blocks)
