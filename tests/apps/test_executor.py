import itertools
import math
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from crownhead import CrownheadError
from crownhead.apps.jobs.executor import LOOKAHEAD, open_workers, worker_cache
from support.matches import wait_until


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_keep_the_order_of_the_items(jobs):
    numbers = [20_000, *range(60)]
    with open_workers(jobs) as workers:
        assert list(workers.map(math.factorial, numbers)) == list(map(math.factorial, numbers))
        assert sorted(workers.map_unordered(abs, range(-40, 0))) == list(range(1, 41))


def test_an_endless_input_is_read_only_a_little_ahead():
    counter = itertools.count()
    with open_workers(2) as workers:
        assert list(itertools.islice(workers.map(abs, counter), 50)) == list(range(50))
    assert next(counter) <= 50 + 4 * LOOKAHEAD


@pytest.mark.timeout(60)
def test_leaving_abandons_running_tasks_and_half_sent_results():
    with open_workers(2) as workers:
        next(workers.map_unordered(time.sleep, [3600, 0]))
    with open_workers(2) as workers:
        next(workers.map_unordered(bytes, itertools.repeat(5_000_000)))
    assert not multiprocessing.active_children()


def test_a_task_s_error_reaches_the_caller():
    with open_workers(2) as workers, pytest.raises(ValueError, match="negative"):
        list(workers.map(math.factorial, [1, -1]))


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_in_the_input_comes_after_the_results_before_it(jobs):
    with open_workers(jobs) as workers:
        results = workers.map(abs, map(int, ["-1", "-2", "three"]))
        assert [next(results), next(results)] == [1, 2]
        with pytest.raises(ValueError, match="three"):
            next(results)


def test_a_dead_worker_is_a_one_line_error():
    with open_workers(2) as workers, pytest.raises(CrownheadError, match="worker process died"):
        list(workers.map(os._exit, [1]))


@pytest.mark.parametrize("jobs", [0, -1, 100_000])
def test_a_senseless_number_of_jobs_is_refused(jobs):
    with pytest.raises(CrownheadError, match="--jobs must be"), open_workers(jobs):
        pass


def test_the_cache_is_by_thread_and_by_arguments():
    make = worker_cache(lambda options: [options])
    first = make({"Hash": 1})
    elsewhere = []
    thread = threading.Thread(target=lambda: elsewhere.append(make({"Hash": 1})))
    thread.start()
    thread.join()
    assert make({"Hash": 1}) is first
    assert elsewhere[0] is not first
    assert make({"Hash": 2}) == [{"Hash": 2}]


PARENT = """
from crownhead.apps.jobs.executor import open_workers
task = "import time; print('working', flush=True); time.sleep(3600)"
try:
    with open_workers(2) as workers:
        list(workers.map_unordered(exec, [task, task]))
except KeyboardInterrupt:
    pass
"""


def start_parent():
    pipe = subprocess.PIPE
    command = [sys.executable, "-c", PARENT]
    return subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True)


def test_workers_end_with_a_parent_that_is_killed():
    with start_parent() as parent:
        # Both have started: on Windows one that finds no parent to start from ends, but noisily.
        assert all(parent.stdout.readline() for _ in range(2))
        assert len(psutil.Process(parent.pid).children(recursive=True)) >= 2
        parent.kill()
        # The workers share these pipes, which close only when the last of them has gone.
        assert parent.communicate(timeout=60)[1] == b""


@pytest.mark.skipif(sys.platform == "win32", reason="no signals")
@pytest.mark.parametrize("is_working", [False, True], ids=["as they start", "at work"])
def test_ctrl_c_is_quiet(is_working):
    with start_parent() as parent:
        children = psutil.Process(parent.pid).children
        if is_working:
            parent.stdout.readline()
        else:
            wait_until(lambda: any("LokyProcess" in " ".join(c.cmdline()) for c in children()))
        os.killpg(parent.pid, signal.SIGINT)
        assert parent.communicate(timeout=60)[1] == b""


def test_a_worker_that_crashes_prints_nothing(capfd):
    with open_workers(2) as workers, pytest.raises(CrownheadError, match="worker process died"):
        list(workers.map(signal.raise_signal, [signal.SIGSEGV]))
    assert capfd.readouterr().err == ""
