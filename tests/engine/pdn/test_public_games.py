"""The reader against published collections."""

import pytest

from crownhead import pdn


@pytest.mark.parametrize(
    ("name", "sound", "bad"),
    [
        ("tinsley", 723, 1),
        ("playstrategy", 30, 0),
        ("pdn3-example", 1, 0),
        ("Principles of Strategy", 16, 0),
        ("Tricks traps and shots", 91, 0),
        ("beginner", 57, 1),
        ("goulds", 261, 1),
        ("lpc", 96, 4),
    ],
)
def test_english_collections_read_and_write_back(public_data, name, sound, bad):
    records = list(pdn.read(public_data / "pdn" / "english" / f"{name}.pdn"))
    whole = [record for record in records if record.error is None]
    assert (len(whole), len(records) - len(whole)) == (sound, bad)
    assert list(pdn.parse("".join(map(pdn.dumps, whole)))) == whole


def test_the_illegal_move_in_tinsleys_games_is_placed(public_data):
    [error] = [r.error for r in pdn.read(public_data / "pdn/english/tinsley.pdn") if r.error]
    assert error.startswith("record 541, line 5588, move 62 (ply 123): 32-28 is illegal")


def test_no_game_of_another_variant_is_taken_for_english(public_data):
    paths = (public_data / "pdn" / "other-variants").iterdir()
    errors = [record.error or "" for path in paths for record in pdn.read(path)]
    assert len(errors) == 105
    assert all("does not look like English checkers" in error for error in errors)
