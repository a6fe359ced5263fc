import pytest

from crownhead import Board
from support.process import script, starting

CONNECT4 = "setoption name Game value connect4"


def test_solve_gives_the_exact_score():
    # From Pascal Pons's set L1_R2.
    lines = script(CONNECT4, "position startpos moves 2 4 1 6 6 1 5 5 5 2", "solve")
    assert lines[-1] == "solved win score 4 move 6"


def test_a_solver_s_scores_are_bounds_until_the_last():
    lines = script(CONNECT4, "position startpos moves 2 4 1 6 6 1 5 5 5 2", "solve")
    *bounds, exact = starting("info", lines)
    assert bounds
    assert all(" lowerbound " in line for line in bounds)
    assert "bound" not in exact


def test_a_refused_size_keeps_the_board_and_its_two_digit_columns():
    lines = script(
        CONNECT4,
        "setoption name Width value 16",
        "setoption name Width value 17",
        "position startpos moves 16 1 16 1 16 1",
        "go depth 2",
    )
    assert "Width must be a whole number from 4 to 16" in lines[0]
    assert lines[-1] == "bestmove 16"


@pytest.mark.parametrize(("algorithm", "nodes"), [("minimax", 90), ("alphabeta", 9 + 9 + 8)])
def test_the_algorithm_option_selects_the_textbook_search(algorithm, nodes):
    # Alpha-beta's count is the least possible, since the middle column is best and is tried first.
    lines = script(
        CONNECT4,
        "setoption name Width value 9",
        f"setoption name Algorithm value {algorithm}",
        "position startpos",
        "go depth 2",
    )
    assert f" nodes {nodes} " in starting("info depth", lines)[-1]


def test_the_seed_option_deals_the_cards():
    lines = script(
        "setoption name Game value cards", "setoption name Seed value 1", "position startpos", "fen"
    )
    assert lines == [f"fen {Board('cards', seed=1).fen()}"]
