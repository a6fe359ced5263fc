import os
import re
import shlex
import subprocess
import sys

import pytest

from crownhead import Engine, Limit
from crownhead.apps.bench import latency, work
from crownhead.ext import cpu
from support.process import COMMAND, run


@pytest.mark.system
@pytest.mark.parametrize("build", ["avx2", "baseline"])
def test_the_bench_names_the_build_that_it_runs_and_counts_its_nodes(build):
    if build == "avx2" and not cpu.has_avx2():
        pytest.skip("this processor has only the baseline build")
    env = {**os.environ, "CROWNHEAD_BUILD": build}
    asking = [sys.executable, "-c", "import crownhead; print(crownhead.Board().game.kernel)"]
    assert (b"_avx2" in subprocess.check_output(asking, env=env)) == (build == "avx2")
    lines = run("bench", "--depth", 11, env=env).stdout
    searches = work.time_searches(Engine(egdb_pieces=0), Limit(depth=11))
    assert lines.startswith(f"build {build}\n")
    assert re.search(rf"^nodes {work.total(list(searches)).nodes} nps \d+$", lines, re.M)


@pytest.mark.system
def test_a_peer_is_timed_beside_the_engine():
    peer = f"{shlex.join(COMMAND)} protocol=ugi"
    done = run("bench", "--depth", 2, "--movetime", 1, "--peer", peer)
    assert re.search(
        r"^Crownhead \S+: perft \d+, \d+ nps; ours are [\d.]+ times", done.stdout, re.M
    )


def test_a_peer_that_is_not_there_is_named():
    done = run("bench", "--peer", "no-such-engine")
    assert done.returncode == 1
    assert "no-such-engine cannot be started" in done.stderr


def test_a_peer_with_a_limit_of_its_own_is_refused():
    done = run("bench", "--peer", "crownhead depth=3")
    assert (done.returncode, done.stdout) == (1, "")
    assert "no limit of its own" in done.stderr


def test_each_latency_is_reported(monkeypatch):
    monkeypatch.setattr(latency, "REPEATS", 1)
    lines = list(latency.measure())[:4]
    assert all(re.fullmatch(r".+: [-\d.]+ ms \(from .+\)", line) for line in lines)
    assert [line.split()[0] for line in lines] == ["start", "stop", "past", "position"]
