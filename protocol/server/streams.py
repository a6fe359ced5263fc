"""Standard input and output as lines, whatever arrives and however the other end behaves."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

STDIN, STDOUT, STDERR = 0, 1, 2
MAX_LINE_BYTES = 1 << 20
# Enough of an over-long line to tell which command it was.
_HEAD_BYTES = 256
_CHUNK_BYTES = 1 << 16


class Line(NamedTuple):
    """A line without its end. Of one that is `too_long`, only the start is kept."""

    text: str
    too_long: bool = False


def _make_blocking(descriptor: int) -> None:
    # Under Wine the engine inherits a socket that is not.
    if os.name == "posix":
        with suppress(OSError):
            os.set_blocking(descriptor, True)


def _read_pieces(descriptor: int) -> Iterator[bytes]:
    """Input as it comes, cut after each line end. A text file would hold back a CR's line."""
    _make_blocking(descriptor)
    with suppress(OSError):
        while chunk := os.read(descriptor, _CHUNK_BYTES):
            yield from chunk.splitlines(keepends=True)
    yield b"\n"


def read_lines(
    descriptor: int = STDIN, *, cr_ends_line: Callable[[], bool] = lambda: True
) -> Iterator[Line]:
    """The lines that are not blank, each as soon as it is whole."""
    line = bytearray()
    for piece in _read_pieces(descriptor):
        if len(line) <= MAX_LINE_BYTES:
            line += piece.rstrip(b"\r\n")
        if piece.endswith(b"\n") or (piece.endswith(b"\r") and cr_ends_line()):
            too_long = len(line) > MAX_LINE_BYTES
            kept = line.lstrip()[:_HEAD_BYTES] if too_long else line
            # Bytes that are not UTF-8 are kept as they are, as they may be part of a file's name.
            if (text := kept.decode("utf-8-sig", "surrogateescape").strip()) or too_long:
                yield Line(text, too_long)
            line.clear()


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
                from crownhead.files.writing import NO_ROOM

                is_full = error.errno in NO_ROOM
                if is_full:
                    with suppress(OSError):
                        os.write(STDERR, f"crownhead: error: {error.strerror}\n".encode())
                # The main thread is blocked on input, and there is nothing to save.
                os._exit(is_full)
