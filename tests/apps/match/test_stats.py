"""The statistics, against simulated matches whose true Elo gap is known."""

import math
from random import Random

import pytest

from crownhead.apps.match.stats import Sprt, elo_of, rate


def pair_chances(elo, decisive=0.3, bias=0.12):
    """The chances of a pair's five results, where the opening favours one colour by `bias`."""
    lead = 1 / (1 + 10 ** (-elo / 400)) - 0.5
    first, second = (
        (decisive / 2 - edge, 1 - decisive, decisive / 2 + edge)
        for edge in (lead + bias * (1 - 8 * abs(lead)), lead - bias * (1 - 8 * abs(lead)))
    )
    assert min(first + second) >= 0
    return [sum(first[a] * second[n - a] for a in range(3) if 0 <= n - a < 3) for n in range(5)]


def play(random, chances, pairs):
    results = random.choices(range(5), chances, k=pairs)
    return [results.count(result) for result in range(5)]


@pytest.mark.parametrize(("score", "elo"), [(0.5, 0), (0.75, 190.85), (1 / 11, -400)])
def test_elo_follows_the_logistic_curve(score, elo):
    assert elo_of(score) == pytest.approx(elo, abs=0.01)


@pytest.mark.parametrize("elo", [0, 20, -60])
def test_the_interval_holds_the_true_gap_19_times_in_20(elo):
    random, chances = Random(1), pair_chances(elo)
    ratings = [rate(play(random, chances, 250)) for _ in range(2000)]
    assert 0.935 < sum(rating.low <= elo <= rating.high for rating in ratings) / 2000 < 0.97
    assert sum(rating.elo for rating in ratings) / 2000 == pytest.approx(elo, abs=0.7)


def test_between_equals_superiority_passes_90_percent_one_time_in_ten():
    random, chances = Random(2), pair_chances(0)
    sure = sum(rate(play(random, chances, 250)).superiority > 0.9 for _ in range(2000))
    assert 0.08 < sure / 2000 < 0.12


def test_a_run_of_draws_is_not_certainty():
    rating = rate([0, 0, 10, 0, 0])
    assert (rating.elo, rating.superiority) == (0, 0.5)
    assert rating.low < -30 < 30 < rating.high


def test_a_clean_sweep_has_only_a_lower_bound():
    rating = rate([0, 0, 0, 0, 20])
    assert 0 < rating.low < rating.elo == rating.high == math.inf
    assert rate([0] * 5) is None


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (20, "H0")])
def test_the_sequential_test_errs_as_often_as_it_says(elo, wrong):
    random, chances, sprt = Random(3), pair_chances(elo), Sprt(0, 20, alpha=0.1, beta=0.1)
    verdicts = []
    for _ in range(300):
        pairs = [0] * 5
        while not sprt.verdict(pairs):
            pairs = [a + b for a, b in zip(pairs, play(random, chances, 20), strict=True)]
        verdicts.append(sprt.verdict(pairs))
    assert 0.03 < verdicts.count(wrong) / 300 < 0.13


def test_the_likelihood_ratio_agrees_with_the_normal_approximation_on_many_pairs():
    pairs = [200, 2300, 5000, 2450, 250]
    total = sum(pairs)
    mean = sum(count * i / 4 for i, count in enumerate(pairs)) / total
    variance = sum(count * (i / 4 - mean) ** 2 for i, count in enumerate(pairs)) / total
    score0, score1 = 0.5, 1 / (1 + 10 ** (-5 / 400))
    expected = total * (score1 - score0) * (2 * mean - score0 - score1) / (2 * variance)
    assert Sprt(0, 5).log_likelihood_ratio(pairs) == pytest.approx(expected, rel=0.01)


def test_a_few_lucky_pairs_decide_nothing():
    assert Sprt(0, 5).verdict([0, 0, 0, 5, 0]) is None
    assert Sprt(0, 5).verdict([0, 0, 30, 0, 0]) is None
