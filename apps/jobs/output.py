"""What a subcommand writes: results, to a file that appears only when whole, and its warnings."""

import io
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from rich.progress import Progress
from rich.text import Text

from crownhead import CrownheadError
from crownhead.apps.jobs.console import progress_bar
from crownhead.files.writing import naming, replacing


class Output:
    """Results as UTF-8 with plain line feeds, kept clear of a progress bar on the same terminal."""

    def __init__(self, stream: TextIO, progress: Progress) -> None:
        self.progress = progress
        self._stream = stream
        self._shares_terminal = stream.isatty() and not progress.disable

    def write(self, text: str | Text) -> None:
        """The styles of a Text show only on a terminal."""
        if self._shares_terminal:
            styled = Text(text) if isinstance(text, str) else text
            self.progress.console.print(styled, end="", soft_wrap=True)
        else:
            self._stream.write(str(text))

    def flush(self) -> None:
        self._stream.flush()


@contextmanager
def open_output(path: Path | None) -> Iterator[Output]:
    """The file at `path`, or standard output, with a progress bar on standard error."""
    with open_text(path) as stream, progress_bar() as progress:
        yield Output(stream, progress)


@contextmanager
def open_text(path: Path | None) -> Iterator[TextIO]:
    """An earlier file at `path` is replaced only if all goes well."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
        return
    with (
        naming(path),
        replacing(path.resolve()) if is_plain_file(path) else path.open("wb") as file,
    ):
        stream = io.TextIOWrapper(file, "utf-8", "replace", "")
        yield stream
        # Flushes it, and leaves the closing to whoever opened the file.
        stream.detach()


def is_plain_file(path: Path) -> bool:
    """Whether `path` is, or will be, an ordinary file: no device, pipe or open descriptor."""
    if str(path) == "-" or (path.is_symlink() and path.absolute().parts[1] in ("dev", "proc")):
        return False
    return path.is_file() or not path.exists()


def check_files(inputs: Iterable[str], *outputs: Path | None) -> None:
    """Before any work: raise OSError for a missing input, CrownheadError if two files clash."""
    paths = [path for path in outputs if path]
    if len({path.resolve() for path in paths}) < len(paths):
        raise CrownheadError(f"two outputs would both go to {paths[-1]}; choose another file")
    for name in inputs:
        if name == "-":
            continue
        if stat.S_ISDIR(Path(name).stat().st_mode):
            raise CrownheadError(f"{name} is a folder; name the files in it")
        for path in paths:
            if path.is_file() and path.samefile(name):
                raise CrownheadError(f"{path} is also an input; choose another output file")


def printable(text: str) -> str:
    """Text from a file, without the characters that would steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def tell(message: str) -> None:
    """One line on standard error, about something that does not end the run."""
    print(f"crownhead: {printable(message)}", file=sys.stderr)
