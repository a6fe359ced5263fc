"""Othello on a string of cells, written for plainness, to check the bitboards against."""

import re
from functools import cache
from random import Random

from crownhead import Board

DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
RIVAL = {"X": "O", "O": "X"}

BLACK_PASSES_NEXT = re.findall("..", "d3c3b3b2f5a3a1c1")
WIPEOUT = re.findall("..", "e6f4e3f6g5d6e7f5c5")
# Eight squares from the end, with Black to move; and its margin, by `perfect_margin`.
ENDING = re.findall(
    "..",
    "c4e3f2c5d6e2f3g1d1g3e6c3b6e1b2a7g4f4h2f7d2h3b4c1g8e7"
    "f8a5a4b3c2d3h4d7c7e8f5a2b5d8c6h8g2g5h1b7h5a3c8g7a1f6",
)
ENDING_MARGIN = 32


def turned_discs(cells, side, square):
    turned = []
    for dx, dy in DIRECTIONS:
        run, x, y = [], square % 8 + dx, square // 8 + dy
        while 0 <= x < 8 and 0 <= y < 8 and cells[8 * y + x] != "-":
            if cells[8 * y + x] == side:
                turned += run
                break
            run.append(8 * y + x)
            x, y = x + dx, y + dy
    return turned


def placements(cells, side):
    after = {}
    for square in range(64):
        if cells[square] == "-" and (turned := turned_discs(cells, side, square)):
            after[f"{'abcdefgh'[square % 8]}{square // 8 + 1}"] = "".join(
                side if n == square or n in turned else cell for n, cell in enumerate(cells)
            )
    return after


def successors(fen):
    """The position after each legal move."""
    cells, side = fen.split()
    after = placements(cells, side)
    if not after and placements(cells, RIVAL[side]):
        after = {"pass": cells}
    return {move: f"{next_cells} {RIVAL[side]}" for move, next_cells in after.items()}


@cache
def perfect_margin(fen):
    """The mover's final disc difference, by minimax with no pruning."""
    if children := successors(fen):
        return max(-perfect_margin(child) for child in children.values())
    cells, side = fen.split()
    lead = cells.count(side) - cells.count(RIVAL[side])
    return lead + cells.count("-") * ((lead > 0) - (lead < 0))


def random_position(seed, empties):
    """An unfinished game of random moves, with so many empty squares."""
    random = Random(seed)
    board = Board("othello")
    while board.fen().count("-") > empties:
        board.push(random.choice(board.legal_moves))
        if board.is_game_over():
            board.reset()
    return Board("othello", board.fen())


def fen_of(*ranks, side="X"):
    """A position from its first ranks; what is left out is empty."""
    return "".join(rank.ljust(8, "-") for rank in ranks).ljust(64, "-") + f" {side}"


def played(moves):
    board = Board("othello")
    for move in moves:
        board.push(move)
    return board
