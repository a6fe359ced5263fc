"""tests/released/endgames was written by release 1af8437."""

import shutil
from pathlib import Path

import pytest

from crownhead import Board
from crownhead.endgames import Endgames, files
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import Material, endings_up_to
from support.endings import build

RELEASED = Path(__file__).parents[2] / "released/endgames"


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SHIPPED_FOLDER", tmp_path / "built")
    return shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)


def is_sound(folder):
    catalogue = Catalogue([folder])
    findings = list(run_checks(catalogue, plan_checks(catalogue, None), threads=1))
    return findings and not catalogue.problems and not any(found.problem for found in findings)


def test_released_databases_open_with_their_values(released):
    endgames = Endgames(released / "built")
    assert len(endgames.files) == 8
    assert endgames.probe(Board("B:WK10:BK2,K9")) == ("win", 33)
    assert endgames.probe(Board("B:WK12:BK4")) == ("loss", 2)
    assert endgames.probe(Board("B:WK32:BK1")) == ("draw", None)
    assert is_sound(released / "built")


def held(folder):
    """The sections of the released endings' files, whichever their version."""
    endings = {str(ending): ending for ending in endings_up_to(3)}
    return {
        path.name: [
            *map(bytes, files.open_database(path, endings[path.stem], bytearray(1)).sections)
        ]
        for path in folder.glob("?m?k-?m?k.???")
    }


def test_a_build_on_top_of_released_databases_keeps_all_that_they_hold(released):
    folder = released / "built"
    before, tallies = held(folder), Catalogue([folder]).tallies
    assert tallies[Material(0, 1, 0, 1)] == (230, 654, 108, 11, 10)
    build(3, folder)
    assert before.items() < held(folder).items()
    assert tallies.items() < Catalogue([folder]).tallies.items()
    assert {path.read_bytes()[8] for path in folder.glob("?m?k-?m?k.???")} == {2}
    assert is_sound(folder)


def test_a_build_that_the_release_began_goes_on_from_its_files(released):
    folder = released / "interrupted"
    before = held(folder)
    build(2, folder)
    assert before.items() < held(folder).items()
    assert is_sound(folder)
    assert not (folder / "unfinished").exists()


def test_a_damaged_released_file_is_named(released):
    path = released / "built/0m2k-0m1k.wdl"
    path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    (problem,) = Endgames(released / "built").problems
    assert problem.startswith(f"{path} is damaged")
