import shutil
from random import Random

import pytest

from crownhead import CrownheadError
from crownhead.endgames import Endgames, files
from crownhead.endgames.building import Build, plan
from crownhead.endgames.building.workshop import Workshop
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material, endings_up_to
from crownhead.files.header import FileFormat
from support.endings import random_board


class StopError(Exception):
    pass


def contents(folder):
    """The sections of each file, but for the deflated one, whose bytes depend on zlib's make."""
    return {
        name: [*map(bytes, files.read_sections(folder / name, ending))][name.endswith(".dtm") :]
        for ending in endings_up_to(4)
        for name in files.file_names(ending)
        if (folder / name).exists()
    }


def interrupt(folder, share):
    def stop(ending, done):
        if done > share:
            raise StopError

    with pytest.raises(StopError):
        Build(endings_up_to(3), folder).run(on_progress=stop)


def test_a_build_gives_the_shipped_files_again(four_pieces):
    assert len(contents(four_pieces)) == 2 * 23
    assert contents(four_pieces) == contents(files.SHIPPED_FOLDER)


def test_a_build_counts_what_an_independent_solver_counted(four_pieces):
    tallies = Catalogue([four_pieces]).tallies
    assert tallies[Material(0, 2, 1, 1)] == (148_680, 227_296, 1_604, 95, 50)
    assert tallies[Material(2, 0, 2, 0)] == (26_945, 95_631, 3_088, 109, 108)
    assert all(sum(tally[:3]) == material.positions for material, tally in tallies.items())


def test_results_without_distances_are_the_same(tmp_path, monkeypatch, shipped):
    """This is how endings of seven and eight pieces are built."""
    monkeypatch.setattr("crownhead.endgames.material.MAX_DISTANCE_PIECES", 3)
    Build(endings_up_to(4), tmp_path).run()
    assert len(list(tmp_path.glob("*.dtm"))) == 9 + 2  # the two endings of four kings
    expected = Catalogue([files.SHIPPED_FOLDER], 4).tallies
    for material, tally in Catalogue([tmp_path]).tallies.items():
        assert tally[:3] == expected[material][:3]
    built, random = Endgames(tmp_path, 4), Random(5)
    for ending in endings_up_to(4):
        for board in (random_board(ending, random) for _ in range(30)):
            assert built.probe(board).result == shipped.probe(board).result


def test_an_interrupted_build_resumes_where_it_was(tmp_path, four_pieces):
    interrupt(tmp_path, 0.6)
    assert not Catalogue([tmp_path]).problems
    rest = Build(endings_up_to(3), tmp_path)
    assert 0 < rest.estimate().positions < 0.7 * 199_520
    rest.run()
    assert len(contents(tmp_path)) == 2 * 9
    assert contents(tmp_path).items() <= contents(four_pieces).items()
    assert not (tmp_path / "unfinished").exists()


def test_a_table_that_a_power_cut_spoiled_is_solved_again(tmp_path, four_pieces):
    interrupt(tmp_path, 0.6)
    for path in tmp_path.glob("unfinished/*.bytes"):
        path.write_bytes(bytes(path.stat().st_size))
    Build(endings_up_to(3), tmp_path).run()
    assert contents(tmp_path).items() <= contents(four_pieces).items()


def test_building_again_repairs_only_what_is_damaged(alone, four_pieces):
    (alone / "1m1k-0m1k.dtm").write_bytes(b"spoiled")
    repair = Build(endings_up_to(4), alone)
    assert repair.estimate().endings == 1
    repair.run()
    assert contents(alone) == contents(four_pieces)


def test_a_disk_that_is_too_small_is_refused_at_once(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=10**9)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(CrownheadError, match="has 1,000 MB free"):
        Build(endings_up_to(8), tmp_path).run()


def test_two_builds_do_not_share_a_folder(tmp_path):
    with Workshop(tmp_path).exclusively(), pytest.raises(CrownheadError, match="another build"):
        Build(endings_up_to(2), tmp_path).run()


def test_a_smaller_build_keeps_what_a_larger_one_will_resume_from(tmp_path):
    interrupt(tmp_path, 0.6)
    three_pieces = [*tmp_path.glob("unfinished/0m2k-*.receipt")]
    Build(endings_up_to(2), tmp_path).run()
    assert three_pieces
    assert all(path.exists() for path in three_pieces)


def test_many_cores_do_not_multiply_the_memory_of_seven_kings():
    work = plan.Work(Material(0, 4, 1, 3), distances=False)
    assert (work.solving_threads(2), work.solving_threads(64)) == (2, 3)


def test_a_newer_releases_file_is_not_built_over(alone):
    path = alone / "0m1k-0m1k.wdl"
    files.FORMATS[".wdl"]._replace(version=2).write(path, b"precious")
    with pytest.raises(CrownheadError, match="newer Crownhead"):
        Build(endings_up_to(2), alone).run()
    assert path.read_bytes().endswith(b"precious")


def test_a_small_build_leaves_a_larger_one_its_tables(alone):
    kept = [alone / "unfinished" / name for name in ("0m1k-0m1k.bits", "0m4k-0m3k.bits")]
    kept[0].parent.mkdir(exist_ok=True)
    for path in kept:
        path.touch()
    Build(endings_up_to(2), alone).run()
    assert all(path.exists() for path in kept)


def test_a_foreign_file_with_a_databases_name_stops_the_build(tmp_path):
    path = tmp_path / "0m1k-1m0k.wdl"
    path.write_text("another program's")
    Build([Material(0, 1, 0, 1)], tmp_path).run()
    with pytest.raises(CrownheadError, match=r"0m1k-1m0k\.wdl is not a Crownhead .* move it away"):
        Build(endings_up_to(2), tmp_path).run()
    assert path.read_text() == "another program's"


def test_what_has_taken_the_place_of_a_built_file_is_kept(alone):
    path = alone / "0m1k-1m0k.wdl"
    built = path.read_bytes()
    for text in ("first", "second"):
        path.write_text(text)
        Build(endings_up_to(2), alone).run()
    assert path.read_bytes() == built
    assert {kept.read_text() for kept in alone.glob("*.kept*")} == {"first", "second"}


def test_a_newer_releases_unfinished_table_is_not_discarded(tmp_path):
    interrupt(tmp_path, 0.6)
    for receipt in tmp_path.glob("unfinished/*.receipt"):
        FileFormat("", b"CROWNRAW", 2).write(receipt, b"")
    with pytest.raises(CrownheadError, match="newer Crownhead"):
        Build(endings_up_to(3), tmp_path).run()
