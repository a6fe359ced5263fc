import pytest
from hypothesis import assume, given, settings

from crownhead import Board, Engine, Limit, Score
from support import plain_checkers as plain


@pytest.fixture(scope="module")
def shared_engine():
    return Engine(hash=2)


@pytest.fixture
def engine(shared_engine):
    shared_engine.new_game()
    return shared_engine


def played(fen, moves="", **options):
    board = Board(fen, **options)
    for move in moves.split():
        board.push(move)
    return board


def quickest_win(pieces, turn, plies):
    """By plain minimax: the plies to a forced win, if there is one so soon."""

    def wins(pieces, turn, plies):
        return any(
            loses(after, plain.opponent(turn), plies - 1)
            for after in plain.successors(pieces, turn).values()
        )

    def loses(pieces, turn, plies):
        replies = plain.successors(pieces, turn).values()
        return all(plies and wins(after, plain.opponent(turn), plies - 1) for after in replies)

    return next((n for n in range(1, plies + 1, 2) if wins(pieces, turn, n)), None)


@settings(max_examples=150)
@given(plain.positions(most_pieces=6))
def test_short_wins_are_found_at_their_true_length(shared_engine, position):
    plies = quickest_win(*position, 3)
    shared_engine.new_game()
    score = shared_engine.search(Board(plain.fen(*position)), Limit(depth=9)).score
    if plies:
        assert score == Score.win_in(plies)
    else:
        assert score < Score.win_in(3)


@settings(max_examples=100)
@given(plain.positions())
def test_every_line_replays_and_stops_where_the_game_ends(shared_engine, position):
    board = Board(plain.fen(*position), draw_plies=6)
    assume(board.legal_moves)
    infos = []
    shared_engine.search(board, Limit(depth=7), multipv=2, on_info=infos.append)
    assert infos
    for info in infos:
        line = board.copy()
        for move in info.pv:
            assert not line.is_game_over()
            line.push(move)


def test_it_gives_one_man_for_two(engine):
    # Tricks, Traps and Shots, example 1: only 27-23 wins.
    result = engine.search(Board("W:W32,27,24,22:B20,15,10,7"), Limit(depth=12))
    assert result.move == "27-23"
    assert result.score > 50


SHUFFLE = "1-5 32-28 5-1 28-32 1-5 32-28 5-1"


def test_it_takes_a_repetition_when_behind(engine):
    board = played("B:WK32:BK1,K2,K3,K4,K8,K12", SHUFFLE)
    result = engine.search(board, Limit(depth=8))
    assert (result.pv, result.score) == (("28-32",), 0)
    engine.new_game()
    assert engine.search(Board(board.fen()), Limit(depth=8)).score < -200


def test_it_avoids_a_repetition_when_ahead(engine):
    board = played("B:WK32,K31,K30,K29,K25,K21:BK1", SHUFFLE)
    lines = engine.search(board, Limit(depth=8), multipv=99).lines
    assert (lines[-1].pv, lines[-1].score) == (("28-32",), 0)
    assert lines[0].score > 200


def test_it_sees_the_no_progress_rule_coming(engine):
    fen = "B:WK32,K31:BK1,K2,K3,K4,K5"
    assert engine.search(Board(fen, draw_plies=4), Limit(depth=8)).score == 0
    engine.new_game()
    assert engine.search(Board(fen, draw_plies=0), Limit(depth=8)).score > 200


def test_a_man_moves_in_time_to_keep_a_won_game_alive(engine):
    board = Board("B:WK32,K31:BK1,K2,K3,K4,5", draw_plies=1)
    assert engine.search(board, Limit(depth=1)).move == "5-9"


def test_multipv_ranks_different_moves(engine):
    lines = engine.search(Board(), Limit(depth=8), multipv=99).lines
    assert sorted(line.pv[0] for line in lines) == sorted(Board().legal_moves)
    assert [line.multipv for line in lines] == list(range(1, 8))
    assert [line.score for line in lines] == sorted((line.score for line in lines), reverse=True)


def test_the_two_routes_of_a_circuit_are_one_line(engine):
    board = Board("B:W14,15,22,23,29:BK10")
    assert len(engine.search(board, Limit(depth=3), multipv=5).lines) == 1


def test_a_node_limit_is_kept_and_repeatable(engine):
    first = engine.search(Board(), Limit(nodes=50_000)).info
    engine.new_game()
    second = engine.search(Board(), Limit(nodes=50_000)).info
    assert 50_000 <= first.nodes < 50_200
    assert (first.nodes, first.pv, first.score) == (second.nodes, second.pv, second.score)


def test_the_table_spares_a_second_search_much_of_its_work(engine):
    first = engine.search(Board(), Limit(depth=13)).info
    assert first.hashfull > 0
    assert engine.search(Board(), Limit(depth=13)).info.nodes < first.nodes * 2 / 3


def test_only_a_search_that_ends_on_a_fail_high_gives_a_lower_bound(engine):
    board, bounds = Board("W:W32,27,24,22:B20,15,10,7"), 0
    for nodes in range(200, 6000, 53):
        engine.new_game()
        depths = []
        last = engine.search(board, Limit(nodes=nodes), on_info=depths.append).info
        assert not any(info.lowerbound for info in depths if info.nodes < nodes)
        if last.lowerbound:
            assert last.score > next(info for info in depths if info.depth == last.depth).score
            bounds += 1
    assert 0 < bounds < 50


def test_a_search_that_is_cut_short_still_names_a_reply(engine):
    board = Board("W:W17,19,21,22,23,26,27,28,31:B1,3,6,9,10,12,14,16,20")
    for nodes in range(600, 4000, 11):
        engine.new_game()
        move, reply, *_ = engine.search(board, Limit(nodes=nodes)).pv
        assert reply in played(board.fen(), move).legal_moves
