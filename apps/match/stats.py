"""Elo and sequential tests, with the opening as the unit of evidence.

What is estimated is the mean score over openings of the deck's kind. The games of one opening are
not independent: a lopsided one gives each engine a win, and one that suits an engine suits it in
every round. So they form a cluster, whose mean is one sample however often it is played.

All figures come from the empirical likelihood of those samples, over every distribution of scores
from 0 to 1. Unlike a standard error it allows for results that have not been seen yet, so a few
openings that happen to agree prove nothing.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

#: How many openings have each mean score.
Scores = Mapping[float, float]

# With fewer, equal engines could give one of them every opening more than 1 time in 20.
MIN_OPENINGS = 6
# So much of an opening is taken to have gone wholly the way of the score that is being tested.
# It gives the rule of three: what n openings never showed may still happen 3 times in n.
CONTRARY_OPENINGS = 1 / 3
INTERVAL_STEPS = 1 << 22
MAX_NEWTON_STEPS = 50


class Rating(NamedTuple):
    """An Elo difference, its 95% interval, and the likelihood of superiority. May be infinite."""

    elo: float
    low: float
    high: float
    superiority: float


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def rate(scores: Scores) -> Rating | None:
    """None while there are too few openings."""
    if sum(scores.values()) < MIN_OPENINGS:
        return None

    def limit(level: float) -> float:
        steps = range(1, INTERVAL_STEPS)
        step = bisect_left(
            steps, True, key=lambda at: confidence_above(scores, at / INTERVAL_STEPS) < level
        )
        return elo_of(step / len(steps))

    return Rating(elo_of(_mean(scores)), limit(0.975), limit(0.025), confidence_above(scores, 0.5))


def _mean(scores: Scores) -> float:
    return math.fsum(score * count for score, count in scores.items()) / sum(scores.values())


def confidence_above(scores: Scores, target: float) -> float:
    """The confidence that the true mean is above `target`, by Wilks' theorem."""
    side = 1 if _mean(scores) > target else -1
    contrary = (1 - side) / 2
    doubted = {**scores, contrary: scores.get(contrary, 0) + CONTRARY_OPENINGS}
    if side * (_mean(doubted) - target) <= 0:
        return 0.5
    return NormalDist().cdf(side * math.sqrt(2 * _misfit(doubted, target)))


@dataclass(frozen=True)
class Sprt:
    """A test of H1, that the gap is `elo1`, against H0, that it is `elo0`.

    It wrongly accepts H1 at the rate `alpha`, and H0 at the rate `beta`.
    """

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    @property
    def min_openings(self) -> int:
        """Fewer can give no verdict, since one opening says no more than if it were lost or won."""
        steps = (self._ratio({0: 1}), self._ratio({1: 1}))
        needed = min(bound / step for bound, step in zip(self.bounds, steps, strict=True))
        return max(math.ceil(needed), MIN_OPENINGS)

    def log_likelihood_ratio(self, scores: Scores) -> float:
        return self._ratio(scores) if sum(scores.values()) >= MIN_OPENINGS else 0.0

    def verdict(self, scores: Scores) -> str | None:
        """`H0` or `H1` once one is accepted."""
        ratio = self.log_likelihood_ratio(scores)
        lower, upper = self.bounds
        return "H0" if ratio <= lower else "H1" if ratio >= upper else None

    def _ratio(self, scores: Scores) -> float:
        first, second = (_misfit(scores, expected_score(elo)) for elo in (self.elo0, self.elo1))
        return first - second


def _misfit(scores: Scores, mean: float) -> float:
    """The log likelihood that the scores lose under the likeliest distribution with this mean.

    By Lagrange's method that divides each frequency by 1 + tilt * (score - mean). The tilt is found
    by Newton's method; at the end of its range, the rest of the probability lies on 0 or on 1.
    """
    gaps = [(score - mean, count) for score, count in scores.items()]
    low, tilt, high = -1 / (1 - mean), 0.0, 1 / mean
    for _ in range(MAX_NEWTON_STEPS):
        slope = curvature = 0.0
        for gap, count in gaps:
            term = gap / (1 + tilt * gap)
            slope += count * term
            curvature += count * term * term
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        if abs(slope) * (high - low) < 1e-9:
            break
        # Never quite to the end, where a score of 0 or 1 would be impossible.
        tilt += min(max(slope / curvature, 0.99 * (low - tilt)), 0.99 * (high - tilt))
    return max(sum(count * math.log1p(tilt * gap) for gap, count in gaps), 0.0)
