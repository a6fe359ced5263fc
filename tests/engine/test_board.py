import copy
import pickle
import xml.etree.ElementTree as ET

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crownhead import (
    BLACK,
    WHITE,
    AmbiguousMoveError,
    Board,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
    MoveError,
    OptionError,
    Outcome,
    Termination,
)

FORKS = "B:W14,15,22,23:B10,11"


def played(moves, fen=None, **options):
    board = Board("checkers", fen, **options)
    for move in moves.split():
        board.push(move)
    return board


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("B:W21-23:B1-2", "B:W21,22,23:B1,2"),
        ("b:w21,22,k5:b1,2.", "B:WK5,21,22:B1,2"),
        (" W : B 1, K2 : W 32 ", "W:W32:B1,K2"),
        ("B:W22:B", "B:W22:B"),
        ("W:WK1-2:BK31,", "W:WK1,K2:BK31"),
        ("W:W21:B1:H0:F1", "W:W21:B1"),
    ],
)
def test_fens_are_read_as_people_write_them(written, printed):
    assert Board(written).fen() == Board(printed).fen() == printed


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("W:W21,33:B1", "no square 33"),
        ("W:W21:B0", "no square 0"),
        ("W:W21:B21", "square 21 is given twice"),
        ("W:W18,K15,1:BK30,K26,2.", "man on 1 stands on its crowning row"),
        ("W", "the pieces are missing"),
        ("W:W21:W22:B1", "listed twice"),
        ("X:W21:B1", "side to move"),
        ("", "side to move"),
        ("W:W2 1:B1", "'2 1' is not a square"),
        ("W:W32-21:B1", "runs backwards"),
        ("W:W21-32:B1-13", "13 pieces; the limit is 12"),
        ("W:W" + "9" * 5000 + ":B1", "is not a square"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Board("checkers", fen)


@pytest.mark.parametrize(
    ("fen", "written", "full"),
    [
        (None, "11x15", "11-15"),
        (None, "11\u201315", "11-15"),
        (FORKS, "10-19-26", "10x19x26"),
        (FORKS, "11X25", "11x18x25"),
        ("B:W14,15,22,23:BK10", "10x19x26x17x10", "10x19x26x17x10"),
        ("B:W14,15,22,23:BK10", "10x10", "10x17x26x19x10"),
        ("B:W6,7,14,15,22,23:BK1", "1x26x3", "1x10x17x26x19x10x3"),
    ],
)
def test_a_move_is_matched_by_its_squares(fen, written, full):
    assert played(written, fen).peek() == full


@pytest.mark.parametrize(
    ("fen", "moves", "error", "cause"),
    [
        (FORKS, "10x26", AmbiguousMoveError, "10x17x26 or 10x19x26"),
        (None, "11-15 11-15", IllegalMoveError, "11-15 is illegal: White .* no piece on 11"),
        (None, "11-15 22-18 9-13", IllegalMoveError, "15x22 is compulsory"),
        (FORKS, "10x17", IllegalMoveError, "10x17x26"),
        ("B:W26,27:B22", "22x31x24", IllegalMoveError, "22x31 is compulsory"),
        (None, "1-5", IllegalMoveError, "cannot move"),
        (None, "12-15", IllegalMoveError, "only 12-16"),
        ("B:W22:B", "1-5", IllegalMoveError, "game is over"),
        (None, "11-33", InvalidMoveError, "no square 33"),
        (None, "e2e4", InvalidMoveError, "not a move"),
    ],
)
def test_a_bad_move_is_refused_by_kind(fen, moves, error, cause):
    with pytest.raises(error, match=cause):
        played(moves, fen)


@given(st.text("0123456789-x: \0\u0661", max_size=8) | st.text())
def test_a_refused_move_changes_nothing(text):
    board = Board()
    try:
        board.push(text)
    except MoveError:
        assert (board, board.move_stack) == (Board(), [])
    else:
        assert board.peek() in Board().legal_moves


def test_a_move_knows_its_squares():
    move = Board(FORKS).parse_move("11x27")
    assert (move.from_square, move.to_square, move.squares) == (11, 27, (11, 18, 27))
    assert (move.is_capture, move.captured) == (True, (15, 23))


def test_the_side_with_no_move_loses():
    assert Board("B:W22:B").outcome() == Outcome(Termination.NO_MOVES, WHITE)
    assert Board("W:W29:B22,25").outcome() == Outcome(Termination.NO_MOVES, BLACK)
    assert Board("W:W29:B22,25").result() == "1-0"
    assert Board().result() == "*"


def test_the_third_repetition_draws():
    board = played("1-5 32-28 5-1 28-32 " * 2, "B:WK32:BK1")
    assert board.outcome() == Outcome(Termination.REPETITION, None)
    board.pop()
    assert board.outcome() is None


def test_no_progress_draws_unless_a_man_moves():
    fen = "B:WK32:BK1,4"
    assert played("1-5 32-28 5-9", fen, draw_plies=3).outcome().termination.name == "NO_PROGRESS"
    assert played("1-5 32-28 4-8 28-24", fen, draw_plies=3).outcome() is None
    assert played("1-5 32-28 5-9", fen, draw_plies=0).outcome() is None


def test_a_game_of_ten_thousand_plies_can_be_taken_back():
    board = played("1-5 32-28 5-1 28-32 " * 2500, "B:WK32:BK1")
    assert [board.pop() for _ in range(10_000)][-1] == "1-5"
    with pytest.raises(IndexError):
        board.pop()


@pytest.mark.parametrize(
    "duplicate", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_keeps_the_history_and_is_independent(duplicate):
    board = played("11-15 23-19", draw_plies=7)
    twin = duplicate(board)
    assert twin == board
    assert (twin.draw_plies, twin.pop()) == (7, "23-19")
    assert (board.move_stack, twin.move_stack) == (["11-15", "23-19"], ["11-15"])


def test_the_board_draws_itself():
    board = Board("B:WK5,32:B1")
    assert [row[:15].replace(" ", "") for row in str(board).splitlines()] == [
        "b...",
        "W...",
        *["...."] * 5,
        "...w",
    ]
    drawing = ET.fromstring(board._repr_svg_())
    assert len(drawing.findall(".//{*}circle")) == 3
    assert len(drawing.findall(".//{*}path")) == 1


def test_an_unknown_game_is_named():
    with pytest.raises(OptionError, match="'chess'"):
        Board("chess")
