"""Standard input and output as lines, whatever arrives and however the other end behaves."""

import codecs
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from crownhead.files.writing import NO_ROOM

STDIN, STDOUT, STDERR = 0, 1, 2
MAX_LINE_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 16
# Enough of an over-long line to tell which command it was.
_HEAD_BYTES = 256


class Line(NamedTuple):
    """A line without its end. Of one that is `too_long`, only the start is kept."""

    text: str
    too_long: bool = False


def _make_blocking(descriptor: int) -> None:
    # Under Wine the engine inherits a socket that is not.
    if os.name == "posix":
        with suppress(OSError):
            os.set_blocking(descriptor, True)


def _decode(raw: bytes) -> str:
    # Without its zero bytes UTF-16, which PowerShell pipes, reads as ASCII. Other bytes that are
    # not UTF-8 are kept as they are, since they may be part of a file's name.
    raw = raw.replace(b"\0", b"").lstrip()
    for mark in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raw = raw.removeprefix(mark)
    return raw.decode(errors="surrogateescape").strip()


def _read_chunks(descriptor: int) -> Iterator[bytes]:
    _make_blocking(descriptor)
    with suppress(OSError):
        while chunk := os.read(descriptor, _CHUNK_BYTES):
            yield chunk
    yield b"\n"


def read_lines(descriptor: int = STDIN) -> Iterator[Line]:
    """The lines that are not blank, each as soon as it is whole."""
    pending = b""
    too_long = False
    for chunk in _read_chunks(descriptor):
        for index, piece in enumerate(chunk.replace(b"\r", b"\n").split(b"\n")):
            if index:
                if (text := _decode(pending)) or too_long:
                    yield Line(text, too_long)
                pending, too_long = b"", False
            if not too_long:
                pending += piece
                if len(pending) > MAX_LINE_BYTES:
                    pending, too_long = pending.lstrip()[:_HEAD_BYTES], True


class Output:
    """Unbuffered lines from any thread. The process ends quietly once nobody reads them."""

    def __init__(self, descriptor: int = STDOUT) -> None:
        _make_blocking(descriptor)
        self._descriptor = descriptor
        self._lock = threading.Lock()

    def send(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace")
        with self._lock:
            try:
                while data:
                    data = data[os.write(self._descriptor, data) :]
            except OSError as error:
                is_full = error.errno in NO_ROOM
                if is_full:
                    with suppress(OSError):
                        os.write(STDERR, f"crownhead: error: {error.strerror}\n".encode())
                # The main thread is blocked on input, and there is nothing to save.
                os._exit(is_full)
