import doctest
from itertools import pairwise

import pytest

import crownhead.analysis
from crownhead import Board, Engine, Limit, LimitError, pdn
from crownhead.analysis import Summary, analyse_game, analyse_position, turning_points
from crownhead.games import GAME_NAMES
from support.analyses import record_of, wins_within

DEPTH = Limit(depth=8)
# White's fourth move, 19-16, gives a man away.
CARELESS = """[Black "Ann"] [White "Bob"]
1. 11-15 {usual} 24-20 2. 8-11 23-19 3. 15x24 28x19 4. 11-15 19-16 5. 12x19 22-17 6. 4-8 1-0"""


@pytest.fixture
def engine():
    return Engine(hash=1, evaluation="classic")


def test_giving_a_man_away_is_a_blunder_and_the_turning_point(engine):
    positions = analyse_game(engine, record_of(CARELESS), DEPTH)
    assert [position.played.move for position in positions] == record_of(CARELESS).moves
    assert positions[7].verdict == "blunder"
    assert positions[7].best.move != "19-16"
    assert 7 in turning_points(positions)
    assert (positions[8].verdict, positions[8].forced) == ("only", True)


def test_a_move_is_worth_what_the_next_position_is(engine):
    positions = analyse_game(engine, record_of(CARELESS), Limit(depth=2))
    for position, following in pairwise(positions):
        assert position.played.score == -following.score


def test_every_line_can_be_played(engine):
    for position in analyse_game(engine, record_of(CARELESS), DEPTH, all_moves=True):
        assert sorted(c.move for c in position.moves) == sorted(Board(position.fen).legal_moves)
        assert position.moves[0] == position.best
        for candidate in position.moves:
            board = Board(position.fen)
            for move in candidate.pv:
                board.push(move)


def test_a_line_goes_on_into_the_databases(engine):
    analysis = analyse_position(engine, Board("B:W14,15,22,23:B10,11"), DEPTH)
    assert min(len(candidate.pv) for candidate in analysis.moves) >= 4


def test_the_distance_to_a_win_is_that_of_a_full_search(engine):
    board = Board("W:WK10,K19:BK4")
    shortest = next(plies for plies in range(1, 10, 2) if wins_within(board, plies))
    found = analyse_position(engine, board, Limit(depth=12))
    judged = analyse_position(engine, board, Limit(depth=12), found.best.move)
    assert found.score.mate() == judged.played.score.mate() == (shortest + 1) // 2
    assert (judged.result, judged.played.result, judged.loss) == ("win", "win", 0)


@pytest.mark.parametrize(
    "fen",
    ["W:WK19,K23:B12,K28", "W:W30,K31,K32:BK23,K28", "B:W14,15,K32:B10,K1,K5"],
    ids=["first position", "wins and draws", "captures into the databases"],
)
def test_the_databases_give_the_result_of_every_move(engine, fen):
    board, expected = Board(fen), {}
    for move in board.legal_moves:
        board.push(move)
        reply = engine.endgames.probe(board).result
        expected[move] = {"win": "loss", "draw": "draw", "loss": "win"}[reply]
        board.pop()
    for played in (None, *expected):
        analysis = analyse_position(engine, board, Limit(depth=1), played)
        assert {candidate.move: candidate.result for candidate in analysis.moves} == expected
        assert analysis.result == analysis.best.result
        if played:
            assert (analysis.verdict == "blunder") == (expected[played] != analysis.result)


def test_without_databases_no_draw_is_called_proved():
    analysis = analyse_position(Engine(egdb_pieces=0), Board("B:WK32:BK1"), DEPTH)
    assert (analysis.result, analysis.moves) == (None, ())


@pytest.mark.parametrize("limit", [Limit(depth=14), Limit(nodes=5_000_000)], ids=["depth", "nodes"])
def test_an_othello_ending_gets_the_published_value_of_every_move(engine, limit):
    # Position 1 of the French Othello Federation's suite.
    fen = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"
    published = {"g8": 18, "h1": 12, "h7": 6, "a2": 6, "a3": 4, "b1": -4, "a4": -22, "g2": -24}
    analysis = analyse_position(engine, Board("othello", fen), limit, "b1")
    assert {candidate.move: candidate.exact for candidate in analysis.moves} == published
    assert (analysis.best.describe(), analysis.played.describe()) == ("win by 18", "loss by 4")
    assert analysis.verdict == "blunder"


def test_a_small_connect4_board_is_proved_drawn(engine):
    analysis = analyse_position(engine, Board("connect4", width=4, height=4), Limit(depth=16))
    assert (analysis.result, analysis.score, len(analysis.moves)) == ("draw", 0, 4)


@pytest.mark.parametrize("level", ["easy", "max"])
def test_neither_the_level_nor_the_book_has_a_say(engine, level):
    limit = Limit(nodes=20_000)
    analysis = analyse_position(Engine(hash=1, evaluation="classic", level=level), Board(), limit)
    searched = engine.search(Board(), limit, multipv=2)
    assert (analysis.best.move, analysis.score) == (searched.move, searched.score)
    assert analysis.depth == searched.info.depth > 3


@pytest.mark.parametrize("game", GAME_NAMES)
@pytest.mark.parametrize("limit", [Limit(nodes=1), Limit(time=1e-6)], ids=["node", "instant"])
def test_the_least_limit_still_scores_every_move(engine, game, limit):
    board = Board(game)
    analysis = analyse_position(engine, board, limit, all_moves=True)
    assert sorted(candidate.move for candidate in analysis.moves) == sorted(board.legal_moves)


def test_the_one_good_choice_is_the_only_move(engine):
    two_men_or_one = Board("B:W14,15,23,28,29,32:B1,2,3,4,10")
    double = analyse_position(engine, two_men_or_one, DEPTH, "10x19x26")
    assert (double.verdict, double.forced) == ("only", False)
    assert analyse_position(engine, Board(), DEPTH, "11-15").verdict == "ok"


def test_a_position_is_judged_the_same_whatever_came_before(engine):
    first = analyse_position(engine, Board(), Limit(nodes=5000))
    analyse_game(engine, record_of(CARELESS), DEPTH)
    assert analyse_position(engine, Board(), Limit(nodes=5000)) == first


def test_a_finished_game_has_no_best_move(engine):
    analysis = analyse_position(engine, Board("B:W22:B"), DEPTH)
    assert (analysis.best, analysis.result) == (None, "loss")


def test_a_move_before_a_set_up_is_not_judged_by_the_new_position(engine):
    record = record_of('11-15 /FEN "W:WK18,K19:BK14"/ 18x9')
    first, second = analyse_game(engine, record, DEPTH)
    assert (first.verdict, second.result) == ("ok", "win")


@pytest.mark.parametrize("game", GAME_NAMES)
def test_every_game_can_be_analysed(engine, game):
    board = Board(game)
    played = board.legal_moves[-1]
    analysis = analyse_position(engine, board, Limit(depth=2), played, all_moves=True)
    assert sorted(candidate.move for candidate in analysis.moves) == sorted(board.legal_moves)


def test_an_endless_limit_is_refused(engine):
    with pytest.raises(LimitError):
        analyse_position(engine, Board(), Limit())


def test_the_summary_adds_up_by_name_and_leaves_forced_moves_out(engine):
    record = record_of(CARELESS)
    positions = analyse_game(engine, record, DEPTH)
    summary = Summary()
    summary.add_game(record, positions)
    summary.add_game(record, positions)
    ann, bob = summary.players
    assert (ann.name, ann.games, ann.moves, ann.forced) == ("Ann", 2, 12, 4)
    assert (bob.moves, bob.forced) == (10, 2)
    assert (ann.balloted, bob.balloted) == (4, 2)
    assert bob.average_loss == sum(position.loss for position in positions[1::2]) / 3
    assert bob.average_cost == pytest.approx(sum(p.cost for p in positions[1::2]) / 3)


@pytest.mark.parametrize("module", [crownhead.analysis, pdn])
def test_the_packages_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted > 0) == (0, True)
