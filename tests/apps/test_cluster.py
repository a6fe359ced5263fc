"""A real scheduler and two workers, all on loopback."""

import json
import math
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from crownhead import CrownheadError
from crownhead.apps.executor import open_workers
from support.fake_engine import command_line as fake
from support.matches import (
    count_saved,
    is_running,
    run_match,
    saved_games,
    saved_summary,
    start_match,
    wait_until,
)

pytestmark = pytest.mark.system

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
SLOW_MATCH = [[fake("--delay", 0.005)] * 2, "--games", 16]


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        card = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "--port", 0, "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        workers = [start("worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, scheduler=scheduler, workers=workers)


def children(process):
    return [child.pid for child in psutil.Process(process.pid).children(recursive=True)]


def test_a_cluster_keeps_order_and_passes_errors_on(cluster):
    with open_workers(cluster=cluster.address) as workers:
        assert workers.slots == 2
        assert list(workers.map(math.factorial, range(40))) == list(map(math.factorial, range(40)))
        with pytest.raises(ValueError, match="negative"):
            list(workers.map(math.factorial, [-1]))


def test_a_match_loses_nothing_when_a_worker_is_killed(cluster, tmp_path):
    local = tmp_path / "local"
    local.mkdir()
    run_match(local, *SLOW_MATCH)

    process = start_match(tmp_path, *SLOW_MATCH, "--cluster", cluster.address)
    victim, survivor = cluster.workers
    wait_until(lambda: count_saved(tmp_path) >= 3 and children(victim))
    orphans = children(victim)
    victim.kill()
    assert count_saved(tmp_path) < 16
    _, errors = process.communicate()

    assert (process.returncode, errors) == (0, "")
    assert [game.moves for game in saved_games(tmp_path)] == [
        game.moves for game in saved_games(local)
    ]
    assert saved_summary(tmp_path)["endings"] == {"normal": 16}
    assert not any(map(is_running, orphans + children(survivor)))


def test_a_lost_scheduler_is_one_line_and_the_match_resumes_without_it(cluster, tmp_path):
    process = start_match(tmp_path, *SLOW_MATCH, "--cluster", cluster.address)
    wait_until(lambda: count_saved(tmp_path) >= 2)
    cluster.scheduler.kill()
    _, errors = process.communicate()
    assert (process.returncode, errors.count("\n")) == (1, 1), errors
    assert "was lost" in errors
    run_match(tmp_path, *SLOW_MATCH)
    assert [int(game.tags["GameNumber"]) for game in saved_games(tmp_path)] == list(range(1, 17))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "web://127.0.0.1:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(CrownheadError, match="such as tcp://"), open_workers(cluster=address):
        pass


def test_an_address_with_no_scheduler_is_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        _, errors = run_match(tmp_path, *SLOW_MATCH, "--cluster", address, code=1)
    assert "no Dask scheduler answers" in errors
    assert errors.count("\n") == 1


def test_a_worker_with_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("crownhead.apps.cluster.__version__", "0.0.0")
    with (
        pytest.raises(CrownheadError, match=r"it needs 0\.0\.0"),
        open_workers(cluster=cluster.address),
    ):
        pass
