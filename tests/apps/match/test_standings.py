from random import Random

import pytest

from crownhead.apps.match.records import Ending, Fixture, PlayedGame, Ply
from crownhead.apps.match.report import summary
from crownhead.apps.match.schedule import fixtures, open_deck, pairings
from crownhead.apps.match.settings import Pace, Player, Rules
from crownhead.apps.match.standings import Standings
from crownhead.openings import Opening


def summary_of(games, names="AB"):
    standings = Standings(names, pairings(len(names), gauntlet=False), None)
    for game in games:
        standings.add(game)
    return summary(standings, [Player((name,), Pace()) for name in names], finished=True)


def game(plies, black=0, ending=Ending.NORMAL):
    return PlayedGame(Fixture(1, 1, black, 1 - black, Opening()), "", plies, 0, ending)


def test_a_round_robin_finds_the_true_gaps_from_games_in_any_order():
    random, ratings = Random(1), {"A": 100, "B": 0, "C": 40}
    deck = open_deck("start", Rules(), None, seed=1)
    games = []
    for fixture in fixtures(pairings(3, gauntlet=False), 3000, deck, {}):
        gap = ratings["ABC"[fixture.black]] - ratings["ABC"[fixture.white]]
        winner = int(random.random() > 1 / (1 + 10 ** (-gap / 400)))
        games.append(PlayedGame(fixture, "", winner=winner))
    random.shuffle(games)
    for pairing in summary_of(games, "ABC")["pairings"]:
        gap = ratings[pairing["engine"]] - ratings[pairing["opponent"]]
        assert sum(pairing["pentanomial"]) == 1500
        assert gap - 30 < pairing["elo_low"] < gap < pairing["elo_high"] < gap + 30


def test_the_mean_time_leaves_out_forced_moves_but_the_total_does_not():
    times = [(0, False, 0.01), (1, False, 1), (0, True, 0.5), (0, False, 0.03), (0, True, None)]
    first = summary_of([game([Ply("", *ply) for ply in times])])["engines"][0]
    fields = ("moves", "mean_time_ms", "max_time_ms", "total_time_ms")
    assert [first[field] for field in fields] == [2, 20, 500, 540]


@pytest.mark.parametrize(
    ("second", "repeats"),
    [
        (game([Ply("11-15", 0, False, 0.2)]), 1),
        (game([Ply("11-16", 0, False, 0.1)]), 0),
        (game([Ply("11-15", 0, False, 0.1)], black=1), 0),
        (game([Ply("11-15", 0, False, 0.1)], ending=Ending.CRASH), 0),
    ],
)
def test_a_game_repeats_if_the_same_engines_make_the_same_moves(second, repeats):
    first = game([Ply("11-15", 0, False, 0.1)])
    assert summary_of([first, second])["repeated_games"] == repeats
