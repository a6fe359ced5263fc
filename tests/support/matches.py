"""Runs `crownhead match` as a user does, with its files in one folder."""

import json
import subprocess
import sys
import time

import psutil

from crownhead import pdn
from support.fake_engine import command_line as fake

CROWNHEAD = [sys.executable, "-c", "from crownhead.apps.main import main; main()"]
PATIENCE_SECONDS = 120


def start_match(folder, engines, *arguments):
    words = [word for engine in engines for word in ("--engine", engine)]
    files = ["--pdn", "games.pdn", "--json", "result.json"]
    return subprocess.Popen(
        [*CROWNHEAD, "match", *words, *files, *map(str, arguments)],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def run_match(folder, engines, *arguments, code=0):
    """Standard output and standard error."""
    process = start_match(folder, engines, *arguments)
    output, errors = process.communicate()
    assert process.returncode == code, errors
    assert "Traceback" not in errors
    return output, errors


def gated_match(folder):
    """Engines and arguments for ten games, which pause part of the way until `gate` exists."""
    gated = fake("--log", folder / "log", "--gate", folder / "gate")
    return [gated, fake()], "--games", 10, "--max-plies", 20, "--timeout", 600


def outline(folder):
    return [(game.tags["GameNumber"], game.moves, game.result) for game in saved_games(folder)]


def saved_summary(folder):
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


def saved_games(folder):
    """The PDN's records, in the order of the schedule."""
    records = list(pdn.read(folder / "games.pdn"))
    assert not any(record.error for record in records)
    return sorted(records, key=lambda record: int(record.tags["GameNumber"]))


def count_saved(folder):
    path = folder / "games.pdn"
    return path.read_bytes().count(b"[Event") if path.exists() else 0


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def logged_pids(log):
    lines = log.read_text().splitlines() if log.exists() else []
    return [int(line.split()[1]) for line in lines if line.startswith("pid ")]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
