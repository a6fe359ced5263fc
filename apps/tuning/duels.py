"""Pairs of quick games between two settings of the checkers kernel, inside one process."""

import random
import threading
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.apps.jobs.executor import worker_cache
from crownhead.endgames.catalogue import Catalogue, folders_for
from crownhead.games.checkers.network import Network

if TYPE_CHECKING:
    from crownhead.ext.checkers import kernel
else:
    kernel = ext.load("checkers.kernel_tunable")

# As in the matches of docs/figures.md. Small databases leave the endings to the search.
DATABASE_PIECES = 4
HASH_MIB = 4
# An opening is a few random moves with twelve or eleven men, and so no ballot. It is lopsided, but
# not lost, by a search of so many nodes: even openings are nearly all drawn, and tell nothing.
OPENING_PLIES = range(4, 9)
OPENING_NODES = 3000
OPENING_SCORES = range(12, 50)
# Games end early once both sides agree on such a score for so many plies.
WINNING_SCORE, WINNING_PLIES = 200, 4
DRAWING_SCORE, DRAWING_PLIES = 3, 10
DRAW_PLIES = 50

# The margins belong to the process, in which a cluster's worker may run several threads.
_PLAYING = threading.Lock()

Margins = tuple[int, ...]


class Side(NamedTuple):
    """`margins` are all of `usual_margins`, in order."""

    margins: Margins
    network: Network


class Duel(NamedTuple):
    """So many pairs of games. A move takes the `seconds`, if there are any, or else the `nodes`."""

    first: Side
    second: Side
    pairs: int
    nodes: int
    seconds: float
    seed: str


@cache
def usual_margins() -> dict[str, tuple[int, int]]:
    """The value and the step of each, as in ext/search/margins.h."""
    return kernel.tunable_margins()


def usual_values() -> dict[str, int]:
    return {name: value for name, (value, _) in usual_margins().items()}


def play_duel(duel: Duel) -> list[float]:
    """The first side's mean score in each pair."""
    usual = tuple(usual_values().values())
    with _PLAYING:
        judge = _Player(Side(usual, duel.second.network), OPENING_NODES, 0)
        first, second = (_Player(side, duel.nodes, duel.seconds) for side in duel[:2])
        openings = _openings(judge, random.Random(duel.seed))
        return [
            (_play(opening.copy(), first, second) + 1 - _play(opening, second, first)) / 2
            for _, opening in zip(range(duel.pairs), openings, strict=False)
        ]


@worker_cache
def _databases() -> Catalogue:
    return Catalogue(folders_for(""), DATABASE_PIECES)


class _Player:
    def __init__(self, side: Side, nodes: int, seconds: float) -> None:
        self._margins, self._nodes, self._seconds = side.margins, nodes, seconds
        width, _, parameters, gauges = side.network
        self._evaluator = kernel.Evaluator(kernel.Weights(width, parameters, gauges))
        self._evaluator.use_tablebase(_databases().tables.address(DATABASE_PIECES), rule_free=True)
        self.searcher = kernel.Searcher(HASH_MIB, 1)

    def think(self, state: kernel.State, moves: list[str]) -> tuple[str, int]:
        kernel.set_margins(self._margins)
        self.searcher.prepare(
            state,
            self._evaluator,
            moves,
            bytearray(2),
            depth=0,
            nodes=0 if self._seconds else self._nodes,
            target_seconds=0,
            max_seconds=self._seconds,
            multipv=1,
            draw_plies=DRAW_PLIES,
            algorithm=0,
            textbook_table=False,
        )
        self.searcher.run(None, False)
        _, _, score, line, _ = self.searcher.lines()[0]
        return line[0], score


def _openings(judge: _Player, chance: random.Random) -> Iterator[kernel.State]:
    while True:
        black, white, is_short = 0xFFF, 0xFFF << 20, chance.random() < 0.75
        black -= is_short << chance.randrange(12)
        white -= is_short << 20 + chance.randrange(12)
        state = kernel.State((black, white, 0, 0, 0))
        for _ in range(chance.choice(OPENING_PLIES)):
            state.push(chance.choice(state.moves()).encode())
        if state.is_quiet() and abs(judge.think(state, state.moves())[1]) in OPENING_SCORES:
            yield state


def _play(state: kernel.State, first: _Player, second: _Player) -> float:
    """The result for `first`, who moves first."""
    first.searcher.clear()
    second.searcher.clear()
    side, scores = state.side(), list[int]()
    while moves := state.moves():
        if state.reversible_plies() >= DRAW_PLIES or state.occurrences() >= 3:
            return 0.5
        if len(moves) > 1:
            player, sign = (first, 1) if state.side() == side else (second, -1)
            moves[0], score = player.think(state, moves)
            scores.append(sign * score)
            if (result := _agreed_result(scores)) is not None:
                return result
        state.push(moves[0].encode())
    return float(state.side() != side)


def _agreed_result(scores: list[int]) -> float | None:
    if len(scores) >= DRAWING_PLIES and max(map(abs, scores[-DRAWING_PLIES:])) <= DRAWING_SCORE:
        return 0.5
    last = scores[-WINNING_PLIES:]
    if len(last) == WINNING_PLIES and (min(last) >= WINNING_SCORE or max(last) <= -WINNING_SCORE):
        return float(last[0] > 0)
    return None
