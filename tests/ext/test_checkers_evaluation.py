import pytest
from hypothesis import given

from crownhead import Board, Engine
from crownhead.options import OPTIONS
from support import plain_checkers as plain

CLASSIC = Engine(evaluation="classic")
ENGINES = {name: Engine(evaluation=name) for name in OPTIONS["Evaluation"].choices}


@pytest.mark.parametrize("name", ENGINES)
@given(plain.positions())
def test_the_colours_are_judged_alike(name, position):
    pieces, turn = position
    swap = str.maketrans("bwBW", "wbWB")
    turned = {33 - square: piece.translate(swap) for square, piece in pieces.items()}
    score = ENGINES[name].evaluate(Board(plain.fen(pieces, turn)))
    assert score == ENGINES[name].evaluate(Board(plain.fen(turned, plain.opponent(turn))))


@pytest.mark.parametrize("name", ENGINES)
@given(plain.positions())
def test_the_terms_add_up_to_the_score(name, position):
    board = Board(plain.fen(*position))
    assert sum(ENGINES[name].evaluation_terms(board).values()) == ENGINES[name].evaluate(board)


@pytest.mark.parametrize("name", ENGINES)
def test_a_man_is_worth_about_100(name):
    scores = [ENGINES[name].evaluate(Board(f"B:W{white}:B1-12")) for white in WITHOUT_A_MAN]
    assert 75 <= sum(scores) / len(scores) <= 130


WITHOUT_A_MAN = [",".join(str(s) for s in range(21, 33) if s != gone) for gone in range(21, 33)]


@pytest.mark.parametrize(
    ("term", "better", "worse"),
    [
        ("material", "B:W32:BK1", "B:W32:B1"),
        ("advancement", "B:W32:B20", "B:W32:B5"),
        ("back row", "B:W21-24:B1,3", "B:W21-24:B2,4"),
        ("centre", "B:W32:B14", "B:W32:B13"),
        ("kings", "B:W32:BK18", "B:W32:BK13"),
        ("kings", "B:W29:BK6", "B:W29:BK7"),
        ("runaways", "B:W32:B21", "B:W29:B21"),
        ("mobility", "B:W32:B6", "B:W32:B5"),
        ("trading", "B:W31,32:B1-3", "B:W25-32:B1-9"),
    ],
)
def test_each_classic_term_prefers_what_it_is_named_for(term, better, worse):
    assert (
        CLASSIC.evaluation_terms(Board(better))[term]
        > (CLASSIC.evaluation_terms(Board(worse))[term])
    )
