import shutil
from random import Random

import pytest

from crownhead import CrownheadError
from crownhead.endgames import Endgames, files
from crownhead.endgames.building import Build, Crew, costs, parts, plan
from crownhead.endgames.building.tasks import Solve
from crownhead.endgames.building.workshop import Workshop, blocks_name
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import Material, endings_between, endings_up_to
from support.endings import CREW, build, random_board


class StopError(Exception):
    pass


def contents(folder):
    """What each file holds, but for the deflated model, whose bytes depend on zlib's make."""
    found = {}
    for ending in endings_up_to(4):
        for path in filter(lambda path: path.exists(), paths_of(folder, ending)):
            database = files.open_database(path, ending, bytearray(1))
            end = files.DISTANCES_SUMMARY.size if path.suffix == files.DISTANCES else None
            found[path.name] = [database.summary[:end], *map(bytes, database.sections)]
    return found


def paths_of(folder, ending):
    return [folder / f"{ending}{kind}" for kind in files.kinds_of(ending)]


def interrupt(folder):
    """Well into a build of three pieces, between solving an ending and writing its files."""

    def stop(ending, done):
        if ending == Material(1, 1, 1, 0):
            raise StopError

    with pytest.raises(StopError):
        Build(endings_up_to(3), folder, CREW).run(on_progress=stop)


@pytest.fixture
def small_parts(monkeypatch):
    """Cuts the endings up as those of eight pieces are."""

    def set_words(words):
        monkeypatch.setattr(parts, "USUAL_MAX_WORDS", words)
        parts.shifts_of.cache_clear()
        parts.shelf_of.cache_clear()

    usual = parts.USUAL_MAX_WORDS
    set_words(4000)
    yield
    set_words(usual)


def test_a_build_gives_the_shipped_files_again(four_pieces):
    assert len(contents(four_pieces)) == 2 * 23 + 9
    assert contents(four_pieces) == contents(files.SHIPPED_FOLDER)


def test_kings_that_are_solved_in_place_get_the_shipped_values(tmp_path):
    Build([ending := Material(0, 3, 0, 3)], tmp_path, CREW, max_distance_pieces=0).run()
    for name in (f"{ending}.wdl", f"{ending}.mtc"):
        assert (tmp_path / name).read_bytes() == (files.SHIPPED_FOLDER / name).read_bytes()


def test_a_build_counts_what_an_independent_solver_counted(four_pieces):
    tallies = Catalogue([four_pieces]).tallies
    assert tallies[Material(0, 2, 1, 1)] == (148_680, 227_296, 1_604, 95, 50)
    assert tallies[Material(2, 0, 2, 0)] == (26_945, 95_631, 3_088, 109, 108)
    assert all(sum(tally[:3]) == material.positions for material, tally in tallies.items())


def test_the_shipped_six_pieces_have_as_many_positions_as_chinook_counted():
    tallies = Catalogue([files.SHIPPED_FOLDER]).tallies
    one_colour = 2 * sum(Material(men, 6 - men, 0, 0).positions for men in range(7))
    six = sum(sum(tally[:3]) for material, tally in tallies.items() if material.pieces == 6)
    assert six + one_colour == 2_503_611_964


def test_many_small_parts_in_any_order_give_the_same_values(tmp_path, four_pieces, small_parts):
    def in_disorder(function, errands):
        random, waiting = Random(1), []
        while waiting := [*waiting, *errands]:
            yield function(waiting.pop(random.randrange(len(waiting))))

    assert len(parts.parts_of(Material(1, 1, 1, 1))) > 5
    Build(endings_up_to(4), tmp_path / "a", CREW._replace(run=in_disorder), 0).run()
    catalogue, whole = Catalogue([tmp_path / "a"]), Catalogue([four_pieces])
    assert catalogue.tallies == {m: files.Tally(*t[:3]) for m, t in whole.tallies.items()}
    findings = list(run_checks(catalogue, plan_checks(catalogue, 3000), threads=1))
    assert sum(finding.values for finding in findings) > 10_000
    assert not any(finding.problem for finding in findings)
    cut_up, expected = contents(tmp_path / "a"), contents(four_pieces)
    assert all(held[1:] == expected[name][1:] for name, held in cut_up.items() if "mtc" in name)
    Build(endings_up_to(4), tmp_path / "b", CREW, 0).run()
    assert cut_up == contents(tmp_path / "b")


def test_results_without_distances_are_the_same(tmp_path, shipped):
    Build(endings_up_to(3), tmp_path, CREW, max_distance_pieces=2).run()
    assert len(list(tmp_path.glob("*.dtm"))) == 3
    built, random = Endgames(tmp_path, 3), Random(5)
    for ending in endings_up_to(3):
        for board in (random_board(ending, random) for _ in range(30)):
            assert built.probe(board).result == shipped.probe(board).result


def test_an_interrupted_build_resumes_where_it_was(tmp_path, four_pieces):
    interrupt(tmp_path)
    assert not Catalogue([tmp_path]).problems
    rest = Build(endings_up_to(3), tmp_path, CREW)
    assert 0 < rest.estimate().positions < 0.7 * 199_520
    rest.run()
    assert len(contents(tmp_path)) == 2 * 9 + 3
    assert contents(tmp_path).items() <= contents(four_pieces).items()
    assert not (tmp_path / "unfinished").exists()


@pytest.mark.parametrize("spoil", [lambda data: bytes(len(data)), lambda data: b""])
def test_work_that_a_power_cut_spoiled_is_done_again(tmp_path, four_pieces, spoil):
    interrupt(tmp_path)
    left = list(tmp_path.glob("unfinished/*"))
    assert {path.suffix for path in left} >= {".whole", ".wdl"}
    for path in left:
        path.write_bytes(spoil(path.read_bytes()))
    build(3, tmp_path)
    assert len(contents(tmp_path)) == 2 * 9 + 3
    assert contents(tmp_path).items() <= contents(four_pieces).items()


def test_building_again_repairs_only_what_is_damaged(alone, four_pieces):
    for kind in files.FORMATS:
        (alone / f"1m1k-0m1k{kind}").write_bytes(b"spoiled")
    repair = Build(endings_up_to(4), alone, CREW)
    repair.estimate()
    assert repair.unbuilt == {Material(1, 1, 0, 1)}
    repair.run()
    assert contents(alone) == contents(four_pieces)


def test_a_disk_that_is_too_small_is_refused_at_once(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=10**7)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)
    with pytest.raises(CrownheadError, match="has 10 MB free"):
        build(6, tmp_path)


def test_memory_that_is_too_small_for_one_part_is_refused_at_once(tmp_path):
    with pytest.raises(CrownheadError, match=r"needs [\d,]+ MB of memory, and may use 4,000 MB"):
        Build([Material(0, 5, 0, 5)], tmp_path, Crew(4 * 10**9)).run()
    assert not list(tmp_path.glob("*.wdl"))


def test_many_workers_wait_for_memory(tmp_path):
    def estimate(memory):
        return Build(endings_between(4, 3), tmp_path, Crew(memory, workers=64), 0).estimate()

    ample, tight = estimate(10**12), estimate(10**9)
    assert tight.memory <= 10**9 < ample.memory
    assert tight.seconds > ample.seconds


def test_five_kings_a_side_are_allowed_the_memory_that_they_were_measured_to_take(tmp_path):
    job = Build([Material(0, 5, 0, 5)], tmp_path, Crew(17 * 10**9), 0)
    assert 15.4e9 < job.estimate().memory <= 17e9


def test_the_estimate_goes_by_the_speed_of_the_processor(tmp_path, monkeypatch):
    def seconds(slowness):
        monkeypatch.setattr(costs, "slowness", lambda: slowness)
        return Build(endings_up_to(4), tmp_path, CREW, 0).estimate().seconds

    assert seconds(3) == pytest.approx(3 * seconds(1), rel=0.05)


def test_distances_that_do_not_fit_into_memory_are_left_out(tmp_path):
    heard = []
    job = Build([Material(0, 4, 0, 3)], tmp_path, Crew(10**9), on_problem=heard.append)
    assert job.estimate().memory <= 10**9
    assert [problem.split(":")[0] for problem in heard] == ["0m4k-0m3k gets no distances"]


def test_no_piece_is_read_before_it_is_written_or_after_it_is_deleted():
    wanted = dict.fromkeys(endings_between(4, 3), (files.RESULTS,))
    steps = plan.plan_steps(wanted, set())
    agenda, at_hand, running, random = plan.Agenda(steps), set(), [], Random(2)
    while True:
        while len(running) < 8 and agenda.peek() is not None:
            running.append(agenda.take())
        if not running:
            break
        step = steps[number := running.pop(random.randrange(len(running)))]
        if isinstance(step.task, Solve):
            captures = {
                p for m in parts.captured_into(step.task.ending) for p in parts.pieces_of(m)
            }
            assert set(map(blocks_name, step.pieces | captures)) <= at_hand
            at_hand |= set(map(blocks_name, step.task.read))
        at_hand -= set(map(blocks_name, agenda.finish(number)))
    assert not at_hand
    solved = sum(costs.cost_of(s.task).positions for s in steps if s.task and s.task.kinds)
    assert solved == pytest.approx(sum(m.positions for e in wanted for m in e.slices))


def test_two_builds_do_not_share_a_folder(tmp_path):
    with Workshop(tmp_path).exclusively(), pytest.raises(CrownheadError, match="another build"):
        build(2, tmp_path)


def test_a_smaller_build_keeps_what_a_larger_one_will_resume_from(tmp_path):
    interrupt(tmp_path)
    three_pieces = [*tmp_path.glob("unfinished/*.wdl")]
    build(2, tmp_path)
    assert three_pieces
    assert all(path.exists() for path in three_pieces)


def test_a_newer_releases_file_is_not_built_over(alone):
    path = alone / "0m1k-0m1k.wdl"
    files.FORMATS[".wdl"]._replace(version=3).write(path, b"precious")
    with pytest.raises(CrownheadError, match="newer Crownhead"):
        build(2, alone)
    assert path.read_bytes().endswith(b"precious")


def test_a_foreign_file_with_a_databases_name_stops_the_build(tmp_path):
    path = tmp_path / "0m1k-1m0k.wdl"
    path.write_text("another program's")
    Build([Material(0, 1, 0, 1)], tmp_path, CREW).run()
    with pytest.raises(CrownheadError, match=r"0m1k-1m0k\.wdl is not a Crownhead .* move it away"):
        build(2, tmp_path)
    assert path.read_text() == "another program's"


def test_what_has_taken_the_place_of_a_built_file_is_kept(alone):
    path = alone / "0m1k-1m0k.wdl"
    built = path.read_bytes()
    for text in ("first", "second"):
        path.write_text(text)
        build(2, alone)
    assert path.read_bytes() == built
    assert {kept.read_text() for kept in alone.glob("*.kept*")} == {"first", "second"}
