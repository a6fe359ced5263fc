"""Speed beside other engines: the same work, in turns, through the protocol."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from statistics import median

from crownhead import CrownheadError
from crownhead.apps.bench.stopwatch import OUR_ENGINE, TimedEngine
from crownhead.apps.bench.work import PERFT_DEPTH, POSITIONS, Timing, total
from crownhead.apps.match.settings import Player

ROUNDS = 3
EVALUATIONS = ("classic", "learned")
OPTIONS = {"Hash": 16, "OwnBook": "false", "EgdbPieces": 0}


def _nodes(engine: TimedEngine, request: str, answer: str) -> Timing:
    lines, seconds = engine.ask(request, answer)
    counts = re.findall(r"\bnodes (\d+)", "\n".join(lines))
    if not (counts and int(counts[-1])):
        raise CrownheadError(f"{engine.name} does not say how many nodes it visits")
    return Timing(int(counts[-1]), seconds)


def perft_rate(engine: TimedEngine) -> int:
    return _nodes(engine, f"position startpos\ngo perft {PERFT_DEPTH}", "nodes").rate


def search_rate(engine: TimedEngine, movetime: int) -> int:
    timings = []
    for fen in POSITIONS:
        engine.new_game()
        timings.append(_nodes(engine, f"position fen {fen}\ngo movetime {movetime}", "bestmove"))
    return total(timings).rate


def compare(peers: Sequence[Player], threads: int, movetime: int) -> Iterator[str]:
    """Lines for people. Each figure is the median of the rounds."""
    players = [
        *(replace(OUR_ENGINE, options=(("Evaluation", name),)) for name in EVALUATIONS),
        *peers,
    ]
    with ExitStack() as stack:
        _classic, _learned, *others = engines = [
            stack.enter_context(closing(TimedEngine(player))) for player in players
        ]
        for engine, player in zip(engines, players, strict=True):
            engine.configure(**{**OPTIONS, "Threads": threads, **dict(player.options)})
        rounds = [
            [(perft_rate(e), search_rate(e, movetime)) for e in engines] for _ in range(ROUNDS)
        ]
    (our_perft, our_classic), (_, our_learned), *theirs = (
        [median(rates) for rates in zip(*timings, strict=True)]
        for timings in zip(*rounds, strict=True)
    )
    yield f"Crownhead: perft {our_perft}, classic {our_classic} nps, learned {our_learned} nps"
    for engine, (perft, search) in zip(others, theirs, strict=True):
        yield (
            f"{engine.name}: perft {perft}, {search} nps; ours are {our_perft / perft:.2f} times "
            f"its perft, and {our_classic / search:.2f} (classic) and "
            f"{our_learned / search:.2f} (learned) times its nps"
        )
