"""Text files as people save them: any common encoding and any line end, read as a stream."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO, Any, TypeAlias

from crownhead.errors import CrownheadError

#: A path, `-` for standard input, or an open file.
Source: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]

MAX_LINE_LENGTH = 1 << 20

_BLOCK_SIZE = 1 << 16
_SNIFFED_BYTES = 4
# UTF-32 comes first, as its little-endian mark begins like that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_NOT_TEXT = {
    b"\x1f\x8b": "is compressed; unpack it first",
    b"PK\x03\x04": "is a zip archive or an office document; save it as plain text",
    b"{\\rt": "is rich text; save it as plain text",
    b"%PDF": "is a PDF document; save it as plain text",
}
# Bytes that are not UTF-8 are decoded to lone surrogates, and from there as Windows-1252.
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_LINE_END = re.compile("\r\r?\n|[\r\x85\u2028\u2029]")
# Byte-order marks also stand inside files that were joined; DOS ended a file with Ctrl-Z.
_INVISIBLE = ("\ufeff", "\u200b", "\x1a")


class TextError(CrownheadError):
    """A file is not text, or has a line that is too long."""


def source_name(source: Source) -> str:
    """What to call a source in a message."""
    if isinstance(source, str | os.PathLike):
        return "standard input" if source == "-" else os.fspath(source)
    return str(getattr(source, "name", "the input"))


def read_blocks(source: Source) -> Iterator[str]:
    """The text in pieces of bounded size, every line end a line feed.

    UTF-8, UTF-16 and UTF-32 are recognised, and any other byte is read as Windows-1252.
    Raises OSError or TextError.
    """
    held = ""
    for block in _decode(source):
        if "\0" in block:
            raise TextError(f"{source_name(source)} is not a text file")
        block = held + block
        # The line feed that belongs to a carriage return may be in the next block.
        end = max(len(block.rstrip("\r")), len(block) - 2)
        held = block[end:]
        yield _tidy(block[:end])
    yield _tidy(held)


def read_lines(source: Source) -> Iterator[str]:
    """The lines of a text, without their ends. Raises OSError or TextError."""
    return split_lines(read_blocks(source), source_name(source))


def split_lines(blocks: Iterator[str], name: str) -> Iterator[str]:
    """The lines in the pieces that `read_blocks` gave for the source called `name`."""
    unfinished = ""
    count = 0
    for block in blocks:
        lines = (unfinished + block).split("\n")
        if len(lines[0]) > MAX_LINE_LENGTH:
            raise TextError(
                f"{name}: line {count + 1} is longer than {MAX_LINE_LENGTH:,} characters"
            )
        unfinished = lines.pop()
        count += len(lines)
        yield from lines
    if unfinished:
        yield unfinished


def _tidy(text: str) -> str:
    for character in _INVISIBLE:
        text = text.replace(character, "")
    if text.isascii() and "\r" not in text:
        return text
    if _STRAY_BYTE.search(text):
        text = text.translate(_WINDOWS_1252)
    return _LINE_END.sub("\n", text)


def _decode(source: Source) -> Iterator[str]:
    blocks = _raw_blocks(source)
    head = next(blocks, b"")
    if isinstance(head, str):
        yield from chain([head], blocks)
        return
    while len(head) < _SNIFFED_BYTES and (more := next(blocks, b"")):
        head += more
    for signature, reason in _NOT_TEXT.items():
        if head.startswith(signature):
            raise TextError(f"{source_name(source)} {reason}")
    encoding = _sniff_encoding(head)
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    yield from map(decoder.decode, chain([head], blocks))
    yield decoder.decode(b"", final=True)


def _sniff_encoding(head: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero half of each Latin letter and digit.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 8 and 4 * min(even, odd) < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _raw_blocks(source: Source) -> Iterator[Any]:
    if source == "-":
        if sys.stdin is None:
            raise TextError("standard input is closed")
        yield from _raw_blocks(sys.stdin.buffer)
    elif isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            yield from _raw_blocks(file)
    else:
        # `read1` hands over what a pipe holds now, where `read` would wait for a whole block.
        read = getattr(source, "read1", source.read)
        while block := read(_BLOCK_SIZE):
            yield block
