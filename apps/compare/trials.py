"""Runs each search on each board, one depth after another."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crownhead import Board, Engine, Info, Limit, SearchControl

# A board's width and height; None in the games that have one size.
Size = tuple[int, int] | None

# A short search is repeated and the quickest counts, since any pause would swamp its time.
REPEATS = 4
SHORT_SECONDS = 0.05


class Method(NamedTuple):
    """An algorithm, with or without the transposition table."""

    algorithm: str
    table: bool


class Trial(NamedTuple):
    """One search. `info` is None if it did not finish in time."""

    size: Size
    method: Method
    depth: int
    info: Info | None


def _search(engine: Engine, board: Board, depth: int, seconds: float) -> Info | None:
    # A time limit would make the search deepen step by step, so a timer stops it instead.
    control = SearchControl()
    timer = threading.Timer(seconds, control.stop)
    engine.new_game()
    engine.get_ready()
    timer.start()
    try:
        info = engine.search(board, Limit(depth=depth), control=control).info
    finally:
        timer.cancel()
    return info if info.depth == depth else None


def _quickest(engine: Engine, board: Board, depth: int, seconds: float) -> Info | None:
    best = _search(engine, board, depth, seconds)
    for _ in range(REPEATS - 1):
        if best and best.time < SHORT_SECONDS:
            again = _search(engine, board, depth, seconds) or best
            best = min(best, again, key=lambda info: info.time)
    return best


def run_trials(
    boards: Sequence[Board],
    methods: Sequence[Method],
    depths: Sequence[int],
    *,
    seconds: float,
    hash_mib: int,
) -> Iterator[Trial]:
    """Each search starts on an empty table. Once one is out of time, no deeper one is tried."""
    for board in boards:
        game = board.game
        size = game.settings[:2] if game.is_sized else None
        with Engine(game=game.name, hash=hash_mib, **game.settings._asdict()) as engine:
            for method in methods:
                engine.configure(algorithm=method.algorithm, textbook_table=method.table)
                in_time = True
                for depth in depths:
                    info = _quickest(engine, board, depth, seconds) if in_time else None
                    in_time = info is not None
                    yield Trial(size, method, depth, info)
