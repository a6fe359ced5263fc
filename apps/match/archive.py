"""A match's files. The journal is the record; the PDN and the JSON follow from it."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from crownhead import CrownheadError
from crownhead.apps.jobs.journal import append
from crownhead.apps.match.journal import START_AFRESH, Journal
from crownhead.apps.match.records import PlayedGame
from crownhead.files.writing import replacing

JOURNAL_SUFFIX = ".journal"


class Archive:
    """Either file may be left out; with neither, nothing is kept."""

    def __init__(self, pdn_path: Path | None, json_path: Path | None, *, overwrite: bool) -> None:
        self._pdn_path, self._json_path = pdn_path, json_path
        self._journal: Journal | None = None
        #: Where the PDN was copied to, if it held anything but the saved games.
        self.backup: Path | None = None
        outputs = [path for path in (pdn_path, json_path) if path]
        journals = [path.parent / (path.name + JOURNAL_SUFFIX) for path in outputs]
        _check_outputs(outputs, journals)
        self._journal_path = next(filter(Path.exists, journals), journals[0] if journals else None)
        written = [path for path in outputs if _has_content(path)]
        # To delete the results is to ask for a new match, whether or not the journal went too.
        self._resumes = (
            not overwrite and any(map(Path.exists, outputs)) and any(map(_has_content, journals))
        )
        if self._resumes:
            written = [path for path in written if path == json_path and not _is_summary(path)]
        if written and not overwrite:
            raise CrownheadError(f"{written[0]} already exists; {START_AFRESH}")

    def open(
        self, settings: Mapping[str, str], as_pdn: Callable[[PlayedGame], str]
    ) -> Iterator[PlayedGame]:
        """Yields the games that the files hold. They are this match's once all are taken."""
        self._as_pdn = as_pdn
        if self._journal_path is None:
            return
        self._journal = Journal(self._journal_path)
        if not self._resumes:
            self._journal.begin(settings)
            for path in filter(None, (self._pdn_path, self._json_path)):
                path.write_bytes(b"")
        elif self._pdn_path:
            yield from self._restoring_pdn(self._pdn_path, self._journal.resume(settings))
        else:
            yield from self._journal.resume(settings)

    def _restoring_pdn(self, path: Path, games: Iterator[PlayedGame]) -> Iterator[PlayedGame]:
        """Pass the games on, while the PDN is made to hold just them."""
        with path.open("a+b") as file:
            file.seek(0)
            agrees = True
            for game in games:
                text = self._as_pdn(game).encode()
                if agrees and (found := file.read(len(text))) != text:
                    agrees = False
                    self._cut_pdn(file, len(found), is_edited=not text.startswith(found))
                if not agrees:
                    append(file, text)
                yield game
            if agrees and file.read(1):
                self._cut_pdn(file, 1, is_edited=True)

    def _cut_pdn(self, file: BinaryIO, back: int, *, is_edited: bool) -> None:
        """End the file so many bytes before the place that has been read to."""
        if is_edited:
            names = (Path(f"{file.name}.{number}.bak") for number in count(1))
            self.backup = next(name for name in names if not name.exists())
            with replacing(self.backup) as copy, Path(file.name).open("rb") as original:
                shutil.copyfileobj(original, copy)
        file.truncate(file.seek(-back, os.SEEK_CUR))

    def add(self, game: PlayedGame) -> None:
        if self._journal:
            self._journal.add(game)
        if self._pdn_path:
            with self._pdn_path.open("ab") as file:
                append(file, self._as_pdn(game).encode())

    def save_summary(self, summary: Mapping[str, Any]) -> None:
        if self._journal:
            self._journal.sync()
        if self._json_path:
            try:
                with replacing(self._json_path.resolve()) as file:
                    file.write(json.dumps(summary, indent=2).encode() + b"\n")
            except PermissionError:
                # Windows refuses while someone reads the file, and the next summary is soon due.
                if summary["finished"]:
                    raise

    def close(self) -> None:
        if self._journal:
            self._journal.close()


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _is_summary(path: Path) -> bool:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    return isinstance(content, dict) and "pairings" in content


def _check_outputs(outputs: Sequence[Path], journals: Sequence[Path]) -> None:
    for path in outputs:
        if str(path) == "-" or (path.exists() and not path.is_file()):
            raise CrownheadError(f"{path} is not a regular file, which a match needs to resume")
        if not path.parent.is_dir():
            raise CrownheadError(f"{path}: there is no folder {path.parent}")
    if len({path.resolve() for path in (*outputs, *journals)}) < 2 * len(outputs):
        raise CrownheadError("--pdn and --json must name different files")
