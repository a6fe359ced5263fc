import csv
from collections import Counter

import pytest

from crownhead import Board
from crownhead.openings import (
    Opening,
    eleven_man,
    opening_name,
    position_name,
    three_move,
    two_move,
)


def read_table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def after(line):
    return Opening(moves=tuple(line.split())).board()


@pytest.mark.parametrize(
    ("deck", "size"),
    [
        (three_move(), 156),
        (three_move(barred=True), 174),
        (two_move(), 43),
        (eleven_man(), 2253),
        (eleven_man(lost=True), 2500),
    ],
)
def test_a_deck_has_its_published_number_of_distinct_legal_positions(deck, size):
    assert len({opening.board().fen() for opening in deck}) == len(deck) == size


def test_three_move_classes_have_their_published_sizes():
    kinds = Counter(ballot.kind for ballot in three_move(barred=True))
    assert kinds == {"crossboard": 144, "mail-play": 12, "barred": 18}


def test_three_move_ballots_are_the_federation_s(public_data):
    rows = read_table(public_data / "checkers/three-move.tsv")
    for ballot, row in zip(three_move(barred=True), rows, strict=True):
        assert (ballot.number, ballot.kind) == (int(row["acf_number"]), row["class"])
        assert (" ".join(ballot.moves), ballot.board().fen()) == (row["moves"], row["fen"])
        assert row["name"] in ("", ballot.name)


def test_the_eleven_man_rule_gives_the_published_list_in_its_order(public_data):
    rows = read_table(public_data / "checkers/eleven-man.tsv")
    assert [(ballot.number, ballot.fen, ballot.kind) for ballot in eleven_man(lost=True)] == [
        (int(row["name"].partition(".")[0]), row["fen"], row["class"]) for row in rows
    ]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("", None),
        ("10-15", "Kelso"),
        ("10-14 22-18 12-16", "White Doctor"),
        ("11-15 23-19 8-11 22-17 4-8 17-13 15-18 24-20 11-15 28-24 8-11", "Old Fourteenth"),
        ("11-15 22-17 8-11 23-19 4-8", "Old Fourteenth"),
    ],
)
def test_a_line_takes_the_last_name_on_its_way(line, name):
    assert opening_name(after(line)) == name


def test_a_position_is_named_only_where_the_opening_is_formed():
    assert position_name(Board(after("11-15 23-18").fen())) == "Cross"
    assert position_name(after("11-15 23-18 8-11")) is None
