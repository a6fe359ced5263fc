import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from support.matches import wait_until
from support.process import PATIENCE

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture
def cluster(tmp_path):
    """A real Dask scheduler and two workers, all on loopback. Mark its tests `system`."""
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


@pytest.fixture(scope="session")
def playwright():
    """While it runs, this thread has an event loop, and `asyncio.run` needs another thread."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=1000 * PATIENCE / 2)
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    path = shutil.which("chromium") or pytest.fail("these tests need chromium on the PATH")
    return playwright.chromium.launch(executable_path=path, args=QUIET_CHROMIUM)
