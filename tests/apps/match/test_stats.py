"""The statistics, against simulated matches whose true Elo gap is known."""

import math
from collections import Counter
from itertools import islice
from random import Random
from statistics import fmean, stdev

import pytest

from crownhead.apps.match.stats import Sprt, confidence_above, elo_of, expected_score, rate
from support.simulated_matches import STYLES, confidences, misses, play, sprt_outcomes, sure

both_kinds_of_engine = pytest.mark.parametrize("timed", [False, True])


def scores_of(*pairs):
    return {place / 4: count for place, count in enumerate(pairs) if count}


@pytest.mark.parametrize(("score", "elo"), [(0.5, 0), (0.75, 190.85), (1 / 11, -400)])
def test_elo_follows_the_logistic_curve(score, elo):
    assert elo_of(score) == pytest.approx(elo, abs=0.01)


@both_kinds_of_engine
@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tiny_deck_gives_no_figure_however_often_it_is_dealt(size, timed):
    for tally in play(Random(1), "sharp", 300, size, timed=timed):
        assert tally.rating is None
        assert Sprt(0, 1000).verdict(tally.scores) is None


@both_kinds_of_engine
@pytest.mark.parametrize("size", [6, 10, 43, 156])
def test_the_interval_and_superiority_err_no_more_than_they_say(size, timed):
    def sample(elo):
        return [x for style in STYLES for x in confidences(120, style, elo, size, timed=timed)]

    assert misses(sample(30)) < 0.07
    assert sure(sample(0)) < 0.07


@both_kinds_of_engine
@pytest.mark.parametrize(("size", "elo"), [(10, 250), (43, 60), (156, 60)])
def test_the_sequential_test_errs_no_more_than_it_says(size, elo, timed):
    outcomes = [
        outcome
        for style in STYLES
        for outcome in sprt_outcomes(40, Sprt(0, elo), style, size, timed=timed)
    ]
    wrong, right, _ = map(fmean, zip(*outcomes, strict=True))
    assert wrong < 0.07
    assert right > 0.65


def test_with_a_large_deck_the_test_is_as_quick_as_wald_s():
    sprt = Sprt(0, 20)
    *_, tally = islice(play(Random(1), "sharp", 10, 5000, timed=False), 5000)
    spread = stdev(tally.scores.elements())
    wald = 0.9 * sprt.bounds[1] * 2 * (spread / (expected_score(20) - 0.5)) ** 2
    outcomes = sprt_outcomes(80, sprt, "sharp", 5000, timed=False)
    _, right, pairs = map(fmean, zip(*outcomes, strict=True))
    assert right > 0.91
    assert pairs < 1.2 * wald


def test_with_a_large_deck_the_figures_agree_with_the_normal_approximation():
    scores = scores_of(200, 2300, 5000, 2450, 250)
    samples = list(Counter(scores).elements())
    mean, error = fmean(samples), stdev(samples) / math.sqrt(len(samples))
    expected = [elo_of(mean + z * error) for z in (0, -1.96, 1.96)]
    assert rate(scores)[:3] == pytest.approx(expected, abs=0.03)
    score1 = expected_score(5)
    ratio = (score1 - 0.5) * (2 * mean - 0.5 - score1) / (2 * error**2)
    assert Sprt(0, 5).log_likelihood_ratio(scores) == pytest.approx(ratio, rel=0.01)


@pytest.mark.parametrize(("lost", "won"), [(1, 6), (30, 3), (500, 1), (0, 9)])
def test_on_openings_that_are_won_or_lost_the_ratio_is_the_binomial_one(lost, won):
    chance = expected_score(200)
    expected = won * math.log(2 * chance) + lost * math.log(2 * (1 - chance))
    ratio = Sprt(0, 200).log_likelihood_ratio(scores_of(lost, 0, 0, 0, won))
    assert ratio == pytest.approx(expected, abs=1e-6)


def test_the_interval_ends_where_the_confidence_is_one_in_forty():
    scores = scores_of(1, 2, 30, 9, 0)
    _, low, high, superiority = rate(scores)
    found = [confidence_above(scores, expected_score(elo)) for elo in (low, high, 0)]
    assert found == pytest.approx([0.975, 0.025, superiority], abs=1e-5)


def test_a_run_of_draws_leaves_room_for_three_lost_openings():
    rating = rate({0.5: 300})
    assert (rating.elo, rating.superiority) == (0, 0.5)
    assert expected_score(rating.low) == pytest.approx(0.5 - 0.5 * 3 / 300, abs=1e-4)


def test_a_clean_sweep_has_only_a_lower_bound():
    won, lost = rate({1.0: 20}), rate({0.0: 20})
    assert 0 < won.low < won.elo == won.high == math.inf
    assert (lost.low, lost.high) == (-math.inf, pytest.approx(-won.low, abs=0.01))


@pytest.mark.parametrize("sprt", [Sprt(0, 5), Sprt(-10, 30, 0.01, 0.2), Sprt(0, 100)])
def test_a_test_knows_the_fewest_openings_that_can_decide_it(sprt):
    def can_decide(openings):
        return any(sprt.verdict({step / 20: openings}) for step in range(21))

    assert can_decide(sprt.min_openings)
    assert not can_decide(sprt.min_openings - 1)
