from collections import Counter

import pytest

from crownhead import CrownheadError, Engine, Limit
from crownhead.apps.match.schedule import fixtures, open_deck, pairings
from crownhead.apps.match.settings import Rules

DECK = open_deck(None, Rules(), None, seed=1)


def schedule(players, games, gauntlet=False):
    return list(fixtures(pairings(players, gauntlet=gauntlet), games, DECK, {}))


def deck_of(tmp_path, data, plies=None):
    path = tmp_path / "openings.txt"
    path.write_bytes(data)
    deck = open_deck(str(path), Rules(), plies, seed=1)
    return {deck.opening(number + 1)[:2] for number in range(deck.size)}


def test_every_pair_plays_every_opening_once_with_each_colour():
    games = Counter((game.black, game.white, game.opening) for game in schedule(3, 312))
    assert (len(games), set(games.values())) == (6 * 156, {1})


def test_a_gauntlet_always_has_the_first_engine():
    seats = sorted((game.black, game.white) for game in schedule(3, 2, gauntlet=True))
    assert seats == [(0, 1), (0, 2), (1, 0), (2, 0)]


def test_a_longer_match_plays_just_the_games_that_are_missing():
    played = {game.number: game for game in schedule(3, 5)}
    rest = fixtures(pairings(3, gauntlet=False), 8, DECK, played)
    assert len(played) == 15
    assert sorted([*played.values(), *rest]) == schedule(3, 8)


def test_random_openings_are_varied_level_and_fixed_by_the_seed():
    def deal(seed, rounds):
        deck = open_deck("random", Rules(), 6, seed)
        return [deck.opening(number) for number in rounds]

    openings = deal(1, range(1, 21))
    assert len(set(openings)) == 20
    assert {len(opening.moves) for opening in openings} == {6}
    assert deal(1, [7]) == [openings[6]] != deal(2, [7])
    scores = [Engine().search(opening.board(), Limit(nodes=50_000)).score for opening in openings]
    assert sum(abs(score) < 80 for score in scores) >= 18


def test_a_file_of_positions_reads_as_windows_saves_it(tmp_path):
    data = "B:W21,22:B1,2\r\n\r\nW:WK5:BK32\r\nb:w21-22:b1-2.\r\n".encode("utf-16")
    assert deck_of(tmp_path, data) == {("B:W21,22:B1,2", ()), ("W:WK5:BK32", ())}


def test_a_position_keeps_its_count_of_plies_without_progress(tmp_path):
    fens = ["W:WK14,K15:BK1:H74", "W:WK14,K15:BK1", "W:WK15,K14:BK1:H74"]
    assert deck_of(tmp_path, "\n".join(fens).encode()) == {(fen, ()) for fen in fens[:2]}


def test_each_bare_line_is_an_opening(tmp_path):
    lines = {moves for _, moves in deck_of(tmp_path, b"11-15 23-19\n9-13 22-17\n")}
    assert lines == {("11-15", "23-19"), ("9-13", "22-17")}


@pytest.mark.parametrize(
    ("name", "size"),
    [("three-move-all", 174), ("two-move", 43), ("eleven-man", 2253), ("eleven-man-all", 2500)],
)
def test_the_manual_s_decks_are_offered(name, size):
    assert open_deck(name, Rules(), None, seed=1).size == size


def test_games_are_cut_to_the_plies_wanted(tmp_path):
    data = b"1. 11-15 22-18 2. 15x22 *\n1. 9-13 21-17 2. 1-32 *\n"
    lines = {moves for _, moves in deck_of(tmp_path, data, plies=2)}
    assert lines == {("11-15", "22-18"), ("9-13", "21-17")}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "holds no opening"),
        (b"B:W21:B1\nB:W33:B1\n", "square 33"),
        (b"1. 11-15 11-15 *", "record 1"),
        (b"B:W22:B\n", "leaves no game to play"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, message):
    with pytest.raises(CrownheadError, match=message):
        deck_of(tmp_path, data)
