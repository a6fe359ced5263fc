"""Games to analyse, and `crownhead analyse` run as a user runs it."""

import json
import random
import subprocess
from pathlib import Path

from crownhead import Board, pdn
from support import process

MARKUP = "</script><img src=x onerror=\"document.title='run'\">"
FORMULA = "=1+cmd|' /C calc'!A0"
# Its scores stay as they are when the learned evaluation is trained again.
CLASSIC = ("--option", "Evaluation=classic")
# White's fourth move gives a man away.
CARELESS = "1. 11-15 24-20 2. 8-11 23-19 3. 15x24 28x19 4. 11-15 19-16 5. 12x19 *\n"
# The no-progress rule draws it at the last move, and Black could never win in time.
RULED_DRAW = """[FEN "B:WK13,K28:BK19,K20,K32:H61"]
1. 19-23 13-9 2. 20-16 9-6 3. 16-19 6-2 4. 23-18 2-6 5. 18-14 6-1 6. 32-27 1-5
7. 27-24 5-1 8. 14-10 28-32 9. 19-15 32-28 10. 24-19 1/2-1/2"""
# games.pdn, and what version 0.1.0 made of it.
RELEASED = Path(__file__).parent.parent / "released" / "analysis"


def record_of(text):
    [record] = pdn.parse(text)
    assert record.error is None
    return record


def wins_within(board, plies):
    """By trying everything, under the board's rules."""
    for move in board.legal_moves if plies > 0 and not board.is_game_over() else ():
        board.push(move)
        wins = loses_within(board, plies - 1)
        board.pop()
        if wins:
            return True
    return False


def loses_within(board, plies):
    if outcome := board.outcome():
        return outcome.winner is not None
    for move in board.legal_moves:
        board.push(move)
        escapes = not wins_within(board, plies - 1)
        board.pop()
        if escapes:
            return False
    return True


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
