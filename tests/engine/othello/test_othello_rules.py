from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crownhead import Board
from crownhead.errors import IllegalMoveError, InvalidFenError, InvalidMoveError
from support.plain_othello import fen_of, random_position, successors

START = "---------------------------OX------XO--------------------------- X"
BLACK_MUST_PASS = fen_of("OX")

scattered_discs = st.builds(
    "{} {}".format, st.text("XXOO-", min_size=64, max_size=64), st.sampled_from("XO")
)


def terms(fen):
    board = Board("othello", fen)
    return board.game.evaluator().terms(board.state)


# Aart Bik's counts. Passes first occur at depth 9, and finished games at depth 10.
@pytest.mark.parametrize(
    ("depth", "leaves"), [(1, 4), (6, 8200), (9, 3_005_288), (10, 24_571_284), (11, 212_258_800)]
)
def test_perft_matches_published_counts(depth, leaves):
    assert Board("othello").perft(depth) == leaves


@given(scattered_discs)
def test_moves_and_flips_agree_with_plain_rules(fen):
    board = Board("othello", fen)
    reached = {}
    for move in board.legal_moves:
        board.push(move)
        reached[move] = board.fen()
        board.pop()
    assert reached == successors(fen)


def test_a_run_of_six_discs_turns():
    board = Board("othello", fen_of("XOOOOOO-"))
    board.push("h1")
    assert board.fen() == fen_of("XXXXXXXX", side="O")


def test_a_player_with_no_move_passes():
    board = Board("othello", BLACK_MUST_PASS)
    assert board.legal_moves == ["pass"]
    board.push("PA")
    assert board.legal_moves == ["c1"]


@pytest.mark.parametrize("side", "XO")
@pytest.mark.parametrize(
    ("rank", "result"), [("XX-----O", "1-0"), ("X-----OO", "0-1"), ("X------O", "1/2-1/2")]
)
def test_the_most_discs_win_when_neither_can_move(rank, side, result):
    assert Board("othello", fen_of(rank, side=side)).result() == result


@pytest.mark.parametrize(
    "fen",
    [
        START.lower(),
        f" {START};\r\n",
        START.replace("X", "*").replace("-", "."),
        "\n".join(START[n : n + 8] for n in range(0, 72, 8)),
    ],
)
def test_positions_are_read_as_other_programs_write_them(fen):
    assert Board("othello", fen).fen() == Board("othello").fen() == START


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("", "64 cells, a space"),
        (START[:64], "then X or O to move"),
        (START[1:], "64 cells, not 63"),
        ("-?" + START[2:], "b1 holds '\\?'"),
        (START[:-1] + "B", "X or O, not 'B'"),
    ],
)
def test_a_bad_position_is_refused_by_cause(fen, cause):
    with pytest.raises(InvalidFenError, match=cause):
        Board("othello", fen)


@pytest.mark.parametrize(
    ("fen", "move", "error", "cause"),
    [
        (START, "i9", InvalidMoveError, "'i9' is not a move"),
        (START, "D4", IllegalMoveError, "d4 is illegal: the square is taken"),
        (START, "a1", IllegalMoveError, "turns no disc"),
        (START, "pass", IllegalMoveError, "Black can play d3, c4, f5, e6"),
        (BLACK_MUST_PASS, "c1", IllegalMoveError, "Black must pass"),
        (fen_of("X"), "pass", IllegalMoveError, "the game is over"),
    ],
)
def test_a_bad_move_is_refused_by_cause(fen, move, error, cause):
    with pytest.raises(error, match=cause):
        Board("othello", fen).push(move)


def test_diagrams_show_every_disc():
    board = Board("othello")
    board.push("F5")
    assert str(board).splitlines()[4:6] == [
        "4 . . . O X . . .    X Black 4",
        "5 . . . X X X . .    O White 1",
    ]
    discs = ElementTree.fromstring(board.svg()).findall(".//{*}circle[@r='19']")
    assert len(discs) == 5


def test_the_four_terms_add_up_to_the_score():
    board = random_position(seed=1, empties=20)
    shown = terms(board.fen())
    assert list(shown) == ["mobility", "stable discs", "square weights", "disc count"]
    assert sum(shown.values()) == board.game.evaluator().score(board.state)


@given(scattered_discs)
def test_the_terms_favour_neither_a_colour_nor_a_direction(fen):
    cells, side = fen.split()
    transposed = "".join(cells[file::8] for file in range(8))
    mirrored = "".join(cells[n : n + 8][::-1] for n in range(0, 64, 8))
    assert terms(f"{transposed} {side}") == terms(f"{mirrored} {side}") == terms(fen)
    assert terms(fen.translate(str.maketrans("XO", "OX"))) == terms(fen)


def test_discs_count_for_little_until_the_end():
    early = terms(fen_of("", "-XXXO"))["disc count"]
    late = terms("X" * 32 + "O" * 30 + "-- X")["disc count"]
    assert late > 5 * abs(early)


def test_only_discs_joined_to_a_corner_are_stable():
    corner_alone = terms(fen_of("X-XX"))["stable discs"]
    assert corner_alone > 0
    assert terms(fen_of("XXX"))["stable discs"] == 3 * corner_alone


def test_a_gap_on_an_edge_is_a_weakness():
    assert terms(fen_of("--X-X"))["square weights"] < terms(fen_of("--XX"))["square weights"]


def test_a_square_beside_a_corner_is_bad_only_while_the_corner_is_empty():
    assert terms(fen_of("", "-X"))["square weights"] < 0
    beside_own_corner = terms(fen_of("X", "-X"))["square weights"]
    assert beside_own_corner == terms(fen_of("X", "---X"))["square weights"]
