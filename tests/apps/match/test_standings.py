from random import Random

import pytest

from crownhead.apps.match.records import Ending, Fixture, PlayedGame, Ply
from crownhead.apps.match.report import summary
from crownhead.apps.match.schedule import fixtures, open_deck, pairings
from crownhead.apps.match.settings import Pace, Player, Rules
from crownhead.apps.match.standings import Standings
from crownhead.apps.match.stats import Sprt
from crownhead.openings import Opening, three_move


def summary_of(games, names="AB", gauntlet=False, sprt=None):
    standings = Standings(names, pairings(len(names), gauntlet=gauntlet), Rules(), sprt)
    for game in games:
        standings.add(game)
    return summary(standings, [Player((name,), Pace()) for name in names], finished=True)


def game(plies, black=0, ending=Ending.NORMAL):
    return PlayedGame(Fixture(1, 1, black, 1 - black, Opening()), "", plies, 0, ending)


def test_a_round_robin_finds_the_true_gaps_from_games_in_any_order():
    random, ratings = Random(1), {"A": 100, "B": 0, "C": 40}
    deck = open_deck("eleven-man", Rules(), None, seed=1)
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


FIGURES = ("elo", "elo_low", "elo_high", "los", "openings", "pentanomial")


def scripted(openings, winner, pairs=((0, 1),), course=lambda fixture: []):
    """A round for each opening, whose games are won by the engine that `winner` gives."""
    games = []
    for round_, opening in enumerate(openings, 1):
        for black, white in (seats for pair in pairs for seats in (pair, pair[::-1])):
            fixture = Fixture(len(games) + 1, round_, black, white, opening)
            side = {black: 0, white: 1}.get(winner(fixture))
            plies = [Ply(move, 0, False) for move in course(fixture)]
            games.append(PlayedGame(fixture, "", plies, side))
    return games


def figures(summary, names=FIGURES):
    return [[row[name] for name in names] for row in summary["engines"] + summary["pairings"]]


def by_ballot(fixture):
    return (fixture.opening.number * (1 + fixture.black) + fixture.white) % 4


@pytest.mark.parametrize("gauntlet", [False, True])
def test_repeated_games_change_no_figure_in_any_table(gauntlet):
    def result(rounds):
        pairs = pairings(3, gauntlet=gauntlet)
        games = scripted((three_move()[:9] * 5)[:rounds], by_ballot, pairs)
        return summary_of(games, "ABC", gauntlet, Sprt(0, 50))

    once, again = result(9), result(40)
    assert once["engines"][0]["elo_low"] is not None
    assert (figures(again), again["sprt"]) == (figures(once), once["sprt"])
    assert again["repeated_games"] == again["games"] - once["games"]


def test_new_games_of_old_openings_do_not_narrow_the_interval_if_they_end_alike():
    def result(deals):
        games = scripted(three_move()[:9] * deals, by_ballot, course=lambda f: [str(f.number)])
        return summary_of(games)

    assert result(5)["repeated_games"] == 0
    assert figures(result(5), FIGURES[:-1]) == figures(result(1), FIGURES[:-1])


def test_where_one_game_of_a_pair_repeats_both_colours_keep_their_weight():
    games = scripted(
        three_move()[:8] * 4,
        lambda fixture: fixture.black,
        course=lambda fixture: [str(fixture.number * fixture.black)],
    )
    result = summary_of(games)
    assert (result["repeated_games"], result["engines"][0]["elo"]) == (24, 0)


def test_a_trap_that_is_fallen_into_again_is_not_outweighed_by_varied_games():
    def is_trapped(fixture):
        return fixture.round % 14 < 7

    games = scripted(
        three_move()[:7] * 10,
        lambda fixture: int(is_trapped(fixture)),
        course=lambda fixture: [] if is_trapped(fixture) else [str(fixture.number)],
    )
    assert summary_of(games)["engines"][0]["elo"] == 0


@pytest.mark.parametrize(
    ("lines", "openings"),
    [
        ([Opening(moves=("9-13", "22-18", "10-14")), Opening(moves=("10-14", "22-18", "9-13"))], 1),
        ([Opening(moves=("9-13",)), Opening(Opening(moves=("9-13",)).board().fen())], 1),
        ([Opening("W:WK14,K15:BK1:H74"), Opening("W:WK14,K15:BK1")], 2),
        ([Opening("W:WK14,21:BK1:H74"), Opening("B:WK32:B12,K19:H74")], 1),
        ([Opening("W:WK14,21:BK1"), Opening("W:WK32:B12,K19")], 2),
    ],
)
def test_an_opening_is_its_position_and_its_count(lines, openings):
    games = scripted(lines, lambda _: 0, course=lambda fixture: [str(fixture.number)])
    assert summary_of(games)["engines"][0]["openings"] == openings


@pytest.mark.parametrize(
    ("name", "plies", "openings"),
    [("othello", 1, 1), ("othello", 2, 3), ("othello", 3, 14), ("connect4", 2, 25)],
)
def test_mirror_images_are_one_opening(name, plies, openings):
    rules = Rules(game=name)
    lines = [Opening(rules.board().fen())]
    for _ in range(plies):
        lines = [
            line._replace(moves=(*line.moves, move))
            for line in lines
            for move in rules.set_up(line).legal_moves
        ]
    standings = Standings("AB", [(0, 1)], rules)
    for game in scripted(lines, lambda _: 0):
        standings.add(game)
    assert standings.engines[0].tally.openings == openings


def test_lines_of_different_lengths_that_lead_to_one_game_are_one_opening():
    line = ("11-15", "23-19", "8-11", "22-17")
    lines = [Opening(moves=line[:length]) for length in range(4)]
    result = summary_of(scripted(lines, lambda _: 0, course=lambda f: line[f.round - 1 :]))
    assert (result["engines"][0]["openings"], result["repeated_games"]) == (1, 6)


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
