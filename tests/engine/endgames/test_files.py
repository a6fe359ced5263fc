import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from crownhead import Board
from crownhead.endgames import Endgames, files
from crownhead.endgames.building.packing import pack_distances
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import Material

FIRST_POSITION = Board("W:WK19,K23:B12,K28")
ENDING = Material(0, 2, 1, 1)


def overwrite(path, offset, change):
    data = bytearray(path.read_bytes())
    data[offset] ^= change
    path.write_bytes(data)


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "is truncated": lambda path: path.write_bytes(b""),
    "checksum": lambda path: overwrite(path, path.stat().st_size // 2, 1),
    "damaged": lambda path: path.write_bytes(path.read_bytes() + b"\0"),
    "missing": lambda path: path.unlink(),
    "newer": lambda path: overwrite(path, 8, 2),
    "not a Crownhead": lambda path: overwrite(path, 0, 1),
    "wrong name": lambda path: shutil.copy(path.with_stem("0m2k-0m2k"), path),
    "cannot be read": lambda path: (path.unlink(), path.mkdir()),
}


@pytest.mark.parametrize(("kind", "answer"), [(".wdl", None), (".dtm", ("win", None))])
@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_file_is_named_and_left_out(alone, kind, answer, cause):
    path = alone / f"{ENDING}{kind}"
    DAMAGE[cause](path)
    heard = []
    endgames = Endgames(alone, on_problem=heard.append)
    assert endgames.probe(FIRST_POSITION) == answer
    assert endgames.probe(Board("B:WK12:BK4")) == ("loss", 2)
    (problem,) = heard
    assert endgames.problems == heard
    assert problem.startswith(str(path))
    assert cause in problem


def test_the_shipped_file_stands_in_for_a_damaged_one(four_pieces, tmp_path):
    folder = shutil.copytree(four_pieces, tmp_path / "endgames")
    DAMAGE["checksum"](folder / f"{ENDING}.wdl")
    endgames = Endgames(folder)
    assert endgames.probe(FIRST_POSITION) == ("win", 61)
    assert len(endgames.problems) == 1


def test_a_folder_that_is_not_there_is_named(tmp_path):
    (problem,) = Endgames(tmp_path / "nowhere").problems
    assert "nowhere" in problem


def problems_found(folder):
    catalogue = Catalogue([folder])
    findings = list(run_checks(catalogue, plan_checks(catalogue, 5000), threads=2))
    assert sum(finding.values for finding in findings) > 10_000
    return {finding.path.name for finding in findings if finding.problem}


def test_sound_values_agree_with_their_successors(alone):
    assert not problems_found(alone)


def test_wrong_results_under_a_good_checksum_are_found(alone):
    path = alone / "2m0k-2m0k.wdl"
    ending = Material(2, 0, 2, 0)
    *sections, tokens = map(bytes, files.read_sections(path, ending))
    tokens = bytearray(tokens)
    tokens[7::8] = bytes((result + 1) % 3 for result in tokens[7::8])
    files.write_sections(path, ending, [*sections, tokens])
    assert path.name in problems_found(alone)


def test_wrong_distances_under_a_good_checksum_are_found(alone):
    path, ending = alone / "0m1k-1m0k.dtm", Material(0, 1, 1, 0)
    all_quick_wins = memoryview(bytes([250]) * ending.entries)
    with ThreadPoolExecutor(1) as pool:
        files.write_sections(path, ending, pack_distances(ending, all_quick_wins, pool))
    assert path.name in problems_found(alone)


@pytest.mark.parametrize(
    ("kind", "section", "cause"),
    [
        (".wdl", 0, "summary"),
        (".wdl", 1, "order"),
        (".wdl", 2, "guide"),
        (".wdl", 3, "code"),
        (".wdl", 5, "dictionary"),
        (".wdl", 8, "guide"),
        (".dtm", 0, "model"),
        (".dtm", 1, "index"),
        (".dtm", 2, "index"),
    ],
)
def test_sections_that_do_not_fit_are_damage_under_a_good_checksum(alone, kind, section, cause):
    path = alone / f"{ENDING}{kind}"
    sections = list(map(bytes, files.read_sections(path, ENDING)))
    sections[section] = b"\xff" * 64
    files.write_sections(path, ENDING, sections)
    endgames = Endgames(alone)
    (problem,) = endgames.problems
    assert problem.startswith(f"{path} is damaged")
    assert cause in problem
    assert endgames.probe(FIRST_POSITION) == (None if kind == ".wdl" else ("win", None))
