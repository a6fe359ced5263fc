"""How many positions a second `crownhead.arrays` takes on one core, its checks included."""

from collections.abc import Callable, Iterator
from functools import partial
from time import process_time

import numpy as np
from numpy.typing import NDArray

from crownhead import Board, Engine, arrays

POSITIONS = 1_000_000
_GAMES_AT_ONCE = 2000
_MAX_PLIES = 100
# The masks of all the positions at once would take gigabytes.
_MASKS_AT_ONCE = 4096

Rows = NDArray[np.uint32]


def measure(engine: Engine, count: int = POSITIONS) -> Iterator[str]:
    """The positions are shuffled, so that none is helped by the one before it."""
    random = np.random.default_rng(0)
    games, endgames = from_random_games(count, random), engine.endgames
    batches = np.array_split(games, -(-count // _MASKS_AT_ONCE))
    yield _rate("evaluate", count, lambda: arrays.evaluate(games, engine))
    for pieces in range(4, endgames.pieces + 1):
        rows = random_endings(count, pieces, random)
        yield _rate(f"probe {pieces} pieces", count, partial(arrays.probe, rows, endgames))
    yield _rate("planes", count, lambda: [len(arrays.planes(rows)) for rows in batches])
    yield _rate("legal mask", count, lambda: [len(arrays.legal_mask(rows)) for rows in batches])


def from_random_games(count: int, random: np.random.Generator) -> Rows:
    found: list[Rows] = []
    while sum(map(len, found)) < count:
        rows = arrays.positions([Board()]).repeat(min(_GAMES_AT_ONCE, count // 50 + 1), axis=0)
        for _ in range(_MAX_PLIES):
            found.append(rows)
            games, moves = np.divmod(np.flatnonzero(arrays.legal_mask(rows)), len(arrays.MOVES))
            going, firsts, choices = np.unique(games, return_index=True, return_counts=True)
            rows = arrays.play(rows[going], moves[firsts + random.integers(choices)])
    return random.permutation(np.concatenate(found))[:count]


def random_endings(count: int, pieces: int, random: np.random.Generator) -> Rows:
    """With sides as level as may be, a third of them kings, and captures pending or not."""
    squares = random.random((count, 32), np.float32).argsort(axis=1)[:, :pieces]
    bits = 1 << squares
    is_black = np.arange(pieces) % 2 == 0
    is_king = (random.random(bits.shape) < 1 / 3) | np.where(is_black, squares >= 28, squares < 4)
    sets = [(bits * chosen).sum(axis=1) for chosen in (is_black, ~is_black, is_king)]
    return arrays.positions(np.stack([*sets, random.integers(2, size=count)], axis=1))


def _rate(name: str, count: int, work: Callable[[], object]) -> str:
    start = process_time()
    work()
    # The clock of Windows moves in steps.
    return f"{name}: {count / max(process_time() - start, 1e-3):,.0f} positions a second"
