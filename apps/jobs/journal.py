"""The file from which a job resumes.

It is text: a line with the magic word and the version, then the job's settings, then an entry a
line. Each of those is a hexadecimal CRC-32, a space, and JSON.
"""

import json
import os
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from crownhead import CrownheadError
from crownhead.apps.jobs.output import tell
from crownhead.files.locking import BusyError, remove
from crownhead.files.writing import guarded_like, naming

MAX_HEADER_BYTES = 100


class JournalFormat(NamedTuple):
    #: What it is the journal of, as in "another match".
    job: str
    magic: bytes
    version: int
    #: A record holds the results themselves: it outlives the job, and any fault in it is an
    #: error. Other journals only save time, so a job does without the part that fails.
    is_record: bool = False


class Journal:
    """Without a file it holds nothing, and forgets what it is given."""

    def __init__(self, kind: JournalFormat, file: BinaryIO | None = None) -> None:
        self._kind, self._file = kind, file
        self.path = Path(file.name) if file else None
        #: The version and the settings of the work that it holds; 0 and None if there is none.
        self.version = 0
        self.settings: Any = None
        self._start = 0
        self._is_writable = True
        if file:
            self._read_header(file)

    def _read_header(self, file: BinaryIO) -> None:
        file.seek(0)
        line = file.readline(MAX_HEADER_BYTES)
        if (self._kind.magic + b" ").startswith(line):
            return
        magic, version, fingerprint = [*line.split(), b"", b"", b""][:3]
        if magic != self._kind.magic or not version.isdigit():
            raise CrownheadError(
                f"{self.path} is not a Crownhead {self._kind.job} journal; "
                "move it, or choose another output file"
            )
        if int(version) > self._kind.version:
            raise CrownheadError(f"{self.path} has format {int(version)}, from a newer Crownhead")
        # Version 1 of an analysis has a fingerprint of its settings in place of their line.
        if (last := line if fingerprint else file.readline()).endswith(b"\n"):
            self.settings = fingerprint.decode("latin-1") or _read_line(last)
            self.version, self._start = int(version), file.tell()

    def begin(self, settings: Mapping[str, Any], entries: Iterable[object] = ()) -> None:
        """Start afresh, in the newest version."""
        header = b"%s %d\n" % (self._kind.magic, self._kind.version) + _checked_line(settings)
        lines = b"".join(map(_checked_line, entries))
        self.version, self.settings, self._start = self._kind.version, settings, len(header)
        if self._file:
            self._file.truncate(0)
        self._append(header + lines)

    def check(self, settings: Mapping[str, Any], advice: str) -> None:
        """Raise CrownheadError, ending in `advice`, unless all saved settings are as given."""
        if not isinstance(self.settings, dict):
            raise CrownheadError(f"{self.path} is damaged at line 2; {advice}")
        for key, value in self.settings.items():
            if settings.get(key) != value:
                raise CrownheadError(
                    f"{self.path} holds another {self._kind.job}: {key} was {value}, "
                    f"not {settings.get(key)}; {advice}"
                )

    def entries(self) -> Iterator[tuple[int, Any]]:
        """Each entry after its offset. They are all to be taken before any is added."""
        if not (self._file and self.version):
            return
        offset = self._file.seek(self._start)
        for number, line in enumerate(self._file, 3):
            if not line.endswith(b"\n"):
                # The job was killed as it wrote this entry, and will do that part again.
                self._file.truncate(offset)
            elif (entry := _read_line(line)) is not None:
                yield offset, entry
            elif self._kind.is_record:
                raise CrownheadError(
                    f"{self.path} is damaged at line {number}; remove that line to play it again"
                )
            offset += len(line)

    def entry_at(self, offset: int) -> Any:
        """Spares a large job from holding all entries in memory. None if it is damaged."""
        if not self._file:
            return None
        self._file.seek(offset)
        return _read_line(self._file.readline())

    def add(self, *entries: object) -> None:
        self._append(b"".join(map(_checked_line, entries)))

    def sync(self) -> None:
        if self._file:
            os.fsync(self._file.fileno())

    @property
    def has_entries(self) -> bool:
        return bool(self._file and self.version and self._file.seek(0, os.SEEK_END) > self._start)

    def _append(self, data: bytes) -> None:
        if not (self._file and self._is_writable):
            return
        try:
            # Past the file's buffer, where what a full disk refused would fail again at closing.
            with naming(self._file.name):
                while data:
                    data = data[os.write(self._file.fileno(), data) :]
        except OSError as error:
            if self._kind.is_record:
                raise
            # The output may be on another disk, which still has room.
            self._is_writable = False
            tell(f"what follows cannot be resumed: {self.path}: {error.strerror}")
        # What was read ahead no longer ends where the file stands.
        self._file.seek(0, os.SEEK_END)


@contextmanager
def open_journal(
    path: Path | None, kind: JournalFormat, *, like: Path | None = None
) -> Iterator[Journal]:
    """The journal at `path`, locked, and no more readable than the output `like`.

    Unless it is a record, it is removed when the job is through, so open it before the output.
    Raises CrownheadError if another kind of file has the name.
    """
    with ExitStack() as stack:
        file = None
        try:
            busy = f"another run is using {path}"
            file = stack.enter_context(guarded_like(like, path, busy)) if path else None
        except (OSError, BusyError) as error:
            if kind.is_record:
                raise
            cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else error
            tell(f"this run cannot be resumed, as {cause}")
        journal = Journal(kind, file)
        if path and file and like:
            # It may be older than the output's present mode.
            with suppress(OSError):
                path.chmod(path.stat().st_mode & like.stat().st_mode | 0o600)
        is_spent = False
        try:
            yield journal
            is_spent = True
        except KeyboardInterrupt:
            if journal.has_entries and not kind.is_record:
                tell("interrupted; give the same command again to carry on")
            raise
        finally:
            if file and not kind.is_record and (is_spent or not journal.has_entries):
                remove(file)


def _checked_line(entry: object) -> bytes:
    text = json.dumps(entry, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(text), text)


def _read_line(line: bytes) -> Any:
    """None if it is damaged."""
    checksum, _, text = line.rstrip().partition(b" ")
    return json.loads(text) if text and checksum == b"%08x" % zlib.crc32(text) else None
