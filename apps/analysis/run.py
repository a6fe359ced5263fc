"""Shares positions out among workers, and hands the answers on in the order of the input."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain, islice, tee

from crownhead.analysis import PositionAnalysis, Summary
from crownhead.analysis.findings import Findings, Question
from crownhead.analysis.games import Inquiry
from crownhead.analysis.notes import without_notes
from crownhead.analysis.position import Judge
from crownhead.apps.analysis.builds import Databases
from crownhead.apps.analysis.inputs import Game, Inputs
from crownhead.apps.analysis.journal import Answers
from crownhead.apps.analysis.worker import Settings, Survey, answer, survey_data
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.journal import Journal
from crownhead.apps.jobs.output import Output, printable, tell
from crownhead.limit import MAX_DEPTH, Limit
from crownhead.options import OPTIONS, parse_options

DEFAULT_NODES = 1_000_000
DEFAULT_RIVAL_SECONDS = 0.5
# Rough figures, used only to size tables and tasks.
NODES_PER_SECOND = 5_000_000
NODES_A_TASK = 500_000
NODES_A_MIB = 100_000
MIB_A_SECOND_OF_PROOF = 16
GROWTH_A_PLY = 1.8
MAX_POSITIONS_A_TASK = 32
MAX_RESUMED_A_TASK = 1000
MAX_HASH_MIB = 256


def choose_settings(
    limit: Limit,
    options: Mapping[str, object],
    all_moves: bool,
    prove: float = 0,
    rival: str | None = None,
) -> Settings:
    """Raises OptionError."""
    if limit.is_infinite():
        # Time is the one limit that every engine takes.
        limit = Limit(time=DEFAULT_RIVAL_SECONDS) if rival else Limit(nodes=DEFAULT_NODES)
    # The table is cleared for each position, and a large one would cost more than a short search.
    hash_mib = 1 + _expected_nodes(limit) // NODES_A_MIB + int(prove * MIB_A_SECOND_OF_PROOF)
    chosen = {"Hash": min(hash_mib, MAX_HASH_MIB)} | parse_options(options)
    return Settings(limit, chosen, all_moves, prove, rival)


class Run:
    """The games of the input, each as soon as it is analysed. Raises CrownheadError."""

    def __init__(
        self,
        inputs: Inputs,
        settings: Settings,
        workers: Workers,
        journal: Journal,
        output: Output,
        *,
        resume: bool,
    ) -> None:
        self.settings = settings
        #: Of the games so far.
        self.summary = Summary()
        #: Of the records that had to be left out.
        self.errors = inputs.errors
        self._output, progress = output, output.progress
        games = inputs.sound_games()
        # An input that yields nothing, or a bad option, must not cost the answers in the journal.
        first = next(games)
        survey = cache(partial(ask_survey, workers, settings))
        self._rival = survey(first.record.game).rival
        answers = Answers(journal, settings, survey, resume=resume)
        total = None if progress.disable else inputs.count(lambda game: len(game.record.nodes) or 1)
        advance = partial(progress.advance, progress.add_task("Analysing", total=total))
        self._games = analyse_games(chain([first], games), settings, workers, answers, advance)

    def __iter__(self) -> Iterator[Game]:
        for game in self._games:
            self.summary.add_game(game.record, game.positions)
            yield game
            self._output.flush()

    def describe(self) -> str:
        """As `depth 12, with Cake 1.88 and proofs of 5 s`."""
        helps = [self._rival and re.sub(r"\W*;", "", printable(self._rival))]
        helps += [f"proofs of {self.settings.prove:g} s"] * bool(self.settings.prove)
        others = " and ".join(filter(None, helps))
        return self.settings.describe() + (f", with {others}" if others else "")


def ask_survey(workers: Workers, settings: Settings, game: str) -> Survey:
    # On a cluster the data is the workers'.
    [data] = workers.map(partial(survey_data, settings), [game])
    for problem in data.problems:
        tell(problem)
    return data


def analyse_games(
    games: Iterable[Game],
    settings: Settings,
    workers: Workers,
    journal: Answers,
    on_position: Callable[[], None],
) -> Iterator[Game]:
    """The games, each with its `positions` filled in, and without the notes of any earlier run."""
    draw_plies = int(settings.options.get("DrawPlies", OPTIONS["DrawPlies"].default))
    judge = cache(lambda game: Judge(journal.survey(game).model))
    waiting: deque[tuple[Game, Inquiry]] = deque()
    # The questions yet to be sent, and where the answers to the others belong.
    unsent: deque[tuple[Inquiry, int, Question]] = deque()
    sent: deque[tuple[Inquiry, int]] = deque()

    def queued() -> Iterator[Question]:
        while unsent:
            inquiry, place, question = unsent.popleft()
            sent.append((inquiry, place))
            yield question

    def all_questions() -> Iterator[Question]:
        for game in games:
            inquiry = Inquiry(game.record, draw_plies, judge(game.record.game))
            waiting.append((game, inquiry))
            unsent.extend((inquiry, *pair) for pair in enumerate(inquiry.asked))
            yield from queued()

    # Answers raise new questions, also after the input has ended.
    rounds = chain([all_questions()], (queued() for _ in iter(lambda: bool(unsent), False)))
    answer_all = partial(_answer_all, settings, workers, journal, os.urandom(8))
    for findings in chain.from_iterable(map(answer_all, rounds)):
        inquiry, place = sent.popleft()
        question = inquiry.asked[place]
        if (question.played or len(inquiry.asked) == 1) and not question.wants_proof:
            on_position()
        unsent.extendleft((inquiry, *pair) for pair in inquiry.take(place, findings))
        while waiting and waiting[0][1].positions:
            game, inquiry = waiting.popleft()
            pieces = journal.survey(game.record.game).pieces
            yield _finished(game, inquiry.positions, Databases(pieces, settings.options))


def _finished(game: Game, positions: list[PositionAnalysis], databases: Databases) -> Game:
    builds = [databases.build_after(game.record.game, position) for position in positions]
    return Game(game.number, without_notes(game.record, positions), positions, builds)


def _answer_all(
    settings: Settings, workers: Workers, journal: Answers, run_id: bytes, asked: Iterator[Question]
) -> Iterator[Findings]:
    nodes = _expected_nodes(settings.limit) + int(settings.prove * NODES_PER_SECOND)
    size = max(1, min(NODES_A_TASK // nodes, MAX_POSITIONS_A_TASK))
    sent, awaited = tee(iter(partial(_next_batch, asked, journal, size), []))
    tasks = ([question for question, known in batch if known is None] for batch in sent)
    for answers in workers.map(partial(answer, settings, run_id), tasks):
        batch = next(awaited)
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
