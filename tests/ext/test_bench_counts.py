"""A change that is not meant to alter play leaves all these counts as they are, in both builds."""

import ast
import os
import re
import subprocess
import sys

import pytest

from support.process import run

OTHER_GAMES = """
from crownhead import Board, Engine, Limit

OTHELLO_GAME = (
    "c4 c5 b6 d3 c2 a7 d6 e7 d7 e3 b5 d2 f7 b1 b7 c6 e6 e8 d1 a8 c7 a4 "
    "b8 c3 f5 e1 b3 c1 b2 a2 d8 f8 a1 f6 g7 g4 b4 a3 g8 a6 g5 g6 a5 h7"
)

WIDE_GAME = "1 13 1 13 13 1 13 1 2 12 2 12 12 2 12 2 7 7 7 7 6 5 8 9"

def searched(board, depth):
    return Engine(hash=4).search(board, Limit(depth=depth)).info.nodes

def solved(board, moves):
    for move in moves.split():
        board.push(move)
    return Engine(hash=8).solve(board).nodes

print({
    "othello": searched(Board("othello"), 12),
    "connect4": searched(Board("connect4"), 16),
    "wide connect4": searched(Board("connect4", width=9, height=8), 12),
    "cards": searched(Board("cards", seed=3), 6),
    "solved othello": solved(Board("othello"), OTHELLO_GAME),
    "solved connect4": solved(Board("connect4", width=5, height=5), ""),
    "solved wide connect4": solved(Board("connect4", width=13, height=4), WIDE_GAME),
})
"""


@pytest.fixture(params=["best", "baseline"])
def environment(request):
    return {**os.environ, "CROWNHEAD_BUILD": request.param}


def test_the_bench(environment):
    counts = re.findall(r"(?:: |^nodes )(\d+)", run("bench", env=environment).stdout, re.M)
    assert counts == ["85242128", "8118504", "2617446"]


def test_the_other_games_and_the_solvers(environment):
    printed = subprocess.check_output([sys.executable, "-c", OTHER_GAMES], env=environment)
    assert ast.literal_eval(printed.decode()) == {
        "othello": 18790,
        "connect4": 126291,
        "wide connect4": 114507,
        "cards": 73726,
        "solved othello": 54853,
        "solved connect4": 21181,
        "solved wide connect4": 65906,
    }
