import json
import os
import re
import signal
import subprocess
import sys

import pytest

from crownhead.endgames import files
from crownhead.files.folders import SHIPPED_DATA
from support.process import run

SIX_PIECES = "B:WK1,K2,K3:BK29,K30,K31"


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
    assert len(databases(folder)) == 46
    return databases(folder)


def test_the_engine_finds_what_is_built_without_set_up(tmp_path):
    env = os.environ | {"CROWNHEAD_DATA": str(tmp_path)}
    question = f"position fen {SIX_PIECES}\nprobe\n"
    assert run(stdin=question, env=env).stdout == "probe unknown\n"
    assert run("egdb", "build", "--material", "0m3k-0m3k", env=env).returncode == 0
    assert re.match("probe (win|draw|loss) ", run(stdin=question, env=env).stdout)


def test_an_estimate_builds_nothing(tmp_path):
    done = build(tmp_path / "new", "--material", "4v4", "--estimate")
    assert "105 endings" in done.stdout
    assert not (tmp_path / "new").exists()


DYING_BUILD = """
import os, runpy, sys
from crownhead.endgames.building.workshop import Workshop

def die_at(call, function):
    calls = iter(range(1, call + 1))
    return lambda *arguments: os._exit(9) if next(calls) == call else function(*arguments)

moment, call = sys.argv.pop(1), int(sys.argv.pop(1))
owner = {"finish": Workshop, "fsync": os}[moment]
setattr(owner, moment, die_at(call, getattr(owner, moment)))
runpy.run_module("crownhead", run_name="__main__")
"""


def test_a_build_that_is_killed_again_and_again_ends_with_the_same_files(tmp_path, whole):
    """It dies with a table half solved, and with a receipt and each kind of file half written."""
    finished = {}
    for moment, call in [("finish", 4), ("fsync", 9), ("fsync", 10), ("fsync", 14), ("finish", 6)]:
        arguments = [moment, str(call), "egdb", "build", "--pieces", "4", "--path", tmp_path]
        done = subprocess.run([sys.executable, "-c", DYING_BUILD, *arguments], capture_output=True)
        assert done.returncode == 9
        assert databases(tmp_path).items() < whole.items()
        stamps = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*.wdl")}
        assert finished.items() < stamps.items()
        finished = stamps
    assert build(tmp_path, "--pieces", 4).returncode == 0
    assert databases(tmp_path) == whole
    assert {path.name for path in tmp_path.iterdir()} == {*whole, files.CONTENTS}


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
    assert f"{tmp_path}: 18 sound files" in done.stdout


def test_stats_count_each_slice():
    def stats(form):
        return run("egdb", "stats", "--pieces", 2, "--format", form).stdout.splitlines()

    assert stats("text")[1].split() == ["0m1k-0m1k", "992", "230", "654", "108", "11", "10"]
    header, row, *others = (line.split("\t") for line in stats("tsv"))
    assert row == ["0", "1", "0", "1", "230", "654", "108", "11", "10"]
    assert len(others) == 3
    assert json.loads(stats("jsonl")[0]) == dict(zip(header, map(int, row), strict=True))


def test_stretches_are_printed_as_they_are_shipped():
    lines = run("egdb", "stretches", "--pieces", 3).stdout.splitlines()
    assert len(lines) == 9
    assert lines == (SHIPPED_DATA / "stretches.txt").read_text().splitlines()[:9]


def test_bench_times_each_count_of_pieces():
    lines = run("egdb", "bench", "--pieces", 3).stdout
    pattern = r"(\d) pieces: a result in \d+ ns warm and \d+ ns scattered, a distance in \d+ us"
    assert re.findall(pattern, lines) == ["2", "3"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["build"], "say what to build"),
        (["build", "--pieces", 9], "from 2 to 8 pieces"),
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
