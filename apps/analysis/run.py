"""Shares positions out among workers, and hands the answers on in the order of the input."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice

from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.games import conclude, questions
from crownhead.analysis.notes import without_notes
from crownhead.apps.analysis.inputs import Game
from crownhead.apps.analysis.journal import Answers
from crownhead.apps.analysis.worker import Settings, answer
from crownhead.apps.jobs.executor import Workers
from crownhead.limit import MAX_DEPTH, NODES_PER_SECOND, Limit
from crownhead.options import OPTIONS, parse_options

DEFAULT_NODES = 1_000_000
# Rough figures, used only to size tables and tasks.
NODES_A_TASK = 500_000
NODES_A_MIB = 100_000
GROWTH_A_PLY = 1.8
MAX_POSITIONS_A_TASK = 32
MAX_RESUMED_A_TASK = 1000
MAX_HASH_MIB = 256


def choose_settings(limit: Limit, options: Mapping[str, str], all_moves: bool) -> Settings:
    """Raises OptionError."""
    if limit.is_infinite():
        limit = Limit(nodes=DEFAULT_NODES)
    # The table is cleared for each position, and a large one would cost more than a short search.
    hash_mib = min(1 + _expected_nodes(limit) // NODES_A_MIB, MAX_HASH_MIB)
    return Settings(limit, {"Hash": hash_mib} | parse_options(options), all_moves)


def analyse_games(
    games: Iterable[Game],
    settings: Settings,
    workers: Workers,
    journal: Answers,
    on_position: Callable[[], None],
) -> Iterator[Game]:
    """The games, each with its `positions` filled in, and without the notes of any earlier run."""
    waiting: deque[tuple[Game, list[Question]]] = deque()
    draw_plies = int(settings.options.get("DrawPlies", OPTIONS["DrawPlies"].default))

    def all_questions() -> Iterator[Question]:
        for game in games:
            waiting.append((game, questions(game.record, draw_plies)))
            yield from waiting[-1][1]

    found: list[Findings] = []
    for findings in _answer_all(all_questions(), settings, workers, journal):
        found.append(findings)
        game, asked = waiting[0]
        if len(found) <= max(len(game.record.nodes), 1):
            on_position()
        if len(found) == len(asked):
            game.positions, found = conclude(game.record, asked, found), []
            game.record = without_notes(game.record, game.positions)
            waiting.popleft()
            yield game


def _answer_all(
    asked: Iterator[Question], settings: Settings, workers: Workers, journal: Answers
) -> Iterator[Findings]:
    size = max(1, min(NODES_A_TASK // _expected_nodes(settings.limit), MAX_POSITIONS_A_TASK))
    under_way: deque[list[tuple[Question, Findings | None]]] = deque()

    def tasks() -> Iterator[list[Question]]:
        while batch := _next_batch(asked, journal, size):
            under_way.append(batch)
            yield [question for question, known in batch if known is None]

    for answers in workers.map(partial(answer, settings, journal.stamps), tasks()):
        batch = under_way.popleft()
        journal.add(zip((q for q, known in batch if known is None), answers, strict=True))
        fresh = iter(answers)
        yield from (known or next(fresh) for _, known in batch)


def _next_batch(
    asked: Iterator[Question], journal: Answers, size: int
) -> list[tuple[Question, Findings | None]]:
    """`size` new questions, with those among them that the journal can answer."""
    batch = []
    for question in islice(asked, MAX_RESUMED_A_TASK):
        batch.append((question, known := journal.get(question)))
        size -= known is None
        if size == 0:
            break
    return batch


def _expected_nodes(limit: Limit) -> int:
    estimates = (
        limit.nodes,
        limit.time and limit.time * NODES_PER_SECOND,
        limit.depth and 100 * GROWTH_A_PLY ** min(limit.depth, MAX_DEPTH),
    )
    return max(1, int(min(filter(None, estimates))))
