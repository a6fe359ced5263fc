import _thread
import threading

import pytest

from crownhead import Board
from crownhead.games.base import Solution
from crownhead.games.othello import final_margin
from support.plain_othello import fen_of, perfect_margin, random_position

# Number 29 of the Fédération Française d'Othello's endgames: g2 alone wins, by 10.
FFO_29 = "-OXXXX----OXXO--XXOOXOOOXXXOOXOOXXOOXOOOXXXXOO-XX-XXO----------- X"


@pytest.fixture
def solver():
    return Board("othello").game.solver(4)


def solve(solver, board, flags=None, *, seconds=0, nodes=0, report=lambda solution: None):
    flags = flags or bytearray(2)
    answer = solver.solve(board.state.fields(), flags, seconds=seconds, nodes=nodes, report=report)
    return answer and Solution(*answer)


def margin_after(board, line):
    """The final margin of the player to move, once `line` has ended the game."""
    end = board.copy()
    for move in line:
        end.push(move)
    assert end.is_game_over()
    return final_margin(end.state.fields()) * (-1 if board.turn.value else 1)


@pytest.mark.parametrize(
    ("empties", "games"), [(1, 30), (2, 30), (3, 30), (4, 30), (5, 30), (6, 10), (8, 3)]
)
def test_margins_agree_with_plain_minimax(solver, empties, games):
    for seed in range(games):
        board = random_position(seed, empties)
        solution = solve(solver, board)
        assert solution.score == perfect_margin(board.fen()) == margin_after(board, solution.pv)


@pytest.mark.parametrize("seed", range(12))
def test_a_margin_is_the_best_of_those_one_move_on(solver, seed):
    board = random_position(seed, empties=14)
    margins = []
    for move in board.legal_moves:
        board.push(move)
        margins.append(-solve(board.game.solver(1), board).score)
        board.pop()
    solution = solve(solver, board)
    assert solution.score == max(margins) == margin_after(board, solution.pv)


@pytest.mark.parametrize(
    ("fen", "margin", "line"),
    [
        (fen_of("XO"), 64, ("c1",)),
        (fen_of("OX"), -64, ("pass", "c1")),
        (fen_of("OO-----X"), -62, ()),
    ],
)
def test_the_winner_gets_the_empty_squares(solver, fen, margin, line):
    assert solve(solver, Board("othello", fen))[:2] == (margin, line)


def test_reported_bounds_rise_to_the_published_margin(solver):
    reports = []
    solution = solve(solver, Board("othello", FFO_29), report=reports.append)
    assert (solution.score, solution.pv[0]) == (10, "g2")
    bounds = [score for score, _, _ in reports]
    assert bounds == sorted(set(bounds))
    assert reports[-1][:2] == (10, ("g2",))


@pytest.mark.parametrize("number", [*range(1, 25), 27, 30, 31, 35, 39, 40])
def test_ffo_endgames(public_data, solver, number):
    check_ffo(public_data, solver, number)


@pytest.mark.system
def test_ffo_endgames_up_to_44(public_data):
    solver = Board("othello").game.solver(64)
    for number in range(1, 45):
        check_ffo(public_data, solver, number)


def check_ffo(public_data, solver, number):
    rows = (public_data / "othello" / "ffo.txt").read_text().splitlines()
    _, cells, side, _, margin, best_moves, _ = rows[number].split()
    board = Board("othello", f"{cells} {side}")
    solution = solve(solver, board)
    assert solution.score == int(margin) == margin_after(board, solution.pv)
    assert solution.pv[0] in best_moves.split(",")


def test_abandoned_solves_leave_only_true_bounds(solver):
    board = Board("othello", FFO_29)
    for nodes in range(10_000, 100_000, 9_000):
        assert solve(solver, board, nodes=nodes) is None
    assert solve(solver, board).score == 10


def test_clearing_makes_a_solve_repeat_itself(solver):
    board = random_position(seed=0, empties=16)
    first = solve(solver, board)
    assert solve(solver, board).nodes < first.nodes
    solver.clear()
    assert solve(solver, board) == first


def test_a_deadline_stops_it(solver):
    assert solve(solver, Board("othello"), seconds=0.01) is None


def test_another_thread_can_stop_it(solver):
    flags = bytearray(2)
    threading.Timer(0.01, flags.__setitem__, (0, 1)).start()
    assert solve(solver, Board("othello"), flags) is None


def test_ctrl_c_stops_it(solver):
    def solve_until_interrupted():
        threading.Timer(0.01, _thread.interrupt_main).start()
        solve(solver, Board("othello"))

    with pytest.raises(KeyboardInterrupt):
        solve_until_interrupted()
