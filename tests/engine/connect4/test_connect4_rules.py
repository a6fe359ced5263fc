import pickle
from itertools import product
from random import Random
from xml.etree import ElementTree

import pytest

from crownhead import Board
from crownhead.errors import IllegalMoveError, InvalidFenError, InvalidMoveError, OptionError
from support import connect4 as reference
from support.connect4 import board_after


def test_perft_counts_the_wins_and_full_columns_of_the_seventh_ply():
    board = Board("connect4")
    assert [board.perft(depth) for depth in (6, 7, 8)] == [7**6, 7**7 - 7, 5_673_234]


@pytest.mark.parametrize("width", range(4, 17))
def test_every_size_plays_to_the_end_as_the_plain_rules_do(width):
    random = Random(width)
    for height, _ in product(range(1, 11), range(3)):
        board = Board("connect4", width=width, height=height)
        columns, won = ("",) * width, False
        while not won and (choices := reference.open_columns(columns, height)):
            assert board.legal_moves == [str(column + 1) for column in choices]
            # Passing up most wins lets the game reach the top rows.
            quiet = [c for c in choices if not reference.wins(reference.drop(columns, c), c)]
            column = random.choice(quiet if quiet and random.random() < 0.9 else choices)
            board.push(str(column + 1))
            columns = reference.drop(columns, column)
            won = reference.wins(columns, column)
        assert board.result() == (["0-1", "1-0"][board.ply() % 2] if won else "1/2-1/2")
        assert board.piece_map() == {
            (x, y): stone
            for x, stones in enumerate(columns, 1)
            for y, stone in enumerate(stones, 1)
        }
        reloaded = Board("connect4", board.fen())
        assert (reloaded.result(), reloaded.state.key()) == (board.result(), board.state.key())


@pytest.mark.parametrize(("width", "height"), [(3, 6), (17, 6), (7, 0), (7, 11)])
def test_other_sizes_are_refused_with_the_limits(width, height):
    with pytest.raises(OptionError, match="4 to 16 wide and 1 to 10 high"):
        Board("connect4", width=width, height=height)


def test_the_fen_lists_the_rows_from_the_top():
    assert board_after("224", width=5, height=3).fen() == "-----/-O---/-X-X- O"


def test_a_fen_brings_its_own_size_and_may_be_loosely_written():
    board = Board("connect4", " ............/...........x ")
    assert board.fen() == "------------/-----------X O"
    assert board.legal_moves[-1] == "12"
    assert pickle.loads(pickle.dumps(board)) == board


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "its rows and then X or O"),
        ("B:W21:B1", "not 'B'"),
        ("----/----- X", "row 2 has 4 cells"),
        ("---/--- X", "not 3 wide and 2 high"),
        ("X---/---- O", "column 1, row 2 has none below"),
        ("----/XX-- O", "X has 2 and O 0"),
        ("----/X--- X", "it is O to move"),
        ("OOO--/XXXXO X", "already has four"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(fen, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Board("connect4", fen)


@pytest.mark.parametrize(
    ("moves", "move", "error", "cause"),
    [
        ("", "a", InvalidMoveError, "column's number"),
        ("", "9" * 5000, InvalidMoveError, "column's number"),
        ("", "0", IllegalMoveError, "columns are 1 to 7"),
        ("444444", "4", IllegalMoveError, "full"),
        ("1212121", "3", IllegalMoveError, "game is over"),
    ],
    ids=["letter", "huge", "outside", "full", "over"],
)
def test_a_bad_move_is_refused_with_its_cause(moves, move, error, cause):
    with pytest.raises(error, match=cause):
        board_after(moves).push(move)


def test_the_diagrams_show_the_stones_and_the_column_numbers():
    board = board_after("224", width=5, height=2)
    assert str(board) == ". O . . .\n. X . X .\n1 2 3 4 5"
    assert "".join(ElementTree.fromstring(board.svg()).itertext()) == "12345"


def terms(board):
    return board.game.evaluator().terms(board.state)


@pytest.mark.parametrize("width", [7, 16])
def test_mirrored_positions_are_scored_alike(width):
    random = Random(1)
    board, mirrored = Board("connect4", width=width), Board("connect4", width=width)
    while not board.is_game_over():
        assert terms(board) == terms(mirrored)
        move = random.choice(board.legal_moves)
        board.push(move)
        mirrored.push(str(width + 1 - int(move)))


def test_only_a_threat_on_an_odd_row_gives_the_first_player_zugzwang():
    odd = terms(Board("connect4", "-------/-------/-------/XXX----/OXO----/OOX---O X"))
    even = terms(Board("connect4", "-------/-------/-------/-------/XXX----/OXO--OO X"))
    assert odd["zugzwang"] > 0
    assert even["threats"] > 0 == even["zugzwang"]
