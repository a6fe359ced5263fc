"""Fits Othello's classic evaluation to its own games, by least squares."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from crownhead import Board, ext
from crownhead.apps.jobs.executor import Workers
from crownhead.games.othello import DISC, Othello

if TYPE_CHECKING:
    from crownhead.ext.othello import fitting
else:
    fitting = ext.load("othello.fitting")

GENERATIONS = 8
DEPTH = 4
EXACT_EMPTIES = 10
# Good play alone would never show what a bad square costs.
MAX_RANDOM_PLIES = 30
# TD(lambda): this share of a label is the next position's, and the rest its own search score.
LAMBDA = 0.9
# Games that are long decided would have the largest errors, and matter least.
MAX_SCORE = 24 * DISC
GAMES_PER_TASK = 100
FEATURES, STAGES = fitting.table_shape()

SOURCE = '''\
# Made by `{command}`.
# In hundredths of a disc: in the opening, in the endgame, and on the full board.

cdef extern from *:
    """
    static const int OTHELLO_WEIGHTS[] = {{
{rows}
    }};
    """
    const int* WEIGHTS "OTHELLO_WEIGHTS"
'''


def _samples(weights: list[int], seed: str) -> Iterator[list[int]]:
    """For each position of one game, the slope of the score in each weight, then the label."""
    random, board = Random(seed), Board(Othello.name)
    for _ in range(random.randint(4, MAX_RANDOM_PLIES)):
        if moves := board.legal_moves:
            board.push(random.choice(moves))
    played = fitting.play_out(board.state.fields(), weights, DEPTH, EXACT_EMPTIES)
    label: float | None = None
    for slopes, score in reversed(played):
        label = score if label is None else (1 - LAMBDA) * score - LAMBDA * label
        if slopes and abs(score) <= MAX_SCORE:
            yield [*slopes, round(label)]


def _gram_matrix(weights: list[int], seeds: list[str]) -> NDArray[np.int64]:
    """In integers, so that the order of adding makes no difference."""
    rows = [row for seed in seeds for row in _samples(weights, seed)]
    samples = np.array(rows, np.int64).reshape(-1, len(weights) + 1)
    return samples.T @ samples


def fit_weights(
    games: int, seed: int, workers: Workers, on_games: Callable[[int], None]
) -> list[int]:
    """The first generation plays with no knowledge, so the shipped weights have no part in it."""
    weights = [0] * (len(FEATURES) * STAGES)
    for generation in range(GENERATIONS):
        seeds = [f"{seed} {generation} {game}" for game in range(games)]
        tasks = [seeds[first : first + GAMES_PER_TASK] for first in range(0, games, GAMES_PER_TASK)]
        gram = np.zeros((len(weights) + 1,) * 2, np.int64)
        for task, part in zip(
            tasks, workers.map(partial(_gram_matrix, weights), tasks), strict=True
        ):
            gram += part
            on_games(len(task))
        solution = np.linalg.lstsq(gram[:-1, :-1], gram[:-1, -1])[0]
        weights = [round(fitting.SLOPE_UNIT * weight) for weight in solution.tolist()]
    return weights


def as_source(weights: list[int], command: str) -> str:
    """The text of ext/othello/weights.pxd."""
    rows = (
        "    " + "".join(f"{weight:7}," for weight in row) + f"  /* {name} */"
        for name, row in zip(FEATURES, np.reshape(weights, (-1, STAGES)), strict=True)
    )
    return SOURCE.format(command=command, rows="\n".join(rows))
