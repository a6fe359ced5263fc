"""CheckerBoard's side of the bridge: its array of cells, and our host program under Wine."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from crownhead import BLACK
from support.process import PATIENCE

DRAW, WIN, LOSS, UNKNOWN = range(4)
EXACT_TIME = 2
INFINITE = 8_600_000
PIECES = {"w": 5, "b": 6, "W": 9, "B": 10}
# The x of each square in a row, by whether y is odd.
COLUMNS = ((6, 4, 2, 0), (7, 5, 3, 1))


def cell_of(square):
    y, place = divmod(square - 1, 4)
    return [COLUMNS[y % 2][place], y]


def cells_of(board):
    cells = [0] * 64
    for square, piece in board.piece_map().items():
        x, y = cell_of(square)
        cells[8 * x + y] = PIECES[piece]
    return cells


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def build_host(folder):
    source = Path(__file__).parent.parent / "protocol/checkerboard/host.c"
    program = folder / "host.exe"
    subprocess.run(["x86_64-w64-mingw32-gcc", "-municode", source, "-o", program], check=True)
    return program


class Answer(NamedTuple):
    """`move` is the legal move that the DLL's board shows, or None if the board is as it was."""

    result: int
    move: str | None
    status: str
    description: list[int]


class Host:
    def __init__(self, program, dll, prefix):
        self._process = subprocess.Popen(
            ["wine", program, windows_path(dll)],
            cwd=dll.parent.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"},
            encoding="cp1252",
        )

    def ask(self, line):
        print(line, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the host has died"
        return answer.rstrip("\n")

    def command(self, text):
        """The reply; None for a command that the DLL does not know."""
        is_known, reply = self.ask(f"command {text}").split(" ", 1)
        assert (is_known == "0") == (reply == "?")
        # What CheckerBoard really has room for.
        room = {"about": 1024, "staticevaluation": 1024, "get": 256}.get(text.split()[0], 200)
        assert len(reply) < room
        return reply if is_known == "1" else None

    def start(self, board, seconds, flags=0, clock=0):
        self._board = board.copy()
        color = 2 if board.turn is BLACK else 1
        numbers = (color, seconds, flags, clock, *cells_of(board))
        self.ask(f"getmove {' '.join(map(str, numbers))}")

    def finish(self):
        result, *numbers = map(int, self.ask("wait").split())
        board = self._board
        moves = {tuple(cells_of(board)): None}
        for move in board.legal_moves:
            board.push(move)
            moves[tuple(cells_of(board))] = move
            board.pop()
        return Answer(result, moves[tuple(numbers[:64])], self.ask("status"), numbers[64:])

    def getmove(self, board, seconds=0.02, flags=0, clock=0):
        self.start(board, seconds, flags, clock)
        return self.finish()

    def close(self):
        if self._process.returncode is None:
            try:
                self._process.communicate(timeout=PATIENCE)
            finally:
                self._process.kill()
        assert self._process.returncode == 0
