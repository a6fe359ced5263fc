"""What a subcommand writes: results, to a file that appears only when whole, and its warnings."""

import io
import os
import shlex
import stat
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from rich.progress import Progress
from rich.text import Text

from crownhead import CrownheadError
from crownhead.apps.jobs.console import progress_bar
from crownhead.endgames.catalogue import folders_for
from crownhead.endgames.files import CONTENTS, FORMATS
from crownhead.files.folders import SHIPPED_DATA, named_path
from crownhead.files.writing import check_writable, naming, replacing
from crownhead.options import parse_options


class Output:
    """Results as UTF-8 with plain line feeds, kept clear of a progress bar on the same terminal."""

    def __init__(self, stream: TextIO, progress: Progress) -> None:
        self.progress = progress
        #: To be cleared by a run that wrote only headings or errors: it then replaces no file.
        self.has_results = True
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
def open_output(path: Path | None, *, overwrite: bool) -> Iterator[Output]:
    """`open_text`, with a progress bar on standard error."""
    with open_text(path, overwrite=overwrite) as stream, progress_bar() as progress:
        output = Output(stream, progress)
        yield output
        if not output.has_results and path and is_plain_file(path) and path.exists():
            raise _nothing_for(path)


@contextmanager
def open_text(path: Path | None, *, overwrite: bool) -> Iterator[TextIO]:
    """`open_binary` for text. None is standard output too."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
        yield sys.stdout
        return
    with open_binary(path, overwrite=overwrite) as file:
        stream = io.TextIOWrapper(file, "utf-8", "replace", "")
        yield stream
        # Flushes it, and leaves the closing to whoever opened the file.
        stream.detach()


@contextmanager
def open_binary(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """A device, a pipe, `-`, or a file that appears only if all goes well and it is not empty."""
    if str(path) == "-":
        yield sys.stdout.buffer
    elif is_plain_file(path):
        with replacing(path, overwrite=overwrite) as file:
            yield file
            if not file.tell():
                raise _nothing_for(path)
    else:
        # Truncating /dev/stdout would empty a file that the shell has opened with >>.
        with naming(path), path.open("ab") as stream:
            yield stream


def _nothing_for(path: Path) -> CrownheadError:
    fate = "is left as it was" if path.exists() else "is not made"
    return CrownheadError(f"there is nothing to write, so {path} {fate}")


def is_plain_file(path: Path) -> bool:
    """Whether `path` is, or will be, an ordinary file: no device, pipe or open descriptor."""
    if str(path) == "-" or not path.is_file():
        return str(path) != "-" and not path.exists()
    folder = path.parent.resolve()
    if folder.name == "fd" and folder.parts[1] in ("dev", "proc"):
        return False
    return not path.is_symlink() or is_plain_file(folder / path.readlink())


def check_files(
    inputs: Iterable[str | Path],
    *outputs: Path | None,
    overwrite: bool = False,
    options: Iterable[Mapping[str, object]] = (),
) -> None:
    """Before any work: raise OSError for a missing input, CrownheadError for a file in danger.

    `options` are those of each engine that the run uses, whose files are inputs too.
    """
    sources: list[str | Path | int] = [0 if name == "-" else name for name in inputs]
    for name in sources:
        if name != 0 and stat.S_ISDIR(Path(str(name)).stat().st_mode):
            raise CrownheadError(f"{name} is a folder; name the files in it")
    sources += [path for given in options for path in engine_files(given)]
    read = set(map(_identity, [*sources, *SHIPPED_DATA.rglob("*")])) - {None}
    if _identity(1) in read:
        raise CrownheadError("standard output goes to a file that is also an input")
    written: set[object] = set()
    for path in filter(None, outputs):
        identity = _identity(1 if str(path) == "-" else path)
        if identity in read:
            raise CrownheadError(f"{path} is also an input; choose another output file")
        if is_plain_file(path) or path.is_dir():
            check_writable(path, overwrite=overwrite)
            if identity and identity == _identity(1):
                raise CrownheadError(f"standard output goes to {path} too; choose another file")
        place = identity or path.resolve()
        if place in written and not path.is_char_device():
            raise CrownheadError(f"two outputs would both go to {path}; choose another file")
        written.add(place)


def command_line(words: list[str]) -> str:
    """As it is typed on this system."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def engine_files(options: Mapping[str, object]) -> Iterator[Path]:
    """The user's files that an engine with these options reads."""
    values = parse_options(options)
    yield from (named_path(value) for name, value in values.items() if name.endswith("File"))
    if values.get("ProofPath"):
        from crownhead.proofs.shelf import proof_files

        yield from proof_files(values["ProofPath"])
    folder = folders_for(values.get("EgdbPath"))[0]
    with suppress(OSError):
        yield from (p for p in folder.iterdir() if p.suffix in FORMATS or p.name == CONTENTS)


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """The same for every name, link and descriptor of one plain file; None for all else."""
    try:
        found = os.stat(file)  # noqa: PTH116 - it takes a descriptor too
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) and found.st_ino else None


def printable(text: str) -> str:
    """Text from a file, without the characters that would steer a terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def tell(message: str) -> None:
    """One line on standard error, about something that does not end the run."""
    print(f"crownhead: {printable(message)}", file=sys.stderr)
