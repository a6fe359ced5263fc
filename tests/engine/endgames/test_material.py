from math import comb

import pytest

from crownhead import OptionError
from crownhead.endgames.material import (
    Material,
    endings_up_to,
    parse_material,
    with_successors,
)

CHINOOK = {4: 7_092_774, 5: 148_688_232, 6: 2_503_611_964, 7: 34_779_531_480, 8: 406_309_208_481}


@pytest.mark.parametrize("pieces", CHINOOK)
def test_position_counts_match_chinooks(pieces):
    endings = [ending for ending in endings_up_to(pieces) if ending.pieces == pieces]
    ours = sum(material.positions for ending in endings for material in ending.slices)
    one_colour = sum(comb(28, men) * comb(32 - men, pieces - men) for men in range(pieces + 1))
    assert ours + 2 * one_colour == CHINOOK[pieces]


def test_an_ending_is_built_after_all_that_it_turns_into():
    order = endings_up_to(8)
    for index, ending in enumerate(order):
        assert ending.successors() <= set(order[:index])


def test_four_against_four_needs_no_five_on_a_side():
    endings = with_successors(parse_material("4 v 4"))
    assert {(e.men + e.kings, e.other_men + e.other_kings) for e in endings} == {
        (own, other) for own in range(1, 5) for other in range(1, own + 1)
    }


def test_a_material_is_named_from_either_side():
    assert parse_material("0m2k-1m2k") == parse_material("1M2K-0M2K") == {Material(1, 2, 0, 2)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("four", "not a material"), ("6v5", "more than 10"), ("3v0", "without a piece")],
)
def test_a_bad_material_is_refused_with_its_cause(text, cause):
    with pytest.raises(OptionError, match=cause):
        parse_material(text)


def test_an_ending_with_distances_turns_only_into_others_with_them():
    endings = {ending for ending in endings_up_to(8) if ending.has_distances}
    assert endings == set(with_successors(endings))
    assert endings > {*endings_up_to(6), Material(0, 4, 0, 3)}
