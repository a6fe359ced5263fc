"""Simultaneous perturbation (Spall, 1992), and the sequential test of what it finds.

In each duel every margin is a step too high for one side and a step too low for the other, at
random, and all then move a little towards the winner's.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import tee
from math import floor

from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.journal import Journal
from crownhead.apps.match.stats import Scores, Sprt
from crownhead.apps.tuning.duels import Duel, Margins, Side, play_duel, usual_margins, usual_values
from crownhead.games.checkers.network import Network

PAIRS_PER_DUEL = 4
GAMES_PER_DUEL = 2 * PAIRS_PER_DUEL
# The duels of a round start from the same values, so the result is the same for any workers.
ROUNDS = 100
# A game more won than lost moves each margin by this many steps over the run's games, at first. It
# suits a margin that costs about 1 Elo when it is a step from its best.
GAIN = 600
MAX_STEPS_PER_GAME = 0.03
# How far a margin may go from its usual value.
MAX_STEPS = 4


def allowed_values(name: str) -> range:
    """Some are divisors, so none is brought down to zero."""
    value, step = usual_margins()[name]
    return range(max(value - MAX_STEPS * step, min(value, 1)), value + MAX_STEPS * step + 1)


@dataclass
class Tuning:
    """`on_games` hears of each duel's games, also of those that the journal had."""

    network: Network
    nodes: int
    seconds: float
    seed: int
    workers: Workers
    journal: Journal
    on_games: Callable[[int], None]

    def __post_init__(self) -> None:
        self._played: dict[str, list[float]] = dict(entry for _, entry in self.journal.entries())

    def tune(self, start: Mapping[str, int], names: list[str], games: int) -> dict[str, int]:
        """All the margins, after so many games in which those `names` may move."""
        values: dict[str, float] = dict(start)
        duels = -(-games // GAMES_PER_DUEL)
        round_size = -(-duels // ROUNDS)
        for first in range(0, duels, round_size or 1):
            numbers = range(first, min(first + round_size, duels))
            trials = [self._trial(values, names, f"{self.seed} tune {n}") for n in numbers]
            rate = min(GAIN / games, MAX_STEPS_PER_GAME) * (1 - first / duels)
            for (shifts, _), scores in zip(trials, self._play(d for _, d in trials), strict=True):
                lead = sum(4 * score - 2 for score in scores)
                for name, shift in shifts.items():
                    values[name] = _allowed(name, values[name] + rate * lead * shift)
        return {name: round(value) for name, value in values.items()}

    def test(self, new: Mapping[str, int], sprt: Sprt, games: int) -> Scores:
        """The pairs of `new` against the usual margins, up to a verdict or so many games."""
        sides = tuple(new.values()), tuple(usual_values().values())
        numbers = range(-(-games // GAMES_PER_DUEL))
        scores = Counter[float]()
        for pairs in self._play(self._duel(*sides, f"{self.seed} test {n}") for n in numbers):
            scores.update(pairs)
            if sprt.verdict(scores):
                break
        return scores

    def _trial(
        self, values: Mapping[str, float], names: list[str], seed: str
    ) -> tuple[dict[str, int], Duel]:
        chance = random.Random(seed)
        shifts = {name: chance.choice((-1, 1)) * usual_margins()[name][1] for name in names}
        # Rounded at random, so that a small margin feels a move of less than one.
        whole = {name: floor(value + chance.random()) for name, value in values.items()}
        first, second = (
            tuple(int(_allowed(name, whole[name] + sign * shifts.get(name, 0))) for name in whole)
            for sign in (1, -1)
        )
        return shifts, self._duel(first, second, seed)

    def _duel(self, first: Margins, second: Margins, seed: str) -> Duel:
        sides = Side(first, self.network), Side(second, self.network)
        return Duel(*sides, PAIRS_PER_DUEL, self.nodes, self.seconds, seed)

    def _play(self, duels: Iterable[Duel]) -> Iterator[list[float]]:
        duels, ahead = tee(duels)
        results = self.workers.map(play_duel, (d for d in ahead if d.seed not in self._played))
        for duel in duels:
            if (scores := self._played.get(duel.seed)) is None:
                self.journal.add((duel.seed, scores := next(results)))
            self.on_games(GAMES_PER_DUEL)
            yield scores


def _allowed(name: str, value: float) -> float:
    allowed = allowed_values(name)
    return min(max(value, allowed[0]), allowed[-1])
