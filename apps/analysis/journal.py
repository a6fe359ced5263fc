"""The answers that a run has found so far, kept on disk so that it can be resumed.

A journal is text. Its first line holds the magic word, the version and a fingerprint of the
settings. Each later line is a question with its answer, as `journals` writes it. A line that was
cut short or damaged is passed over, and its position is analysed again.
"""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from crownhead import CrownheadError, __version__
from crownhead.analysis import Candidate
from crownhead.analysis.findings import Findings, Question
from crownhead.apps.analysis.worker import Settings
from crownhead.apps.jobs.journal import append, checked_line, read_checked_line
from crownhead.apps.jobs.output import is_plain_file, tell
from crownhead.files.folders import data_folder
from crownhead.files.locking import lock_file
from crownhead.score import Score

MAGIC = b"crownhead-analysis"
VERSION = 1
SUFFIX = ".resume"
# Journals in the data folder belong to no visible file, so nobody else would remove them.
KEPT_SECONDS = 30 * 24 * 3600


class Journal:
    """Looks up the answers of earlier runs, and notes those of this one."""

    def __init__(self, file: BinaryIO | None = None) -> None:
        self._file = file
        self._is_writable = True
        self._offsets: dict[Question, int] = {}
        if file:
            offset = file.tell()
            for line in file:
                if entry := read_checked_line(line):
                    self._offsets[Question(*entry[0])] = offset
                offset += len(line)
            # In case the last line was cut short.
            self._append(b"\n")

    def __len__(self) -> int:
        return len(self._offsets)

    def get(self, question: Question) -> Findings | None:
        if self._file is None or question not in self._offsets:
            return None
        self._file.seek(self._offsets[question])
        entry = read_checked_line(self._file.readline())
        return _findings(*entry[1]) if entry and Question(*entry[0]) == question else None

    def add(self, answers: Iterable[tuple[Question, Findings]]) -> None:
        self._append(b"".join(map(checked_line, answers)))

    def _append(self, data: bytes) -> None:
        # The output may be on another disk, which still has room.
        if self._file and self._is_writable:
            try:
                append(self._file, data)
            except OSError as error:
                self._is_writable = False
                tell(f"what follows cannot be resumed: {error.filename}: {error.strerror}")


def journal_path(
    output: Path | None,
    files: Sequence[str],
    fens: Sequence[str],
    settings: Settings,
    selection: str | None = None,
) -> Path:
    """Beside the output file; failing that, in the data folder under a name for this command."""
    if output and is_plain_file(output):
        return output.with_name(output.name + SUFFIX)
    inputs = [name if name == "-" else str(Path(name).resolve()) for name in files]
    folder = data_folder() / "analysis"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.glob(f"*{SUFFIX}"):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()
    name = _fingerprint(settings, inputs, list(fens), *filter(None, [selection]))
    return folder / f"{name}{SUFFIX}"


@contextmanager
def open_journal(path: Path, settings: Settings, *, resume: bool) -> Iterator[Journal]:
    """The journal at `path`, which is removed when the run is through."""
    header = b"%s %d %s\n" % (MAGIC, VERSION, _fingerprint(settings).encode())
    file = _take(path, header, resume)
    if file is None:
        yield Journal()
        return
    is_spent = False
    try:
        with file:
            journal = Journal(file)
            if journal:
                tell(f"resuming: {len(journal):,} positions are already searched")
            try:
                yield journal
                is_spent = True
            except KeyboardInterrupt:
                tell("interrupted; give the same command again to carry on")
                raise
            finally:
                is_spent = is_spent or file.seek(0, 2) <= len(header) + 1
    finally:
        if is_spent:
            with suppress(OSError):
                path.unlink()


def _take(path: Path, header: bytes, resume: bool) -> BinaryIO | None:
    """None, after a warning, if the run has to do without."""
    cause: str | None = "another run is using it"
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("a+b"))
            if lock_file(file.fileno()):
                _begin(file, path, header, resume)
                stack.pop_all()
                return file
    except OSError as error:
        cause = error.strerror
    tell(f"this run cannot be resumed, as {path} cannot be written: {cause}")
    return None


def _begin(file: BinaryIO, path: Path, header: bytes, resume: bool) -> None:
    """Leave `file` just past a header that is ours."""
    file.seek(0)
    found = file.readline(len(header))
    if resume and found == header:
        return
    if resume and not header.startswith(found):
        cause = "is not a Crownhead analysis journal"
        if found.startswith(MAGIC):
            cause = "holds an unfinished analysis with other settings, or by another version"
        raise CrownheadError(f"{path} {cause}; add --no-resume to start afresh")
    file.truncate(0)
    append(file, header)
    file.seek(len(header))


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii((__version__, *parts)).encode()).hexdigest()[:20]


def _findings(stored: list[Any], depth: int, is_listing: bool) -> Findings:
    candidates = (
        Candidate(move, Score(score), result, tuple(pv), exact)
        for move, score, result, pv, exact in stored
    )
    return Findings(tuple(candidates), depth, is_listing)
