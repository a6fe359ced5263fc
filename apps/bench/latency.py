"""How promptly the engine answers, and how much memory it takes."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from random import Random
from statistics import median

from crownhead import Board
from crownhead.apps.bench.stopwatch import OUR_ENGINE, TimedEngine
from crownhead.apps.bench.work import POSITIONS

REPEATS = 20
MOVETIME_MS = 50
LONG_GAME_PLIES = 200
HASH_MIB = 64


def _long_game() -> list[str]:
    random = Random(1)
    while True:
        board = Board(draw_plies=0)
        while board.legal_moves and board.ply() < LONG_GAME_PLIES:
            board.push(random.choice(board.legal_moves))
        if board.legal_moves:
            return list(board.move_stack)


def _spread(what: str, measure: Callable[[], float]) -> str:
    times = [1000 * measure() for _ in range(REPEATS)]
    return f"{what}: {median(times):.2f} ms (from {min(times):.2f} to {max(times):.2f})"


def _start() -> float:
    with closing(TimedEngine(OUR_ENGINE)) as engine:
        return engine.start_seconds


def _peak_mib() -> float | None:
    """Of the largest child process that has ended."""
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure() -> Iterator[str]:
    """Lines for people, each with the median and the range."""
    yield _spread("start to uciok", _start)
    with closing(TimedEngine(OUR_ENGINE)) as engine:
        engine.configure({"Hash": HASH_MIB, "OwnBook": "false"})
        middle_game = f"position fen {POSITIONS[2]}"
        long_game = f"position startpos moves {' '.join(_long_game())}"

        def stop() -> float:
            engine.ask(f"{middle_game}\ngo infinite", "info")
            time.sleep(MOVETIME_MS / 1000)
            return engine.ask("stop", "bestmove")

        def overrun() -> float:
            engine.ask(f"ucinewgame\n{middle_game}\nisready", "readyok")
            return engine.ask(f"go movetime {MOVETIME_MS}", "bestmove") - MOVETIME_MS / 1000

        def set_up() -> float:
            # From another position, so that none of the moves has been played already.
            engine.ask(f"{middle_game}\nisready", "readyok")
            return engine.ask(f"{long_game}\nisready", "readyok")

        yield _spread("stop to bestmove", stop)
        yield _spread(f"past a movetime of {MOVETIME_MS}", overrun)
        yield _spread(f"position with {LONG_GAME_PLIES} moves", set_up)
    if peak := _peak_mib():
        yield f"memory beyond a Hash of {HASH_MIB} MiB: {peak - HASH_MIB:.0f} MiB"
