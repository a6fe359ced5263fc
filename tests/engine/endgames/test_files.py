import shutil
from pathlib import Path

import pytest

from crownhead import Board
from crownhead.endgames import Endgames, files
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
    "newer": lambda path: overwrite(path, 8, 1),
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


def rewrite(path, ending, change):
    """`change` gets the summary and the sections, and may alter them."""
    database = files.open_database(path, ending, bytearray(1))
    summary, *sections = map(bytearray, [database.summary, *database.sections])
    del database
    change(summary, *sections)
    files.write_database(path, ending, bytes(summary), [[section] for section in sections])


def test_wrong_results_under_a_good_checksum_are_found(alone):
    def turn_results(summary, section):
        tokens = files.PART.unpack_from(summary, files.RESULTS_SUMMARY.size)[3]
        results = slice(tokens + 7, tokens + 2048, 8)
        section[results] = bytes((result + 1) % 3 for result in section[results])

    rewrite(alone / "2m0k-2m0k.wdl", Material(2, 0, 2, 0), turn_results)
    assert "2m0k-2m0k.wdl" in problems_found(alone)


def test_wrong_distances_under_a_good_checksum_are_found(alone):
    rewrite(alone / "0m1k-1m0k.dtm", Material(0, 1, 1, 0), lambda *held: held[-1].reverse())
    assert "0m1k-1m0k.dtm" in problems_found(alone)


def fill(index, start=0):
    def change(*held):
        held[index][start:] = b"\xff" * (len(held[index]) - start)

    return change


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        (".wdl", lambda summary, *sections: summary.clear(), "summary"),
        (".wdl", fill(0, files.RESULTS_SUMMARY.size), "damaged"),
        (".dtm", fill(0), "model"),
        (".dtm", lambda summary, offsets, code: offsets.clear(), "index"),
    ],
)
def test_a_summary_that_does_not_fit_is_damage_under_a_good_checksum(alone, kind, change, cause):
    path = alone / f"{ENDING}{kind}"
    rewrite(path, ENDING, change)
    endgames = Endgames(alone)
    (problem,) = endgames.problems
    assert problem.startswith(f"{path} is damaged")
    assert cause in problem
    assert endgames.probe(FIRST_POSITION) == (None if kind == ".wdl" else ("win", None))


@pytest.mark.parametrize(("kind", "answer"), [(".wdl", None), (".dtm", ("win", None))])
def test_an_index_that_points_out_of_the_file_gives_no_answer(alone, kind, answer):
    rewrite(alone / f"{ENDING}{kind}", ENDING, lambda *held: [fill(i)(*held) for i in (1, -1)])
    assert Endgames(alone).probe(FIRST_POSITION) == answer


@pytest.fixture
def large(tmp_path):
    """A file that is too large to be checked at opening, and positions from all over it."""
    ending = Material(0, 3, 0, 3)
    path = Path(shutil.copy(files.SHIPPED_FOLDER / f"{ending}.wdl", tmp_path))
    reader = Catalogue([files.SHIPPED_FOLDER]).reader()
    positions = reader.scatter(tuple(ending), 2000)
    return path, {fields: reader.wdl(fields) for fields in positions}


def test_a_damaged_block_of_a_large_file_gives_no_value_and_the_others_do(large):
    path, truth = large
    sound, silenced = path.read_bytes(), 0
    for offset in range(300, len(sound), 3001):
        path.unlink()
        path.write_bytes(sound[:offset] + bytes([sound[offset] ^ 4]) + sound[offset + 1 :])
        catalogue = Catalogue([path.parent])
        assert not catalogue.problems
        reader = catalogue.reader()
        answers = {fields: reader.wdl(fields) for fields in truth}
        assert all(answer in (None, truth[fields]) for fields, answer in answers.items())
        assert bool(catalogue.notice_damage()) == (None in answers.values())
        silenced += 0 < [*answers.values()].count(None) < len(answers) / 2
    assert silenced > 20


def test_once_a_block_is_found_damaged_the_shipped_file_stands_in(large):
    path, truth = large
    overwrite(path, path.stat().st_size // 3, 1)
    catalogue = Catalogue([path.parent, files.SHIPPED_FOLDER])
    reader = catalogue.reader()
    assert None in map(reader.wdl, truth)
    (problem,) = catalogue.notice_damage()
    assert problem.startswith(f"{path} is damaged")
    assert {fields: reader.wdl(fields) for fields in truth} == truth
    assert (catalogue.notice_damage(), catalogue.problems) == ([], [problem])
