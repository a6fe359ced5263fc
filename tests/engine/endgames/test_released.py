"""tests/released/endgames was written by release 1af8437."""

import shutil
from pathlib import Path

import pytest

from crownhead import Board
from crownhead.endgames import Endgames, files
from crownhead.endgames.building import Build
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import Material, endings_up_to

RELEASED = Path(__file__).parents[2] / "released/endgames"


@pytest.fixture
def released(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "SHIPPED_FOLDER", tmp_path / "built")
    return shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)


def stamps(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("?m?k-?m?k.???")}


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


def test_a_build_on_top_of_released_databases_keeps_them(released):
    before = stamps(released / "built")
    Build(endings_up_to(3), released / "built").run()
    assert before.items() < stamps(released / "built").items()
    assert is_sound(released / "built")


def test_a_build_that_the_release_began_goes_on_from_its_tables(released):
    folder = released / "interrupted"
    before, build = stamps(folder), Build(endings_up_to(2), folder)
    assert build.estimate().positions == Material(1, 0, 1, 0).positions
    build.run()
    assert before.items() < stamps(folder).items()
    assert is_sound(folder)
    assert not (folder / "unfinished").exists()
