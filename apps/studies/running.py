"""A job of separate tasks for an engine, shared out among workers and resumed from a journal."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import tee
from pathlib import Path
from typing import Any, Protocol, TypeVar

from crownhead import Engine
from crownhead.apps.analysis.journal import identity, journal_path
from crownhead.apps.analysis.run import ask_survey
from crownhead.apps.analysis.worker import Settings, digest, engine_for
from crownhead.apps.jobs.executor import Workers, open_workers
from crownhead.apps.jobs.journal import Journal, JournalFormat, open_journal
from crownhead.apps.jobs.output import tell

FORMAT = JournalFormat("study", b"crownhead-study", 1)


class Task(Protocol):
    """Its `repr` tells it from any other."""

    @property
    def game(self) -> str: ...


Work = TypeVar("Work", bound=Task)


class Study:
    """An answer's key holds the task, the settings and the data, so it serves no other run."""

    def __init__(self, settings: Settings, workers: Workers, journal: Journal) -> None:
        self.settings = settings
        self._workers, self._journal, self._run_id = workers, journal, os.urandom(8)
        self.survey = cache(partial(ask_survey, workers, settings))
        self._offsets = {key: offset for offset, (key, _) in journal.entries()}
        self._has_told = False
        if not self._offsets:
            journal.begin({})

    def map(
        self, function: Callable[[Engine, Settings, Work], object], tasks: Iterable[Work]
    ) -> Iterator[Any]:
        """The answers in order. Those from the journal have lists for tuples, as JSON does."""
        keys = ((task, self._key(function.__name__, task)) for task in tasks)
        sent, awaited = tee((task, key, self._known(key)) for task, key in keys)
        work = partial(_work, function, self.settings, self._run_id)
        for answer in self._workers.map(work, (None if known else task for task, _, known in sent)):
            _, key, known = next(awaited)
            if not known:
                self._journal.add((key, answer))
            yield known[1] if known else answer

    def _key(self, job: str, task: Task) -> str:
        return digest(job, identity(self.settings), self.survey(task.game).stamp, task)

    def _known(self, key: str) -> Any:
        entry = key in self._offsets and self._journal.entry_at(self._offsets[key])
        if entry and not self._has_told:
            self._has_told = True
            tell("resuming: what the last run finished is not searched again")
        return entry


@contextmanager
def open_study(
    settings: Settings,
    command: Sequence[str],
    files: Sequence[str],
    output: Path | None,
    jobs: int | None,
    cluster: str | None,
) -> Iterator[Study]:
    """Open it before the output, so that the journal outlives any failure to save that."""
    notes = journal_path(output, files, command, settings)
    with (
        open_workers(jobs, cluster) as workers,
        open_journal(notes, FORMAT, like=output) as journal,
    ):
        yield Study(settings, workers, journal)


def _work(
    function: Callable[[Engine, Settings, Work], object],
    settings: Settings,
    run_id: bytes,
    task: Work | None,
) -> object:
    return None if task is None else function(engine_for(settings.options, run_id), settings, task)
