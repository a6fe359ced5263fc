"""Matches between imagined engines whose true gap is known, to measure the statistics' errors.

`python tests/support/simulated_matches.py [MATCHES]` prints the table in docs/figures.md.
"""

import math
import sys
from functools import cache
from itertools import accumulate, islice, product
from random import Random
from statistics import NormalDist, fmean

from crownhead.apps.match.standings import Tally
from crownhead.apps.match.stats import MIN_OPENINGS, Sprt, confidence_above, expected_score
from crownhead.apps.match.tournament import MAX_SPRT_DEALS

DECKS = (1, 2, 5, 6, 10, 43, 156)
_SPREAD = [NormalDist().inv_cdf((step + 0.5) / 20) for step in range(20)]
#: How hard it is to win a game, and how much each kind of opening suits the first engine.
STYLES = {
    "sharp": (1.5, _SPREAD),
    "drawish": (4.5, _SPREAD),
    "one trap in 20": (3.5, [-12] + [0] * 19),
}
COLOUR_EDGES = (0, 1, 2)


def _game_chances(lead, hardness):
    loss, win = (1 / (1 + math.exp(hardness + sign * lead)) for sign in (1, -1))
    return loss, 1 - loss - win, win


def _pair_chances(lead, edge, hardness):
    first, second = (_game_chances(lead + sign * edge, hardness) for sign in (1, -1))
    return [sum(first[a] * second[n - a] for a in range(3) if 0 <= n - a < 3) for n in range(5)]


@cache
def opening_kinds(style, elo):
    """Each kind's cumulative chances of a pair's five results. Over all kinds the gap is `elo`."""
    hardness, suits = STYLES[style]
    low, high = -20, 20
    for _ in range(40):
        lead = (low + high) / 2
        kinds = [
            _pair_chances(lead + suit, edge, hardness)
            for suit, edge in product(suits, COLOUR_EDGES)
        ]
        score = fmean(sum(n / 4 * chance for n, chance in enumerate(kind)) for kind in kinds)
        low, high = (lead, high) if score < expected_score(elo) else (low, lead)
    return [list(accumulate(kind)) for kind in kinds]


def play(random, style, elo, size, *, timed):
    """The tally after each pair. Timed engines play an opening afresh; others repeat it."""
    tally, deck = Tally(), []
    for round_ in range(size * MAX_SPRT_DEALS):
        if round_ < size:
            deck.append([random.choice(opening_kinds(style, elo)), None])
        opening = deck[round_ % size]
        if timed or round_ < size:
            opening[1] = random.choices(range(5), cum_weights=opening[0])[0]
        tally.add_pair(round_ % size, opening[1])
        yield tally


def confidences(matches, style, elo, size, *, timed):
    """How sure each match is that the gap is above its true value. Between equals, that is LOS.

    A match ends at some point of its first five deals, so its clusters differ in size.
    """
    random = Random(f"{style} {elo} {size} {timed}")
    for _ in range(matches):
        rounds = random.randint(size, 5 * size) if timed else size
        *_, tally = islice(play(random, style, elo, size, timed=timed), rounds)
        yield confidence_above(tally.scores, expected_score(elo))


def misses(found):
    """How often the 95% interval leaves out the true gap."""
    return fmean(not 0.025 <= confidence <= 0.975 for confidence in found)


def sure(found):
    """How often the confidence passes 95%, on the side where it does so more."""
    return max(fmean(sign * (value - 0.5) > 0.45 for value in found) for sign in (1, -1))


def verdicts(matches, sprt, style, elo, size, *, timed):
    """Each match's verdict, if any, and the pairs that it took.

    It looks after every pair, except that it saves time while the ratio is far from both bounds.
    """
    random = Random(f"{sprt} {style} {elo} {size} {timed}")
    lower, upper = sprt.bounds
    stride = sprt.min_openings / upper / 2
    rounds = size if size < sprt.min_openings or not timed else None
    for _ in range(matches):
        next_look = 0
        for pairs, tally in enumerate(islice(play(random, style, elo, size, timed=timed), rounds)):
            if pairs >= next_look:
                ratio = sprt.log_likelihood_ratio(tally.scores)
                room = min(ratio - lower, upper - ratio)
                if room <= 0:
                    break
                next_look = pairs + room * stride * (1 + pairs // size)
        yield sprt.verdict(tally.scores), pairs + 1


def sprt_outcomes(matches, sprt, style, size, *, timed):
    """With H0 true and then H1: the shares of wrong and right verdicts, and the mean pairs."""
    for elo, right in ((sprt.elo0, "H0"), (sprt.elo1, "H1")):
        found = list(verdicts(matches, sprt, style, elo, size, timed=timed))
        yield (
            fmean(verdict not in (None, right) for verdict, _ in found),
            fmean(verdict == right for verdict, _ in found),
            fmean(pairs for _, pairs in found),
        )


def _row(matches, size, timed):
    """Errors are those of the worst style and hypothesis; right verdicts are the mean over all."""
    cells = ["none given"] * 2
    if size >= MIN_OPENINGS:
        found = {
            (style, elo): list(confidences(matches, style, elo, size, timed=timed))
            for style, elo in product(STYLES, (0, 30))
        }
        cells = [
            f"{max(map(misses, found.values())):.1%}",
            f"{max(sure(found[style, 0]) for style in STYLES):.1%}",
        ]
    for sprt in (Sprt(0, 20), Sprt(0, 60), Sprt(0, 250)):
        outcomes = (sprt_outcomes(matches, sprt, style, size, timed=timed) for style in STYLES)
        wrong, right, _ = zip(*(outcome for both in outcomes for outcome in both), strict=True)
        cells.append(f"{max(wrong):.1%} / {fmean(right):.0%}" if any(right) else "no verdict")
    return " | ".join([str(size), "timed" if timed else "repeatable", *cells])


def main(matches=1000):
    tests = " | ".join(f"SPRT 0,{elo}: wrong / right" for elo in (20, 60, 250))
    print(f"| Openings | Engines | Interval misses | LOS over 95% between equals | {tests} |")
    print("|---" * 7 + "|")
    for size, timed in [*product(DECKS, (False, True)), (2253, False)]:
        print(f"| {_row(matches, size, timed)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
