import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from crownhead.endgames import files
from support.process import run

SEVEN_PIECES = "B:WK1,K2,K3,K4,K5:BK29,K30"


def databases(folder):
    return {path.name: path.read_bytes() for path in folder.glob("?m?k-?m?k.???")}


def build(folder, *arguments, **options):
    return run("egdb", "build", "--path", folder, *arguments, **options)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The files of four pieces, from a build that nothing disturbed."""
    folder = tmp_path_factory.mktemp("whole")
    done = build(folder, "--pieces", 4)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.search("Estimated time:.*memory:.*disk:.*Done", done.stdout, re.DOTALL)
    assert len(databases(folder)) == 55
    return databases(folder)


@pytest.mark.system
def test_the_engine_finds_what_is_built_without_set_up(tmp_path):
    env = os.environ | {"CROWNHEAD_DATA": str(tmp_path)}
    question = f"position fen {SEVEN_PIECES}\nprobe\n"
    assert run(stdin=question, env=env).stdout == "probe unknown\n"
    assert (
        run("egdb", "build", "--material", "0m5k-0m2k", "--distances", 0, env=env).returncode == 0
    )
    assert re.match("probe (win|draw|loss) ", run(stdin=question, env=env).stdout)


@pytest.mark.system
def test_a_subgame_too_large_for_the_cache_is_solved_rightly(tmp_path):
    assert build(tmp_path, "--material", "0m4k-0m3k", "--distances", 0).returncode == 0
    rows = run("egdb", "stats", "--path", tmp_path, "--format", "tsv").stdout
    assert "\n0\t4\t0\t3\t114096762\t3469938\t238260\t" in rows
    assert "\n0\t3\t0\t4\t10133466\t41039520\t66631974\t" in rows


def test_an_estimate_builds_nothing(tmp_path):
    done = build(tmp_path / "new", "--material", "4v4", "--estimate")
    assert "105 endings" in done.stdout
    assert not (tmp_path / "new").exists()


DYING_BUILD = """
import os, runpy, sys
from crownhead.endgames.building.workshop import Workshop

def die_at(call, function):
    calls = iter(range(1, 10**6))
    return lambda *arguments: os._exit(9) if next(calls) == call else function(*arguments)

moment, call = sys.argv.pop(1), int(sys.argv.pop(1))
owner = {"put": Workshop, "fsync": os}[moment]
setattr(owner, moment, die_at(call, getattr(owner, moment)))
runpy.run_module("crownhead", run_name="__main__")
"""


@pytest.mark.system
def test_a_build_that_is_killed_again_and_again_ends_with_the_same_files(tmp_path, whole):
    """It dies with a part half kept, and with files half written."""
    finished = {}
    for moment, call in [("put", 9), ("fsync", 9), ("fsync", 10), ("put", 25), ("fsync", 25)]:
        arguments = [moment, str(call), "egdb", "build", "--pieces", "4", "--path", tmp_path]
        done = subprocess.run([sys.executable, "-c", DYING_BUILD, *arguments], capture_output=True)
        assert done.returncode == 9
        assert databases(tmp_path).items() < whole.items()
        stamps = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.wdl")}
        assert finished.items() <= stamps.items()
        finished = stamps
    assert finished
    assert build(tmp_path, "--pieces", 4).returncode == 0
    assert databases(tmp_path) == whole
    assert {path.name for path in tmp_path.iterdir()} == {*whole, files.CONTENTS}


@pytest.mark.system
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_build_that_runs_out_of_room_says_so_and_resumes(tmp_path, whole):
    def limit_files():
        import resource

        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    done = build(tmp_path, "--pieces", 4, preexec_fn=limit_files)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert re.search(f"{re.escape(str(tmp_path))}.*File too large.*resumes", line)
    assert {}.items() < databases(tmp_path).items() < whole.items()
    assert build(tmp_path, "--pieces", 4).returncode == 0
    assert databases(tmp_path) == whole


def test_a_build_leaves_the_users_own_files_alone(tmp_path):
    names = ["contents.txt", "film.partial", "0m1k-0m1k.wdl.partial", "unfinished/0m1k-0m1k.txt"]
    own = [tmp_path / name for name in names]
    for path in own:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert build(tmp_path, "--pieces", 2).returncode == 0
    assert [path.read_text() for path in own] == ["mine"] * 4


@pytest.mark.system
def test_verify_names_bad_files_and_a_build_mends_them(tmp_path):
    build(tmp_path, "--pieces", 3)
    verify = ["egdb", "verify", "--path", tmp_path, "--pieces", 3, "--all"]
    (tmp_path / "0m2k-0m1k.wdl").unlink()
    (tmp_path / "1m1k-1m0k.dtm").write_bytes(b"")
    done = run(*verify)
    assert done.returncode == 1
    assert "0m2k-0m1k.wdl is missing" in done.stderr
    assert "1m1k-1m0k.dtm is truncated" in done.stderr

    assert "1m1k-1m0k.dtm is truncated" in build(tmp_path, "--pieces", 3).stderr
    done = run(*verify)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"{tmp_path}: 21 sound files" in done.stdout


def test_stats_count_each_slice():
    def stats(form):
        return run("egdb", "stats", "--pieces", 2, "--format", form).stdout.splitlines()

    assert stats("text")[1].split() == ["0m1k-0m1k", "992", "230", "654", "108", "11", "10"]
    header, row, *others = (line.split("\t") for line in stats("tsv"))
    assert row == ["0", "1", "0", "1", "230", "654", "108", "11", "10"]
    assert len(others) == 3
    assert json.loads(stats("jsonl")[0]) == dict(zip(header, map(int, row), strict=True))


def test_stats_say_what_is_missing_and_how_to_build_it(tmp_path):
    assert run("egdb", "stats", "--pieces", 3).stdout.endswith("is missing with up to 3 pieces.\n")
    lines = run("egdb", "stats", "--pieces", 7, "--path", tmp_path).stdout.splitlines()
    assert lines[-2] == "Missing with 7 pieces: all 52 endings (34,243,113,624 positions)."
    assert lines[-1].split() == f"crownhead egdb build --pieces 7 --path {tmp_path}".split()


@pytest.mark.system
def test_a_cluster_that_loses_a_worker_builds_the_same_files(tmp_path, whole):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=2, dashboard_address=None) as cluster:
        arguments = ["--pieces", "4", "--path", tmp_path, "--cluster", cluster.scheduler_address]
        command = [sys.executable, "-m", "crownhead", "egdb", "build", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            while not any(tmp_path.glob("*.wdl")) and process.poll() is None:
                time.sleep(0.01)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)
            assert len(list(tmp_path.glob("*.wdl"))) < 23
            assert "on 4 threads" in process.communicate()[0]
    assert process.returncode == 0
    assert databases(tmp_path) == whole


def test_bench_times_each_count_of_pieces():
    lines = run("egdb", "bench", "--pieces", 3).stdout
    pattern = r"(\d) pieces: a result in \d+ ns warm and \d+ ns scattered, a distance in \d+ us"
    assert re.findall(pattern, lines) == ["2", "3"]


@pytest.mark.system
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build"], "say what to build"),
        (["build", "--pieces", 11], "from 2 to 10 pieces"),
        (["build", "--material", "6v3"], "a side has at most 5"),
        (["build", "--pieces", 2, "--memory", "lots"], "a size such as 4G"),
        (["build", "--pieces", 2, "--memory", "0G"], "a size such as 4G"),
        (["build", "--pieces", 4, "--material", "3v2"], "more than the 4 pieces"),
        (["build", "--pieces", 2, "--path", __file__], "is not a folder"),
        (["verify", "--path", "no/such/folder"], "is not a folder"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    done = run("egdb", *arguments)
    (line,) = done.stderr.splitlines()
    assert done.returncode
    assert cause in line
