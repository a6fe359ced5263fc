"""The answers that a run has found so far, kept on disk so that it can be resumed.

An entry is a key and its findings. The key is a stamp of the data that gave the answer, and then
the question, so an answer is never used with other weights or databases.
"""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from crownhead.analysis import Candidate
from crownhead.analysis.findings import Findings, Question
from crownhead.apps.analysis import first_journal
from crownhead.apps.analysis.worker import Settings, Survey, digest
from crownhead.apps.jobs.journal import Journal, JournalFormat
from crownhead.apps.jobs.output import is_plain_file, tell
from crownhead.endgames.catalogue import folders_for
from crownhead.files.folders import data_folder, named_path
from crownhead.files.writing import beside
from crownhead.limit import Limit
from crownhead.options import OPTIONS, format_value
from crownhead.score import Score

FORMAT = JournalFormat("analysis", b"crownhead-analysis", 2)
SUFFIX = ".resume"
# Journals in the data folder belong to no visible file, so nobody else would remove them.
KEPT_SECONDS = 30 * 24 * 3600
ADVICE = "to carry it on, give its own settings; or choose another output file, or add --no-resume"

# These change no answer, or show in its key. Any other option must stay as it was.
FREE_OPTIONS = frozenset(
    {"MultiPV", "Ponder", "MoveOverhead", "Level", "OwnBook", "BookFile", "BookVariety"}
    | {"KeepPieces"}
    | {"BookTrust", "Game", "Width", "Height", "Seed", "WeightsFile", "EgdbPath", "EgdbPieces"}
)


class Answers:
    """Looks up the answers of earlier runs, and notes those of this one."""

    def __init__(
        self, journal: Journal, settings: Settings, survey: Callable[[str], Survey], *, resume: bool
    ) -> None:
        """Raises CrownheadError if the journal is that of an analysis with other settings."""
        self._journal, self.survey = journal, survey
        if not (resume and journal.has_entries):
            journal.begin(identity(settings))
        elif journal.version == 1:
            entries = first_journal.migrate(journal, settings, survey, ADVICE)
            journal.begin(identity(settings), entries)
        journal.check(identity(settings), ADVICE)
        self._offsets = {tuple(key): offset for offset, (key, _) in journal.entries()}
        if usable := sum(key[0] == survey(key[1]).stamp for key in self._offsets):
            tell(f"resuming: {usable:,} positions are already searched")
        elif self._offsets:
            tell("the weights or databases have changed, so all positions are searched again")

    def get(self, question: Question) -> Findings | None:
        if not self._offsets:
            return None
        stamp = self.survey(question.game).stamp
        if (found := self._read(stamp, *question)) or question.wants_proof:
            return found
        board = question.board()
        found = self._read(stamp, question.game, board.fen(), question.played)
        return found if found and first_journal.still_holds(found, board) else None

    def add(self, answers: Iterable[tuple[Question, Findings]]) -> None:
        self._journal.add(*(((self.survey(q.game).stamp, *q), found) for q, found in answers))

    def _read(self, *key: object) -> Findings | None:
        entry = key in self._offsets and self._journal.entry_at(self._offsets[key])
        return _findings(*entry[1]) if entry and tuple(entry[0]) == key else None


def journal_path(
    output: Path | None,
    files: Sequence[str],
    fens: Sequence[str],
    settings: Settings,
    selection: str | None = None,
) -> Path:
    """Beside the output file; failing that, in the data folder under a name for this command."""
    if output and is_plain_file(output):
        return beside(output, SUFFIX)
    inputs = [name if name == "-" else str(Path(name).resolve()) for name in files]
    command = inputs, list(fens), *filter(None, [selection])
    folder = data_folder() / "analysis"
    path = folder / f"run-{digest(_differences(settings), *command)}{SUFFIX}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        others = {other.stem: other for other in folder.glob(f"*{SUFFIX}")}
        if not all(name.startswith("run-") for name in others):
            path = others.get(first_journal.find(others, settings, *command) or "", path)
        for other in others.values():
            if other != path and other.stat().st_mtime < time.time() - KEPT_SECONDS:
                other.unlink()
    return path


def identity(settings: Settings) -> dict[str, str]:
    """The same however the command spells it."""
    options = {
        name: format_value(settings.options.get(name, option.default))
        for name, option in OPTIONS.items()
        if name not in FREE_OPTIONS
    }
    all_moves = format_value(settings.all_moves)
    others = {"--prove": f"{settings.prove:g}", "--engine": settings.rival or "Crownhead's own"}
    return {"the limit": settings.describe(), "--all-moves": all_moves} | others | options


def _differences(settings: Settings) -> object:
    """What tells two analyses of one input apart. A new option, at its default, is not among it."""
    usual = identity(Settings(Limit(), {}, False))
    weights, databases = (
        str(settings.options.get(name, "")) for name in ("WeightsFile", "EgdbPath")
    )
    paths = named_path(weights) if weights else None, folders_for(databases)[0]
    places = [path and str(path.resolve()) for path in paths]
    return sorted(identity(settings).items() - usual.items()), places


def load_candidate(stored: Sequence[Any]) -> Candidate:
    move, score, result, pv, *rest = stored
    return Candidate(move, Score(score), result, tuple(pv), *rest)


def _findings(stored: list[Any], *others: Any) -> Findings:
    return Findings(tuple(map(load_candidate, stored)), *others)
