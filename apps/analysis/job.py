"""One run of `crownhead analyse`, from its inputs to its output."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path

from crownhead import CrownheadError
from crownhead.analysis import Summary
from crownhead.apps.analysis import formats
from crownhead.apps.analysis.inputs import Game, Inputs
from crownhead.apps.analysis.journal import Journal, open_journal
from crownhead.apps.analysis.report import ReportWriter
from crownhead.apps.analysis.run import analyse_games
from crownhead.apps.analysis.text import TextWriter
from crownhead.apps.analysis.worker import Settings
from crownhead.apps.jobs.executor import Workers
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

    def run(self, workers: Workers) -> list[str]:
        """Returns the errors of the records that had to be left out."""
        errors: list[str] = []
        with ExitStack() as stack:
            # The journal is closed last, so that it outlives any failure to save the output.
            journal_stack = stack.enter_context(ExitStack())
            summary_file = self.summary_path and stack.enter_context(open_text(self.summary_path))
            output = stack.enter_context(open_output(self.output_path))
            journal = Journal()
            if self.journal_path:
                opened = open_journal(self.journal_path, self.settings, resume=self.resume)
                journal = journal_stack.enter_context(opened)
            summary = self._write(output, workers, journal, errors)
            if self.summary_path and summary_file:
                as_csv = self.summary_path.suffix.lower() == ".csv"
                formats.write_summary(summary, summary_file, as_csv=as_csv)
        return errors

    def _sound_games(self, errors: list[str]) -> Iterator[Game]:
        game = None
        for game in self.inputs:
            if game.record.error:
                errors.append(game.record.error)
                tell(f"error: {game.record.error}")
            else:
                yield game
        if game is None:
            raise CrownheadError("there is no game or position to analyse in the input")

    def _write(
        self, output: Output, workers: Workers, journal: Journal, errors: list[str]
    ) -> Summary:
        progress = output.progress
        task = progress.add_task("Analysing", total=None)
        if not progress.disable:
            progress.update(task, total=self.inputs.count_positions())
        summary = Summary()
        writer = WRITERS[self.format](output, self.settings)
        games, advance = self._sound_games(errors), partial(progress.advance, task)
        # An input that cannot be read at all is refused before anything is written.
        games = chain(list(islice(games, 1)), games)
        writer.start()
        for game in analyse_games(games, self.settings, workers, journal, advance):
            summary.add_game(game.record, game.positions)
            writer.write_game(game)
            output.flush()
        writer.finish(summary, errors)
        return summary
