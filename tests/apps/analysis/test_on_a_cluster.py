"""A real Dask scheduler and two workers, all on loopback."""

import subprocess

import pytest

from support.analyses import analyse, random_games, rows_of, start_analysis

pytestmark = pytest.mark.system

ARGUMENTS = ["games.pdn", "--nodes", 100_000, "--format", "jsonl"]
GAMES, PLIES = 16, 8


@pytest.fixture
def expected(tmp_path):
    (tmp_path / "games.pdn").write_text(random_games(GAMES, PLIES))
    output = analyse(*ARGUMENTS, cwd=tmp_path).stdout
    assert len(rows_of(output)) == GAMES * PLIES
    return output


def run_and_kill(victim, cluster, folder):
    with start_analysis(*ARGUMENTS, "--cluster", cluster.address, cwd=folder, bufsize=0) as process:
        first_line = process.stdout.readline()
        victim.kill()
        assert process.poll() is None
        rest, errors = process.communicate()
    output = (first_line + rest).decode()
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors.decode())


def test_a_killed_worker_changes_nothing(cluster, expected, tmp_path):
    done = run_and_kill(cluster.workers[0], cluster, tmp_path)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", expected)


def test_a_run_that_loses_its_scheduler_resumes_without_it(cluster, expected, tmp_path):
    done = run_and_kill(cluster.scheduler, cluster, tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    resumed = analyse(*ARGUMENTS, cwd=tmp_path)
    assert "resuming" in resumed.stderr
    assert resumed.stdout == expected
