"""Rough scores for the positions of games, which keep the players' blunders out of play."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import AbstractContextManager
from pathlib import Path

from crownhead.apps.book.graph import Graph
from crownhead.apps.book.sources import is_book
from crownhead.apps.book.study import Method, study_all
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.journal import Journal, JournalFormat, open_journal
from crownhead.apps.jobs.output import engine_files, tell
from crownhead.book import Book, Tally
from crownhead.book.format import Entry
from crownhead.book.positions import Key
from crownhead.files.writing import beside, replacing

# An entry is a position's key and its scores. Version 1 was a book file.
JOURNAL = JournalFormat("import", b"crownhead-import", 2)


def import_journal(output: Path) -> AbstractContextManager[Journal]:
    path = beside(output.resolve(), ".resume")
    if is_book(str(path)):
        _migrate(path)
    return open_journal(path, JOURNAL, like=output)


def glance_at(
    tallies: dict[Key, list[Tally]], method: Method, workers: Workers, journal: Journal
) -> Generator[Entry]:
    """An entry for each position. Its scores depend on no input, so any import may reuse them."""
    if journal.settings != (settings := _settings(method.evaluation)):
        journal.begin(settings)
    known = {key: scores for _, (key, scores) in journal.entries() if key in tallies}
    if known:
        tell(f"resuming: {len(known):,} positions are already scored")
    yield from (Entry(key, scores, 0, 0, tallies[key]) for key, scores in known.items())
    for entry in study_all([key for key in tallies if key not in known], method, workers):
        journal.add((entry.key, entry.scores))
        yield entry._replace(games=tallies[entry.key])


def _settings(evaluation: int) -> dict[str, object]:
    databases = sorted(path.name for path in engine_files({}))
    return {"game": Book.game.name, "evaluation": evaluation, "databases": databases}


def _migrate(path: Path) -> None:
    """A book with searches or games is no journal but the user's own, and is left alone."""
    old = Graph()
    old.load(path)
    if not any(node.nodes or node.games for node in old.nodes.values()):
        entries = ((node.key, node.scores.tolist()) for node in old.nodes.values())
        with replacing(path) as file:
            Journal(JOURNAL, file).begin(_settings(old.evaluation), entries)
