"""The installed `crownhead` command, run for real."""

import queue
import shutil
import subprocess
import sys
import sysconfig
import threading

PATIENCE = 60
_SCRIPT = shutil.which("crownhead", path=sysconfig.get_path("scripts"))
COMMAND = [_SCRIPT] if _SCRIPT else [sys.executable, "-m", "crownhead"]


def run(*arguments, stdin=b"", **options):
    """Run to the end. The result's `stdout` and `stderr` are text."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=data,
        capture_output=True,
        timeout=2 * PATIENCE,
        **options,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def script(*lines, arguments=()):
    """The answers to these lines, piped in at once. The engine must end cleanly."""
    data = b"".join((line.encode() if isinstance(line, str) else line) + b"\n" for line in lines)
    done = run(*arguments, stdin=data)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def starting(prefix, lines):
    return [line for line in lines if line.startswith(prefix)]


class Conversation:
    """An engine process to talk to line by line."""

    def __init__(self, *arguments):
        self.process = subprocess.Popen(
            [*COMMAND, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put(line.decode().rstrip("\r\n"))

    def send(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    def until(self, prefix):
        """The next lines, up to and including one that starts with `prefix`."""
        lines = [self._lines.get(timeout=PATIENCE)]
        while not lines[-1].startswith(prefix):
            lines.append(self._lines.get(timeout=PATIENCE))
        return lines

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdin.close()
        self.process.stdout.close()
