"""A library's caller may have a thread with as little stack as musl gives: 128 KiB."""

import subprocess
import sys

import pytest

PROGRAM = """
import threading
from concurrent.futures import ThreadPoolExecutor
from crownhead import Board, Engine, Limit, SearchControl

KINGS = Board("B:WK32,K28:BK1,K5", draw_plies=0)
STARTS = [
    Board(draw_plies=0), Board("othello"), Board("connect4"),
    Board("connect4", width=16, height=10), Board("cards", seed=3),
]

def search():
    info = Engine(hash=1, egdb_pieces=0).search(KINGS, Limit(nodes=3_000_000)).info
    assert info.seldepth >= 40
    for board in STARTS:
        Engine(hash=1).search(board, Limit(nodes=100_000))

def textbook():
    # A single pass goes to its full depth, or to the end of the game, in its first few nodes.
    for board in STARTS:
        engine, control = Engine(hash=1, algorithm="minimax"), SearchControl()
        engine.search(board, Limit(depth=1))
        threading.Timer(0.1, control.stop).start()
        engine.search(board, Limit(depth=128), control=control)

def solve():
    # With so few empty cells the solver soon goes to the last of them.
    wide = Board("connect4", width=13, height=4)
    for column in (1, 13, 1, 13, 13, 1, 13, 1, 2, 12):
        wide.push(str(column))
    for board in (STARTS[1], wide):
        assert Engine(hash=1).solve(board, Limit(nodes=400_000)) is None

def perft():
    for board in STARTS[:4]:
        polls = iter(range(60))
        try:
            board.perft(64, poll=lambda: next(polls))
        except StopIteration:
            continue
        raise AssertionError("it should still be counting")

threading.stack_size(128 << 10)
ThreadPoolExecutor().submit({}).result()
"""


@pytest.mark.parametrize("work", ["search", "textbook", "solve", "perft"])
def test_the_deepest_work_fits(work):
    done = subprocess.run([sys.executable, "-c", PROGRAM.format(work)], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
