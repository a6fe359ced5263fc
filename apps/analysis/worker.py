"""The part of an analysis that runs in other processes, or on other machines."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from crownhead.analysis.findings import Findings, Question, examine
from crownhead.apps.jobs.executor import worker_cache
from crownhead.board import Board
from crownhead.endgames.catalogue import folders_for
from crownhead.engine import Engine
from crownhead.files.folders import SHIPPED_DATA, named_path
from crownhead.games import get_game
from crownhead.games.base import Evaluation
from crownhead.limit import Limit
from crownhead.options import OptionValue
from crownhead.protocol.clients import ExternalEngine

SAMPLED_PLIES = 100


class Settings(NamedTuple):
    limit: Limit
    options: dict[str, OptionValue]
    all_moves: bool
    #: The prover's seconds for each position.
    prove: float = 0
    #: The command of another engine, which searches in place of ours.
    rival: str | None = None

    def describe(self) -> str:
        limit = self.limit
        parts = (
            limit.depth and f"depth {limit.depth}",
            limit.nodes and f"{limit.nodes:,} nodes",
            limit.time and f"{limit.time * 1000:,.0f} ms",
        )
        return ", ".join(part for part in parts if part)


class Survey(NamedTuple):
    """The data that one game's answers depend on, as a worker finds it. The book is never used."""

    #: A digest of the weights and databases.
    stamp: str
    #: When the user's own files last changed, in seconds since 1970.
    changed_at: float
    #: A sentence for each file that is left out.
    problems: list[str]
    #: It knows the chances that its scores stand for.
    model: Evaluation
    #: The most pieces in any of the databases.
    pieces: int
    #: What another engine that searches calls itself.
    rival: str | None


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]


def survey_data(settings: Settings, game: str) -> Survey:
    """Raises OptionError or EngineError."""
    problems: list[str] = []
    engine = Engine(settings.options, problems.append)
    model = get_game(game).evaluation(engine.options, None)
    given = str(engine.options["WeightsFile"])
    weights = named_path(given).read_bytes() if given else b""
    paths = [named_path(given)] if given else []
    paths += folders_for(str(engine.options["EgdbPath"]))
    engine.configure(weights_file="")
    board = Board(game)
    endgames = board.game.endgames(engine.options, problems.append)
    files = endgames.files if endgames else []
    paths += files
    evaluation = digest(_sample_scores(engine, board))
    # A database that passes its checks has the one true value for each position.
    stamp = digest(evaluation, weights, sorted(file.name for file in files))
    # Unlike the time of writing, that of the last change does not travel with a copy.
    own = [path.stat() for path in paths if path.exists() and SHIPPED_DATA not in path.parents]
    changed_at = max((max(found.st_mtime, found.st_ctime) for found in own), default=0)
    found = Survey(stamp, changed_at, problems, model, endgames.pieces if endgames else 0, None)
    return _with_rival(found, settings.rival) if settings.rival else found


def _with_rival(ours: Survey, command: str) -> Survey:
    """Our model says nothing of the chances that another engine's scores stand for."""
    with ExternalEngine(command) as rival:
        files = [(path.stat().st_size, path.stat().st_mtime) for path in rival.files()]
        stamp = digest(ours.stamp, rival.name, files)
        return ours._replace(stamp=stamp, model=Evaluation(), rival=rival.name)


def rival_files(command: str) -> list[Path]:
    """Raises EngineError if it does not start."""
    with ExternalEngine(command) as rival:
        return rival.files()


def _sample_scores(engine: Engine, board: Board) -> list[int]:
    """An evaluation is known by its scores, as some have their weights compiled in."""
    scores = []
    while board.ply() < SAMPLED_PLIES and (moves := sorted(board.legal_moves)):
        scores.append(int(engine.evaluate(board)))
        board.push(moves[board.ply() % len(moves)])
    return scores


@worker_cache
def engine_for(options: dict[str, OptionValue], run_id: bytes) -> Engine:
    """A cluster's workers outlive a run, and the next may have other weights or databases."""
    return Engine(options)


@worker_cache
def _rival_for(command: str, run_id: bytes) -> ExternalEngine:
    return ExternalEngine(command)


def answer(settings: Settings, run_id: bytes, questions: list[Question]) -> list[Findings]:
    limit, options, all_moves, prove, command = settings
    engine = engine_for(options, run_id)
    rival = _rival_for(command, run_id) if command and questions else None
    return [examine(engine, q, limit, all_moves, prove=prove, rival=rival) for q in questions]
