"""A match's files. The journal is the record; the PDN and the JSON follow from it."""

import io
import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

from crownhead import CrownheadError
from crownhead.apps.jobs.journal import JournalFormat, open_journal
from crownhead.apps.jobs.output import check_files, is_plain_file, tell
from crownhead.apps.match.identity import Setting
from crownhead.apps.match.records import PlayedGame
from crownhead.files.writing import append, beside, check_writable, guarded_like, naming, replacing

JOURNAL = JournalFormat("match", b"crownhead-match", 1, is_record=True)
JOURNAL_SUFFIX = ".journal"
START_AFRESH = "choose other output files, or add --overwrite"


class Archive:
    """Either file may be left out; with neither, nothing is kept. Close it when done.

    A new match touches no file until its first game has ended.
    """

    def __init__(
        self,
        pdn_path: Path | None,
        json_path: Path | None,
        inputs: Iterable[str | Path] = (),
        *,
        overwrite: bool,
    ) -> None:
        self._pdn_path, self._json_path, self._overwrite = pdn_path, json_path, overwrite
        self._outputs = outputs = [path for path in (pdn_path, json_path) if path]
        for path in outputs:
            if not is_plain_file(path):
                raise CrownheadError(f"{path} is not a regular file, which a match needs to resume")
        journals = {path: beside(path, JOURNAL_SUFFIX) for path in outputs}
        check_files(inputs, *outputs, *journals.values(), overwrite=True, options=[{}])
        # The outputs that have a journal beside them. The first one's is this match's.
        owners = [path for path in outputs if journals[path].exists()] or outputs[:1]
        self._owner = owners[0] if owners else None
        with ExitStack() as stack:
            self._journal, *self._outdated = [
                stack.enter_context(open_journal(journals[path], JOURNAL, like=path))
                for path in owners
            ] or [stack.enter_context(open_journal(None, JOURNAL))]
            # To delete the results is to ask for a new match, whether or not the journal went too.
            self._is_begun = not overwrite and any(map(Path.exists, outputs))
            if not self._journal.version:
                self._is_begun = False
                for path in outputs:
                    check_writable(path, overwrite=overwrite)
            self.close = stack.pop_all().close

    def open(
        self, settings: Mapping[str, Setting], as_pdn: Callable[[PlayedGame], str]
    ) -> Iterator[PlayedGame]:
        """The saved games. Raises CrownheadError unless the files are this match's."""
        self._as_pdn = as_pdn
        self._settings = {key: setting.text for key, setting in settings.items()}
        if self._is_begun:
            saved = self._journal.settings or {}
            respelt = {
                key: saved[key]
                for key, (text, meaning) in settings.items()
                if key in saved and meaning(saved[key]) == meaning(text)
            }
            self._journal.check(self._settings | respelt, START_AFRESH)
            if self._json_path:
                self._check_summary(self._json_path)
            if self._pdn_path:
                self._restore_pdn(self._pdn_path)
        return self._games() if self._is_begun else iter(())

    def add(self, game: PlayedGame) -> None:
        if not self._is_begun:
            self._begin()
        self._journal.add(vars(game))
        if self._pdn_path:
            append(self._pdn_path, self._as_pdn(game).encode())

    def save_summary(self, summary: Mapping[str, Any]) -> None:
        self._journal.sync()
        if self._json_path and self._is_begun:
            try:
                with replacing(self._json_path) as file:
                    file.write(json.dumps(summary, indent=2).encode() + b"\n")
            except PermissionError:
                # Windows refuses while someone reads the file, and the next summary is soon due.
                if summary["finished"]:
                    raise

    def _begin(self) -> None:
        # A file may have come during the first game.
        for path in self._outputs:
            check_writable(path, overwrite=self._overwrite)
        self._journal.begin(self._settings)
        for journal in self._outdated:
            assert journal.path
            with suppress(OSError):
                journal.path.unlink()
        if self._pdn_path:
            with replacing(self._pdn_path, overwrite=self._overwrite):
                pass
        self._is_begun = True

    def _games(self) -> Iterator[PlayedGame]:
        return (PlayedGame.from_json(entry) for _, entry in self._journal.entries())

    def _check_summary(self, path: Path) -> None:
        """A summary away from the journal is known by the time that its games took."""
        if not (path.exists() and path.stat().st_size):
            return
        try:
            summary = json.loads(path.read_bytes())
            stated = sum(engine["total_time_ms"] for engine in summary["engines"])
            games = islice(self._games(), summary["games"])
        except (ValueError, LookupError, TypeError, RecursionError):
            raise _foreign(path) from None
        if path != self._owner:
            seconds = math.fsum(ply.seconds or 0 for game in games for ply in game.plies)
            if not math.isclose(stated, 1000 * seconds, abs_tol=0.01):
                raise _foreign(path)

    def _restore_pdn(self, path: Path) -> None:
        """Make it hold just the saved games, and keep a copy if it holds anything else."""
        texts = (self._as_pdn(game).encode() for game in self._games())
        with path.open("rb") if path.exists() else io.BytesIO() as file:
            for text in texts:
                if (found := file.read(len(text))) != text:
                    is_edited = not text.startswith(found)
                    break
            else:
                if not (is_edited := bool(file.read(1))):
                    return
        if is_edited:
            if path != self._owner:
                raise _foreign(path)
            tell(f"the PDN file differed from the saved games, and is kept as {_back_up(path)}")
        with replacing(path) as restored:
            restored.writelines(self._as_pdn(game).encode() for game in self._games())


def _foreign(path: Path) -> CrownheadError:
    return CrownheadError(
        f"{path} exists, and is not as this match wrote it; to resume, choose another file for it"
    )


def _back_up(path: Path) -> Path:
    names = (beside(path, f".{number}.bak") for number in count(1))
    backup = next(name for name in names if not os.path.lexists(name))
    with naming(backup), guarded_like(path, backup, f"{backup} is in use") as copy:
        with path.open("rb") as original:
            copy.writelines(original)
        copy.flush()
        os.fsync(copy.fileno())
    return backup
