"""Games to analyse, and `crownhead analyse` run as a user runs it."""

import json
import random
import subprocess

from crownhead import Board, pdn
from support import process

MARKUP = "</script><img src=x onerror=\"document.title='run'\">"
FORMULA = "=1+cmd|' /C calc'!A0"
# Its scores stay as they are when the learned evaluation is trained again.
CLASSIC = ("--option", "Evaluation=classic")
# White's fourth move gives a man away.
CARELESS = "1. 11-15 24-20 2. 8-11 23-19 3. 15x24 28x19 4. 11-15 19-16 5. 12x19 *\n"


def game_with_awkward_text():
    [record] = pdn.parse(CARELESS)
    tags = {"Black": MARKUP, "White": FORMULA, "Event": "[bold]\x1b[2J \u9ad8"}
    return pdn.dumps(pdn.Record.from_board(record.board(), tags, comments=[f"@{MARKUP}"]))


def random_games(count, plies):
    choose = random.Random(1).choice
    boards = [Board() for _ in range(count)]
    for board in boards:
        while board.ply() < plies and board.legal_moves:
            board.push(choose(board.legal_moves))
    return "".join(pdn.dumps(pdn.Record.from_board(board)) for board in boards)


def analyse(*arguments, code=0, jobs=1, **options):
    done = process.run("analyse", "--jobs", jobs, *CLASSIC, *arguments, **options)
    assert done.returncode == code, done.stderr
    assert "Traceback" not in done.stderr
    return done


def start_analysis(*arguments, **options):
    command = [*process.COMMAND, "analyse", *CLASSIC, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def rows_of(text):
    return [json.loads(line) for line in text.splitlines()]
