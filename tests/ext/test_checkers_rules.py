import csv

import pytest
from hypothesis import given, settings

from crownhead import Board
from support import plain_checkers as plain

# Aart Bik's counts.
PERFT = [1, 7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128, 388623673]


@pytest.mark.parametrize(("depth", "leaves"), list(enumerate(PERFT)))
def test_perft_matches_published_counts(depth, leaves):
    assert Board().perft(depth) == leaves


def test_perft_matches_the_public_table(public_data):
    with (public_data / "checkers/perft.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if int(row["depth"]) <= 10]
    assert len(rows) > 10
    for row in rows:
        assert Board(row["fen"]).perft(int(row["depth"])) == int(row["leaves"])


@settings(max_examples=400)
@given(plain.positions())
def test_moves_and_their_effects_match_the_plain_rules(position):
    pieces, turn = position
    board = Board(plain.fen(pieces, turn))
    expected = plain.successors(pieces, turn)
    assert sorted(board.legal_moves) == sorted(expected)
    for move, after in expected.items():
        board.push(move)
        assert board.fen() == plain.fen(after, plain.opponent(turn))
        assert board.pop() == move
    assert board.piece_map() == pieces


@settings(max_examples=150)
@given(plain.positions() | plain.positions(kinds="bw"))
def test_bulk_counting_matches_the_plain_rules(position):
    assert Board(plain.fen(*position)).perft(3) == plain.perft(*position, 3)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        ("B:W14,15,22,23:B10,11", ["10x17x26", "10x19x26", "11x18x25", "11x18x27"]),
        ("B:W26,27:B22", ["22x31"]),
        ("B:W26,27:BK22", ["22x31x24"]),
        ("B:W14,15,22,23:BK10", ["10x17x26x19x10", "10x19x26x17x10"]),
    ],
)
def test_jumps(fen, moves):
    assert sorted(Board(fen).legal_moves) == moves


@pytest.mark.parametrize("kings", ["K1", "K2", "K10", "K1,K2,K3,K9,K10,K11,K17,K18,K19,K25"])
def test_the_longest_and_most_numerous_jumps(kings):
    board = Board(f"B:W6,7,8,14,15,16,22,23,24:B{kings}")
    assert sorted(board.legal_moves) == sorted(plain.successors(board.piece_map(), "b"))
