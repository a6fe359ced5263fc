"""A real scheduler and two workers, all on loopback."""

import logging
import math
import socket

import psutil
import pytest

from crownhead import CrownheadError
from crownhead.apps.jobs.executor import open_workers
from support.fake_engine import GAMES_BEFORE_GATE
from support.fake_engine import command_line as fake
from support.matches import (
    count_saved,
    gated_match,
    is_running,
    outline,
    run_match,
    saved_games,
    start_match,
    wait_until,
)

pytestmark = pytest.mark.system


def games_begun(folder):
    return (folder / "log").read_text().count("newgame")


def children(process):
    return [child.pid for child in psutil.Process(process.pid).children(recursive=True)]


def test_the_client_logs_no_failure_that_is_also_raised(cluster):
    with open_workers(cluster=cluster.address):
        names = ["distributed.client", "distributed.comm.tcp", "tornado.application", "asyncio"]
        assert [name for name in names if logging.getLogger(name).isEnabledFor(logging.ERROR)] == []


def test_a_cluster_keeps_order_and_passes_errors_on(cluster):
    with open_workers(cluster=cluster.address) as workers:
        assert workers.slots == 2
        assert list(workers.map(math.factorial, range(40))) == list(map(math.factorial, range(40)))
        with pytest.raises(ValueError, match="negative"):
            list(workers.map(math.factorial, [-1]))


def test_a_match_loses_nothing_when_a_worker_is_killed(cluster, tmp_path):
    match = gated_match(tmp_path)
    process = start_match(tmp_path, *match, "--cluster", cluster.address)
    victim, survivor = cluster.workers
    wait_until(lambda: count_saved(tmp_path) >= 2)
    # Both workers are now in mid-game, held at the gate.
    wait_until(lambda: games_begun(tmp_path) == count_saved(tmp_path) + 2 > GAMES_BEFORE_GATE)
    orphans = children(victim)
    victim.kill()
    assert count_saved(tmp_path) < 10
    (tmp_path / "gate").touch()
    _, errors = process.communicate()
    assert (process.returncode, errors) == (0, "")
    assert not any(map(is_running, orphans + children(survivor)))

    local = tmp_path / "local"
    local.mkdir()
    run_match(local, *match)
    assert outline(tmp_path) == outline(local)


def test_a_lost_scheduler_is_one_line_and_the_match_resumes_without_it(cluster, tmp_path):
    match = gated_match(tmp_path)
    process = start_match(tmp_path, *match, "--cluster", cluster.address)
    wait_until(lambda: count_saved(tmp_path) >= 2)
    cluster.scheduler.kill()
    _, errors = process.communicate()
    assert (process.returncode, errors.count("\n")) == (1, 1), errors
    assert "was lost" in errors
    (tmp_path / "gate").touch()
    run_match(tmp_path, *match)
    assert [int(game.tags["GameNumber"]) for game in saved_games(tmp_path)] == list(range(1, 11))


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "web://127.0.0.1:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(CrownheadError, match="such as tcp://"), open_workers(cluster=address):
        pass


def test_an_address_with_no_scheduler_is_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        _, errors = run_match(tmp_path, [fake()] * 2, "--cluster", address, code=1)
    assert "no Dask scheduler answers" in errors
    assert errors.count("\n") == 1


def test_a_worker_with_another_version_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("crownhead.apps.jobs.cluster.__version__", "0.0.0")
    with (
        pytest.raises(CrownheadError, match=r"it needs 0\.0\.0"),
        open_workers(cluster=cluster.address),
    ):
        pass
