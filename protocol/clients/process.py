"""A child process that is spoken to in lines, never blocks its caller, and never outlives it."""

import os
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

MAX_LINE_BYTES = 1 << 20
CHUNK_BYTES = 1 << 16
KEPT_ERROR_BYTES = 1000
QUEUED_CHUNKS = 64
# Waits are cut up: Ctrl-C cannot end one on Windows, and a crash may leave the pipe held open.
WAKE_SECONDS = 0.25


class LineTooLongError(Exception):
    """The child wrote more than MAX_LINE_BYTES without ending the line."""


class LineProcess:
    """Reading and writing raise TimeoutError at a deadline, and EOFError once the child has gone.

    Deadlines are on the clock of `time.perf_counter`. Starting raises OSError.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: str | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        pipe = subprocess.PIPE
        self._child = subprocess.Popen(
            command,
            bufsize=0,
            cwd=folder,
            env=environment,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            # A group of its own hides it from Ctrl-C and lets us end its children. A session of
            # its own would do that too, but on Linux would escape `nice`.
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._family: _Family | None = _Family(self._child.pid)
        self._pipes = (PolledPipes if hasattr(select, "poll") else ThreadedPipes)(self._child)
        self._lines: deque[bytes] = deque()
        self._partial = b""
        self.bytes_read = 0

    def write(self, text: str, deadline: float) -> None:
        self._pipes.write(text.encode(errors="surrogateescape"), deadline)

    def read_line(self, deadline: float) -> str:
        """Also raises LineTooLongError."""
        while not self._lines:
            # What has already come is read even when late: the delay may have been ours.
            patience = deadline - time.perf_counter()
            chunk = self._pipes.read(min(max(patience, 0), WAKE_SECONDS))
            if chunk == b"" or (chunk is None and self._child.poll() is not None):
                chunk = self._pipes.read(0)
                if not chunk:
                    raise EOFError
            if chunk:
                self.bytes_read += len(chunk)
                *lines, self._partial = (self._partial + chunk).split(b"\n")
                self._lines.extend(lines)
                if len(self._partial) > MAX_LINE_BYTES:
                    raise LineTooLongError
            elif patience <= 0:
                raise TimeoutError
        return self._lines.popleft().decode(errors="replace").strip()

    def error_output(self) -> str:
        """The end of what the child wrote to standard error."""
        return self._pipes.errors.decode(errors="replace")

    def exit_code(self, patience: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(patience)
        return self._child.returncode

    def close(self) -> None:
        """End the child and all that it started. It may be called more than once."""
        if self._family is not None:
            self._family.kill()
            self._family = None
            self._child.kill()
            self._child.wait()
            self._pipes.close()


def _streams(child: subprocess.Popen[bytes]) -> list[IO[bytes]]:
    return [stream for stream in (child.stdin, child.stdout, child.stderr) if stream]


class PolledPipes:
    """Pipes served by the calling thread, which keeps thread switches off the engine's clock.

    A line and its answer cost 10 microseconds of CPU this way, and 30 to 50 with threads.
    """

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        assert sys.platform != "win32"
        self.errors = b""
        self._streams = _streams(child)
        self._input, self._output, self._error = (stream.fileno() for stream in self._streams)
        os.set_blocking(self._input, False)
        self._readable = select.poll()
        self._readable.register(self._output, select.POLLIN)
        self._readable.register(self._error, select.POLLIN)

    def write(self, data: bytes, deadline: float) -> None:
        while data:
            try:
                data = data[os.write(self._input, data) :]
            except BrokenPipeError:
                raise EOFError from None
            except BlockingIOError:
                if time.perf_counter() > deadline:
                    raise TimeoutError from None
                time.sleep(0.001)

    def read(self, seconds: float) -> bytes | None:
        """Some output, nothing at its end, or None if there is none yet."""
        output = None
        for descriptor, _ in self._readable.poll(seconds * 1000):
            chunk = os.read(descriptor, CHUNK_BYTES)
            if descriptor == self._output:
                output = chunk
            elif chunk:
                self.errors = (self.errors + chunk)[-KEPT_ERROR_BYTES:]
            else:
                self._readable.unregister(descriptor)
        return output

    def close(self) -> None:
        for stream in self._streams:
            stream.close()


class ThreadedPipes:
    """The same for Windows, where a pipe cannot be polled: a thread blocks on each."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        self.errors = b""
        self._closed = False
        self._unsent: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._unread: queue.Queue[bytes] = queue.Queue(QUEUED_CHUNKS)
        self._ended = False
        pumps = (self._pump_input, self._pump_output, self._pump_errors)
        for pump, stream in zip(pumps, _streams(child), strict=True):
            threading.Thread(target=pump, args=(stream,), daemon=True).start()

    def write(self, data: bytes, deadline: float) -> None:
        self._unsent.put(data)

    def read(self, seconds: float) -> bytes | None:
        if self._ended:
            return b""
        try:
            chunk = self._unread.get(timeout=seconds)
        except queue.Empty:
            return None
        self._ended = not chunk
        return chunk

    def close(self) -> None:
        self._closed = True
        self._unsent.put(b"")
        while self.read(0):
            pass

    def _pump_input(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while data := self._unsent.get():
                while data:
                    data = data[stream.write(data) :]

    def _pump_output(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while not self._closed and (chunk := stream.read(CHUNK_BYTES)):
                self._unread.put(chunk)
        if not self._closed:
            self._unread.put(b"")

    def _pump_errors(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while chunk := stream.read(CHUNK_BYTES):
                self.errors = (self.errors + chunk)[-KEPT_ERROR_BYTES:]


if sys.platform == "win32":
    from crownhead.protocol.clients.windows_job import Job as _Family
else:

    class _Family:
        """A process group, with a watcher that kills it if we are killed ourselves."""

        def __init__(self, leader: int) -> None:
            self._leader = leader
            # Nothing is ever written, so `read` returns only when this process has gone.
            self._watcher = subprocess.Popen(
                ["/bin/sh", "-c", f"read line; kill -s KILL -- -{leader}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )

        def kill(self) -> None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._leader, signal.SIGKILL)
            self._watcher.kill()
            self._watcher.communicate()
