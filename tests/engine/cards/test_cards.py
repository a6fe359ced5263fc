import pickle
from itertools import permutations
from random import Random
from xml.etree import ElementTree

import pytest

from crownhead import Board, Engine, IllegalMoveError, InvalidFenError, InvalidMoveError, Limit
from crownhead.games.cards import agent, table

EXAMPLE = "30:3:WSCNDF:-:-,-,-,-,- 30:3:WSC:NDF:10/0,-,3/1,-,- 1"
# Damage and HP Left in per cent, in the order of the paper's table. The paper prints 91.65 for the
# first HP Left, and 87.5 for the last, which its other rows' rule does not give.
WORKED_TABLE = {
    "W1N3": (33.3, 91.7),
    "N1W3": (10, 90),
    "W1F3": (50, 100),
    "F1W3": (15, 90),
    "S1": (25, 50),
    "S3": (50, 100),
    "C1": (15, 50),
    "C3": (50, 100),
    "W1": (0, 50),
    "W3": (0, 40),
    "F1": (15, 50),
    "F3": (50, 100),
    "N1": (10, 50),
    "N3": (33.3, 41.7),
}


def easy_moves(fen):
    board = Board("cards", fen)
    engines = (Engine(hash=1, level="easy", seed=seed) for seed in range(40))
    return {engine.play(board, Limit(nodes=1000)).move for engine in engines}


def test_the_agent_reproduces_the_worked_table():
    board = Board("cards", EXAMPLE)
    summoning = [move for move in board.legal_moves if move != "pass"]
    merits = agent.rate_options(table.unpack(board.state.fields()), summoning)
    percentages = {
        move: tuple(round(100 * float(share), 1) for share in merit)
        for move, merit in merits.items()
    }
    assert percentages == WORKED_TABLE


def test_level_easy_picks_among_the_papers_best_options():
    assert easy_moves(EXAMPLE) == {"W1F3", "S3", "C3", "F3"}


def test_level_easy_summons_at_random_on_an_empty_board():
    moves = easy_moves(None)
    assert len(moves) > 10
    assert "pass" not in moves


def test_level_easy_passes_when_every_enemy_is_faced():
    assert easy_moves("30:3:WSC:NDF:5/0,-,-,-,- 30:3:WSC:NDF:9/1,-,-,-,- 1") == {"pass"}


def test_a_deeper_search_beats_the_papers_agent():
    wins = 0
    for game in range(20):
        board = Board("cards", seed=game // 2)
        easy, deeper = Engine(hash=1, level="easy", seed=game), Engine(hash=1)
        while not board.is_game_over():
            engine = deeper if board.ply() % 2 == game % 2 else easy
            board.push(engine.play(board, Limit(depth=4)).move)
        wins += board.result() == ["1-0", "0-1"][game % 2]
    assert wins >= 15


@pytest.mark.parametrize(
    ("points", "lanes"), [(7, "-,-,-,-,-"), (5, "-,1/1,-,1/1,-"), (0, "-,-,-,-,-")]
)
def test_the_moves_are_all_the_ways_to_place_affordable_cards(points, lanes):
    costs = {"W": 1, "S": 3, "C": 3, "N": 2, "D": 7, "F": 2, "": 0}
    expected = {
        "".join(f"{card}{lane}" for lane, card in enumerate(cards, 1) if card) or "pass"
        for cards in set(permutations([*"WSCNDF", "", "", "", "", ""], 5))
        if sum(costs[card] for card in cards) <= points
        and all(lane == "-" or not card for card, lane in zip(cards, lanes.split(","), strict=True))
    }
    board = Board("cards", f"30:{points}:WSCNDF:-:{lanes} 30:3:WSC:NDF:-,-,-,-,- 1")
    assert sorted(board.legal_moves) == sorted(expected)


def test_a_turn_summons_strikes_draws_and_gains_points():
    board = Board("cards", "30:7:WSNF:DC:-,-,-,-,2/4 20:3:WSC:NDF:10/0,-,3/1,-,- 7")
    board.push("f3 s1")
    assert board.fen() == "30:5:WND:CSF:5/5,-,4/3,-,2/4 16:3:WSC:NDF:5/0,-,-,-,- 8"


@pytest.mark.parametrize(
    ("life", "turn", "result"), [(4, 1, "1-0"), (5, 1, "*"), (15, 40, "0-1"), (10, 40, "1/2-1/2")]
)
def test_the_game_ends_with_a_life_or_the_last_turn(life, turn, result):
    board = Board("cards", f"10:0:WSC:NDF:1/4,-,-,-,- {life}:0:WSC:NDF:-,-,-,-,- {turn}")
    board.push("pass")
    assert board.result() == result


def test_the_seed_fixes_the_deal():
    assert Board("cards", seed=1).fen() == "30:3:WNF:DCS:-,-,-,-,- 30:3:CNF:WSD:-,-,-,-,- 1"
    assert Board("cards", seed=2) != Board("cards", seed=1)


@pytest.mark.parametrize("seed", range(5))
def test_every_position_of_a_random_game_loads_again(seed):
    board, random = Board("cards", seed=seed), Random(seed)
    while not board.is_game_over():
        board.push(random.choice(board.legal_moves))
        assert Board("cards", board.fen()).state.key() == board.state.key()
    assert pickle.loads(pickle.dumps(board)).move_stack == board.move_stack


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" 1", "", "two players and the turn"),
        (" 1", " 42", "turn must be from 1 to 41"),
        ("30:3:WSCNDF", "30:8:WSCNDF", "summon points must be from 0 to 7"),
        ("30:3:WSCNDF", "3:WSCNDF", "life:points:hand:deck:lanes"),
        ("WSC:NDF", "WSC:NDW", "each of WSCNDF once"),
        ("10/0,-,", "10/0,", "5 lanes"),
        ("10/0", "0/1", "health must be from 1 to 99"),
        ("10/0", "10", "attack must be"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(old, new, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Board("cards", EXAMPLE.replace(old, new))


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("W6", InvalidMoveError, "letter and lane"),
        ("", InvalidMoveError, "letter and lane"),
        ("D2", IllegalMoveError, "no Dragon"),
        ("W2W3", IllegalMoveError, "no Willowisp"),
        ("W1", IllegalMoveError, "lane 1 is taken"),
        ("W2S4", IllegalMoveError, "costs 4 summon points, and there are 3"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(move, error, cause):
    with pytest.raises(error, match=cause):
        Board("cards", EXAMPLE.replace("- 1", "- 2")).push(move)


def test_the_diagrams_show_the_lanes_and_the_hands():
    board = Board("cards", EXAMPLE)
    assert "Second 10/0   .      3/1" in str(board)
    assert "D Dragon     19/7, costs 7" in "".join(ElementTree.fromstring(board.svg()).itertext())
    assert board.piece_map() == {(2, 1): "10/0", (2, 3): "3/1"}
