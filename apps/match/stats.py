"""Elo and sequential tests from pairs of games.

The two games of an opening are not independent: a lopsided one gives each engine a win. So the
sample is the pair, and the data are five counts: the pairs worth 0, 1/2, 1, 3/2 and 2 points.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)
Z_95 = NormalDist().inv_cdf(0.975)
# Half a lost and half a won pair widen the spread, or a run of draws would pass for certainty.
PRIOR_PAIRS = (0.5, 0.0, 0.0, 0.0, 0.5)
# An outcome that has not been seen yet must stay possible.
UNSEEN_COUNT = 1e-3
BISECTIONS = 50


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


def rate(pairs: Sequence[int]) -> Rating | None:
    """The rating that five counts of pairs show, or None while there are none."""
    total = sum(pairs)
    if not total:
        return None
    mean = sum(count * score for count, score in zip(pairs, PAIR_SCORES, strict=True)) / total
    squares = sum(
        (count + prior) * (score - mean) ** 2
        for count, prior, score in zip(pairs, PRIOR_PAIRS, PAIR_SCORES, strict=True)
    )
    error = math.sqrt(squares) / total
    low, high = elo_of(mean - Z_95 * error), elo_of(mean + Z_95 * error)
    return Rating(elo_of(mean), low, high, NormalDist().cdf((mean - 0.5) / error))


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

    def log_likelihood_ratio(self, pairs: Sequence[int]) -> float:
        """Each hypothesis is given the likeliest five probabilities that have its mean score."""
        if not any(pairs):
            return 0.0
        counts = [count or UNSEEN_COUNT for count in pairs]
        return _best_fit(counts, self.elo1) - _best_fit(counts, self.elo0)

    def verdict(self, pairs: Sequence[int]) -> str | None:
        """`H0` or `H1` once one is accepted."""
        ratio = self.log_likelihood_ratio(pairs)
        lower, upper = self.bounds
        return "H0" if ratio <= lower else "H1" if ratio >= upper else None


def _best_fit(counts: Sequence[float], elo: float) -> float:
    """The greatest log likelihood under a fixed mean, less a constant.

    By Lagrange's method each frequency is divided by 1 + tilt * (score - mean), with the one tilt
    that gives that mean.
    """
    mean = expected_score(elo)
    terms = [(count, score - mean) for count, score in zip(counts, PAIR_SCORES, strict=True)]
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(BISECTIONS):
        tilt = (low + high) / 2
        if sum(count * gap / (1 + tilt * gap) for count, gap in terms) > 0:
            low = tilt
        else:
            high = tilt
    return -sum(count * math.log1p(tilt * gap) for count, gap in terms)
