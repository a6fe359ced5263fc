from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crownhead import Board, Engine, Limit, Score

TEXTBOOK = ("minimax", "alphabeta", "negascout", "mtdf")
# A start, the most random plies to play from it, and the greatest depth.
GAMES = {
    "checkers": (lambda: Board(), 90, 5),
    "kings": (lambda: Board("B:WK32,K27:BK1,K6", draw_plies=12), 10, 6),
    "othello": (lambda: Board("othello"), 62, 4),
    "connect4": (lambda: Board("connect4", width=5, height=4), 20, 7),
    "wide connect4": (lambda: Board("connect4", width=9, height=8), 30, 4),
    "cards": (lambda: Board("cards", seed=3), 30, 2),
}


def random_position(game, seed):
    start, most_plies, _ = GAMES[game]
    board, random = start(), Random(seed)
    for _ in range(random.randint(0, most_plies)):
        board.push(random.choice(board.legal_moves))
        if board.is_game_over():
            board.pop()
            break
    return board


def search(board, depth, algorithm, *, table=True, **options):
    engine = Engine(hash=1, algorithm=algorithm, textbook_table=table, **options)
    return engine.search(board, Limit(depth=depth))


def plain_minimax(engine, board, depth, ply=0):
    if not board.legal_moves:
        winner = board.outcome().winner
        return {None: 0, board.turn: Score.win_in(ply)}.get(winner, Score.loss_in(ply))
    if ply == depth:
        return engine.evaluate(board)
    scores = []
    for move in board.legal_moves:
        board.push(move)
        scores.append(-plain_minimax(engine, board, depth, ply + 1))
        board.pop()
    return max(scores)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), shallower=st.integers(0, 1))
def test_all_four_give_one_value_with_and_without_the_table(game, seed, shallower):
    board, depth = random_position(game, seed), GAMES[game][2] - shallower
    values = {
        search(board, depth, algorithm, table=table).score
        for algorithm in TEXTBOOK
        for table in (False, True)
    }
    assert len(values) == 1


@pytest.mark.parametrize("game", ["checkers", "othello", "connect4", "cards"])
@pytest.mark.parametrize("algorithm", TEXTBOOK)
def test_every_line_has_the_value_that_minimax_in_python_gives_its_move(game, algorithm):
    for seed in range(3):
        board = random_position(game, seed)
        depth = min(3, GAMES[game][2])
        for line in search(board, depth, algorithm, multipv=3).lines:
            board.push(line.pv[0])
            assert line.score == -plain_minimax(Engine(), board, depth, ply=1)
            board.pop()


@pytest.mark.parametrize("algorithm", TEXTBOOK)
@pytest.mark.parametrize(
    "board",
    [Board(), Board("B:WK32:BK1,K6"), Board("connect4", width=4, height=4)],
    ids=["book", "databases", "solver"],
)
def test_a_textbook_search_looks_nothing_up(board, algorithm):
    depths = []
    engine = Engine(hash=1, algorithm=algorithm)
    engine.play(board, Limit(nodes=5000), on_info=depths.append)
    assert [info.score for info in depths[:3]] == [
        plain_minimax(engine, board, depth) for depth in (1, 2, 3)
    ]


def test_minimax_two_plies_deep_on_nine_columns_visits_ninety_positions():
    assert search(Board("connect4", width=9, height=8), 2, "minimax").info.nodes == 9 + 81


def test_minimax_visits_the_perft_counts_whatever_the_threads():
    nodes = search(Board(), 5, "minimax", table=False, threads=2).info.nodes
    assert nodes == 7 + 49 + 302 + 1469 + 7361


def test_pruning_and_the_table_each_save_nodes():
    nodes = [
        search(Board("connect4"), 7, algorithm, table=table).info.nodes
        for algorithm in ("minimax", "alphabeta")
        for table in (False, True)
    ]
    assert nodes == sorted(set(nodes), reverse=True)


@pytest.mark.parametrize("algorithm", TEXTBOOK)
def test_earlier_searches_and_deepening_leave_the_value_alone(algorithm):
    board, engine = Board("connect4"), Engine(hash=1)
    engine.search(board, Limit(depth=12))
    engine.configure(algorithm=algorithm)
    depths = []
    engine.search(board, Limit(depth=6, nodes=10**9), on_info=depths.append)
    assert [info.score for info in depths] == [
        search(board, depth, "minimax", table=False).score for depth in range(1, 7)
    ]


@pytest.mark.parametrize("algorithm", TEXTBOOK)
def test_a_single_deep_pass_can_be_stopped(algorithm):
    board = Board()
    analysis = Engine(hash=1, algorithm=algorithm).analyse(board, Limit(depth=100))
    analysis.stop()
    assert analysis.wait().move in board.legal_moves
