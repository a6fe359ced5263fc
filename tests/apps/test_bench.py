import os
import re
import shlex

from crownhead.apps.bench import latency
from support.process import COMMAND, run


def test_both_builds_search_the_same_tree():
    counts = set()
    for build in ("best", "baseline"):
        output = run("bench", "--depth", 11, env={**os.environ, "CROWNHEAD_BUILD": build}).stdout
        counts.add(re.fullmatch(r"nodes (\d+) nps \d+", output.splitlines()[-1])[1])
    assert output.startswith("build baseline")
    assert len(counts) == 1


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
