"""The file from which a match resumes: its settings, then a line for each game as it ends."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from crownhead import CrownheadError
from crownhead.apps.jobs.journal import append, checked_line, read_checked_line
from crownhead.apps.match.records import PlayedGame
from crownhead.files.locking import lock_file

MAGIC = b"crownhead-match"
VERSION = 1
START_AFRESH = "choose other output files, or add --overwrite"


class Journal:
    """Open for appending, and locked against a second run of the same match."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("a+b")
        if not lock_file(self._file.fileno()):
            self._file.close()
            raise CrownheadError(f"another run of this match is using {path}")

    def begin(self, settings: Mapping[str, str]) -> None:
        self._file.truncate(0)
        append(self._file, b"%s %d\n" % (MAGIC, VERSION) + checked_line(settings))

    def resume(self, settings: Mapping[str, str]) -> Iterator[PlayedGame]:
        """The saved games. Raises CrownheadError if they were played under other settings."""
        self._file.seek(0)
        magic, _, version = self._file.readline(100).strip().partition(b" ")
        if magic != MAGIC or not version.isdigit():
            raise CrownheadError(f"{self.path} is not the journal of a match; {START_AFRESH}")
        if int(version) > VERSION:
            raise CrownheadError(f"{self.path} has format {int(version)}, from a newer Crownhead")
        entries = self._entries()
        if (saved := next(entries, None)) is None:
            raise CrownheadError(f"{self.path} is damaged at line 2; {START_AFRESH}")
        for key, value in saved.items():
            if settings.get(key) != value:
                raise CrownheadError(
                    f"{self.path} holds another match: {key} was {value}, "
                    f"not {settings.get(key)}; {START_AFRESH}"
                )
        return map(PlayedGame.from_json, entries)

    def add(self, game: PlayedGame) -> None:
        append(self._file, checked_line(game.to_json()))

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _entries(self) -> Iterator[Any]:
        for number, line in enumerate(self._file, 2):
            if not line.endswith(b"\n"):
                # The run was killed as it wrote this game, which will be played again.
                self._file.truncate(self._file.seek(-len(line), os.SEEK_END))
                return
            if (entry := read_checked_line(line)) is None:
                raise CrownheadError(
                    f"{self.path} is damaged at line {number}; remove that line to play it again"
                )
            yield entry
