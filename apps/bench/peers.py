"""Speed beside other engines: the same work, in turns, through the protocol."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random
from statistics import median
from time import perf_counter
from typing import NamedTuple

from crownhead import Board, Limit
from crownhead.apps.bench.stopwatch import OUR_ENGINE, PATIENCE, TimedEngine
from crownhead.apps.bench.work import PERFT_DEPTH, POSITIONS, Timing
from crownhead.apps.match.settings import Player
from crownhead.protocol.clients.client import Client, Question
from crownhead.protocol.clients.uci import UciClient

ROUNDS = 3
EVALUATIONS = ("classic", "learned")
OPTIONS = {"Hash": 16, "OwnBook": "false", "EgdbPieces": 0}
OTHER_GAME_PLIES = (10, 20, 30)


class Speed(NamedTuple):
    """Leaves and nodes a second, or 0 where the engine does not count them; and a move's time."""

    perft: int
    search: int
    move_ms: int


def _boards(client: Client) -> list[Board]:
    """The bench's positions; or, where the protocol is for another game, some of that game."""
    if client.game is None or isinstance(Board().game, client.game):
        return [Board(fen) for fen in POSITIONS]
    board, random, boards = Board(client.game.name), Random(1), []
    while board.ply() < OTHER_GAME_PLIES[-1]:
        board.push(random.choice(board.legal_moves))
        if board.ply() in OTHER_GAME_PLIES:
            boards.append(board.copy())
    return boards


def _perft_rate(client: Client) -> int:
    # Cake's own command also counts every lesser depth, so its time is no measure.
    if not isinstance(client, UciClient):
        return 0
    start = perf_counter()
    return Timing(client.perft(Board(), PERFT_DEPTH, PATIENCE).leaves, perf_counter() - start).rate


def _measure(engine: TimedEngine, movetime: int) -> Speed:
    replies = []
    with engine.client() as client:
        perft = _perft_rate(client)
        for board in _boards(client):
            client.new_game()
            replies.append(client.go(Question(board, Limit(movetime / 1000), PATIENCE, True)))
    counted = [reply for reply in replies if reply.nodes]
    search = Timing(sum(r.nodes or 0 for r in counted), sum(r.seconds for r in counted)).rate
    return Speed(perft, search, round(1000 * sum(r.seconds for r in replies) / len(replies)))


def _beside(theirs: Speed, classic: Speed, learned: Speed) -> str:
    figures, ratios = [], []
    if theirs.perft:
        figures.append(f"perft {theirs.perft}")
        ratios.append(f"{classic.perft / theirs.perft:.2f} times its perft")
    if theirs.search:
        figures.append(f"{theirs.search} nps")
        ratios.append(
            f"{classic.search / theirs.search:.2f} (classic) and "
            f"{learned.search / theirs.search:.2f} (learned) times its nps"
        )
    else:
        figures.append(f"{theirs.move_ms} ms a move, and no count of nodes")
    return ", ".join(figures) + (f"; ours are {', and '.join(ratios)}" if ratios else "")


def compare(peers: Sequence[Player], threads: int, movetime: int) -> Iterator[str]:
    """Lines for people. Each figure is the median of the rounds."""
    players = [
        *(replace(OUR_ENGINE, options=(("Evaluation", name),)) for name in EVALUATIONS),
        *peers,
    ]
    with ExitStack() as stack:
        engines = [stack.enter_context(closing(TimedEngine(player))) for player in players]
        for engine, player in zip(engines, players, strict=True):
            engine.configure({**OPTIONS, "Threads": threads}, dict(player.options))
        rounds = [[_measure(engine, movetime) for engine in engines] for _ in range(ROUNDS)]
    classic, learned, *others = (
        Speed(*map(median, zip(*speeds, strict=True))) for speeds in zip(*rounds, strict=True)
    )
    searches = f"classic {classic.search} nps, learned {learned.search} nps"
    yield f"Crownhead: perft {classic.perft}, {searches}"
    for engine, speed in zip(engines[len(EVALUATIONS) :], others, strict=True):
        yield f"{engine.name}: {_beside(speed, classic, learned)}"
