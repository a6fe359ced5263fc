"""One run of `crownhead analyse`, from its inputs to its output."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import typer

from crownhead import CrownheadError
from crownhead.analysis import Summary
from crownhead.apps.analysis import formats
from crownhead.apps.analysis.inputs import Game, Inputs
from crownhead.apps.analysis.journal import FORMAT, Answers
from crownhead.apps.analysis.report import ReportWriter
from crownhead.apps.analysis.run import analyse_games
from crownhead.apps.analysis.text import TextWriter
from crownhead.apps.analysis.worker import Settings, survey_data
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.journal import open_journal
from crownhead.apps.jobs.output import Output, open_output, open_text, tell

WRITERS: dict[str, type[formats.Writer]] = {
    "text": TextWriter,
    "jsonl": formats.JsonLinesWriter,
    "csv": formats.CsvWriter,
    "pdn": formats.PdnWriter,
    "html": ReportWriter,
}


@dataclass(frozen=True, slots=True)
class Job:
    inputs: Inputs
    settings: Settings
    format: str
    output_path: Path | None
    summary_path: Path | None
    journal_path: Path | None
    resume: bool
    overwrite: bool

    def run(self, workers: Workers) -> list[str]:
        """Returns the errors of the records that had to be left out."""
        errors: list[str] = []
        games = self._sound_games(errors)
        # On a cluster the data is the workers'.
        [data] = workers.map(survey_data, [self.settings.options])
        for problem in data.problems:
            tell(problem)
        with ExitStack() as stack:
            # The journal is closed last, so that it outlives any failure to save the output.
            enter, path = stack.enter_context, self.summary_path
            journal = enter(open_journal(self.journal_path, FORMAT, like=self.output_path))
            summary_file = path and enter(open_text(path, overwrite=self.overwrite))
            output = enter(open_output(self.output_path, overwrite=self.overwrite))
            # An input that yields nothing costs neither a file nor the answers in the journal.
            games = chain([next(games)], games)
            answers = Answers(journal, self.settings, data, resume=self.resume)
            summary = self._write(games, output, workers, answers, errors)
            if path and summary_file:
                formats.write_summary(summary, summary_file, as_csv=path.suffix.lower() == ".csv")
        return errors

    def _sound_games(self, errors: list[str]) -> Iterator[Game]:
        has_sound_game = False
        for game in self.inputs:
            if game.record.error:
                errors.append(game.record.error)
                tell(f"error: {game.record.error}")
            else:
                has_sound_game = True
                yield game
        if not has_sound_game:
            cause = "there is no game or position to analyse in the input"
            raise typer.Exit(1) if errors else CrownheadError(cause)

    def _write(
        self,
        games: Iterator[Game],
        output: Output,
        workers: Workers,
        answers: Answers,
        errors: list[str],
    ) -> Summary:
        progress = output.progress
        task = progress.add_task("Analysing", total=None)
        if not progress.disable:
            progress.update(task, total=self.inputs.count_positions())
        summary = Summary()
        writer = WRITERS[self.format](output, self.settings)
        advance = partial(progress.advance, task)
        writer.start()
        for game in analyse_games(games, self.settings, workers, answers, advance):
            summary.add_game(game.record, game.positions)
            writer.write_game(game)
            output.flush()
        writer.finish(summary, errors)
        return summary
