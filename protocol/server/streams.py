"""Standard input and output as lines, whatever arrives and however the other end behaves."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

STDIN, STDOUT, STDERR = 0, 1, 2
MAX_LINE_BYTES = 1 << 20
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


class _AnyLineEnd(io.FileIO):
    """Reads CR as LF. Universal newlines would hold a line back until the byte after its CR."""

    def readinto(self, buffer: Any, /) -> int:
        chunk = os.read(self.fileno(), len(buffer))
        buffer[: len(chunk)] = chunk.replace(b"\r", b"\n")
        return len(chunk)


def read_lines(descriptor: int = STDIN, *, cr_ends_line: bool = True) -> Iterator[Line]:
    """The lines that are not blank, each as soon as it is whole."""
    _make_blocking(descriptor)
    source = _AnyLineEnd if cr_ends_line else io.FileIO
    with suppress(OSError), io.BufferedReader(source(descriptor, closefd=False)) as file:
        while raw := file.readline(MAX_LINE_BYTES + 1):
            if too_long := len(raw.removesuffix(b"\n")) > MAX_LINE_BYTES:
                raw = raw.lstrip()[:_HEAD_BYTES]
                while (rest := file.readline(MAX_LINE_BYTES)) and not rest.endswith(b"\n"):
                    pass
            # Bytes that are not UTF-8 are kept as they are, as they may be part of a file's name.
            if (text := raw.decode("utf-8-sig", "surrogateescape").strip()) or too_long:
                yield Line(text, too_long)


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
