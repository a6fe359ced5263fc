"""Each long job is killed in the middle of a write, or finds its disk full, and is run again."""

import os
import signal
import subprocess
import sys

import pytest

from crownhead import pdn
from support.analyses import random_games
from support.commands import run_in
from support.fake_engine import command_line as fake

pytest.importorskip("resource")

QUICK = ("--jobs", 1, "--option", "EgdbPieces=0")
MATCH = ("--engine", fake(), "--engine", fake(), "--games", 8, "--max-plies", 20)
TRAINING = ("--positions", 20_000, "--nodes", 30, "--width", 128, "--games", 2, "--jobs", 1)
JOBS = {
    "match": (3000, ["match", *MATCH, "--pdn", "out"]),
    "analyse": (3000, ["analyse", "../games.pdn", "--depth", 2, "-o", "out", *QUICK]),
    "pdn": (1000, ["pdn", "../games.pdn", "-o", "out"]),
    "book build": (300, ["book", "build", "out", "--nodes", 200, "--positions", 60, *QUICK]),
    "book import": (300, ["book", "import", "../games.pdn", "-o", "out", "--jobs", 1]),
    "egdb build": (10_000, ["egdb", "build", "--pieces", 3, "--path", "out"]),
    "train": (450_000, ["train", "out", *TRAINING]),
}


def results(folder):
    """What a job has made, without its timings."""
    if (folder / "out.journal").exists():
        return [(game.moves, game.result) for game in pdn.read(folder / "out")]
    paths = (path for path in folder.rglob("*") if path.is_file() and "match" not in path.name)
    return {path.relative_to(folder): path.read_bytes() for path in paths}


@pytest.mark.system
@pytest.mark.parametrize("job", JOBS)
def test_a_job_ends_as_if_it_had_never_been_stopped(job, tmp_path):
    size, arguments = JOBS[job]
    (tmp_path / "games.pdn").write_text(random_games(6, 10))
    assert run_in(tmp_path / "unbroken", arguments).returncode == 0
    for fate, code in (("killed", -signal.SIGXFSZ), ("refused", 1)):
        stopped = run_in(tmp_path / fate, arguments, size, fate)
        assert stopped.returncode == code, stopped.stderr
        if fate == "refused":
            *_, last = stopped.stderr.splitlines()
            assert last.startswith("crownhead: error: ")
            assert "out" in last
            assert "the same command" in last
        again = run_in(tmp_path / fate, arguments)
        assert again.returncode == 0, again.stderr
        assert results(tmp_path / fate) == results(tmp_path / "unbroken")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no such device")  # noqa: PTH110
@pytest.mark.parametrize("arguments", [["pdn", "-"], []], ids=["a subcommand", "the protocol"])
def test_a_full_disk_under_standard_output_is_one_line_and_a_failure(arguments):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        done = subprocess.run(
            [sys.executable, "-m", "crownhead", *arguments],
            input=b"1. 11-15 *\n",
            stdout=full,
            stderr=subprocess.PIPE,
        )
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert line.startswith("crownhead: error: ")
    assert "No space" in line
