"""Othello. A position's fields are (black, white, side); bit 0 is a1 and bit 7 is h1."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.errors import IllegalMoveError, InvalidFenError, InvalidMoveError, quote
from crownhead.games.base import Fields, Game, GameSettings, Solution

if TYPE_CHECKING:
    from crownhead.board import Board
    from crownhead.ext.othello import kernel, solver
    from crownhead.move import Color
else:
    kernel = ext.load("othello.kernel")
    solver = ext.load("othello.solver")

PASS = "pass"
# The score of one disc, as in ext/othello/classic.pxd.
DISC = 100
FILES = "abcdefgh"
SQUARES = tuple(f"{file}{rank}" for rank in range(1, 9) for file in FILES)

# Other programs write `*` for Black and `.` for an empty square.
_SYMBOLS = str.maketrans("xo*.", "XOX-")

# Three in four endgames of self-play with 20 empty squares solve within this many nodes.
_NODES_AT_20_EMPTIES = 4_000_000
_GROWTH_PER_EMPTY = 2.2

_CELL = 48
_FELT, _GRID, _LAST_MOVE = "#2f7d55", "#1d5238", "#e2553d"
# Fill and rim.
_DISC_COLORS = {"X": ("#23211f", "#0f0d0c"), "O": ("#faf6ec", "#a39a86")}


def _cells(fields: Fields) -> str:
    black, white, _ = fields
    return "".join("X" if black >> n & 1 else "O" if white >> n & 1 else "-" for n in range(64))


def count_empties(fields: Fields) -> int:
    black, white, _ = fields
    return 64 - (black | white).bit_count()


def final_margin(fields: Fields) -> int:
    """Black's lead in discs when a game ends here. The winner gets the empty squares."""
    black, white, _ = fields
    lead = black.bit_count() - white.bit_count()
    return lead and lead + count_empties(fields) * (1 if lead > 0 else -1)


def give_turn(board: Board, color: Color) -> None:
    """Let `color` move next, by a pass that a record or a client has left unsaid.

    Raises IllegalMoveError if the other player has a move to make.
    """
    if board.turn is not color and board.legal_moves:
        if board.legal_moves != [PASS]:
            raise IllegalMoveError(f"{board.turn.name.title()} is to move")
        board.push(PASS)


class EndgameSolver:
    """Finds the final disc difference of perfect play."""

    def __init__(self, hash_mib: int) -> None:
        self._core = solver.Solver(hash_mib)

    def is_in_reach(self, fields: Fields, nodes: float) -> bool:
        return _NODES_AT_20_EMPTIES * _GROWTH_PER_EMPTY ** (count_empties(fields) - 20) <= nodes

    def solve(
        self,
        fields: Fields,
        flags: bytearray,
        *,
        seconds: float,
        nodes: int,
        report: Callable[[Solution], None],
    ) -> Solution | None:
        def solution(margin: int, line: list[str]) -> Solution:
            return Solution(margin, tuple(line), self._core.nodes())

        found = self._core.solve(
            fields, flags, seconds, nodes, lambda margin, line: report(solution(margin, line))
        )
        return solution(*found) if found else None

    def clear(self) -> None:
        self._core.clear()


class Othello(Game):
    name = "othello"
    swing = 12
    kernel = kernel
    start_fen = f"{'-' * 27}OX------XO{'-' * 27} X"

    def parse_fen(self, fen: str) -> Fields:
        # The ranks may stand apart, and test suites end a position with a semicolon.
        *ranks, side = fen.strip().removesuffix(";").translate(_SYMBOLS).split() or [""]
        cells = "".join(ranks)
        if not cells:
            raise InvalidFenError(
                f"an Othello position is 64 cells, a space, then X or O to move, not {quote(fen)}"
            )
        if len(cells) != 64:
            raise InvalidFenError(f"an Othello position has 64 cells, not {len(cells)}")
        for square, cell in zip(SQUARES, cells, strict=True):
            if cell not in "XO-":
                raise InvalidFenError(f"{square} holds {quote(cell)}; a cell is X, O or -")
        if side not in ("X", "O"):
            raise InvalidFenError(f"the side to move is X or O, not {quote(side)}")
        black, white = (
            sum(1 << n for n, cell in enumerate(cells) if cell == disc) for disc in "XO"
        )
        return black, white, "XO".index(side)

    def format_fen(self, fields: Fields) -> str:
        return f"{_cells(fields)} {'XO'[fields[2]]}"

    def match_move(self, text: str, legal: Sequence[str], fields: Fields) -> str:
        move = text.strip().lower()
        if move == "pa":
            move = PASS
        if move in legal:
            return move
        if move != PASS and move not in SQUARES:
            raise InvalidMoveError(f"{quote(text)} is not a move: write a1 to h8, or pass")
        if not legal:
            reason = "the game is over"
        elif PASS in legal:
            reason = f"{self.player_names[fields[2]]} must pass"
        elif move == PASS:
            reason = f"{self.player_names[fields[2]]} can play {', '.join(legal)}"
        elif move in self.piece_map(fields):
            reason = "the square is taken"
        else:
            reason = "it turns no disc"
        raise IllegalMoveError(f"{move} is illegal: {reason}")

    def piece_map(self, fields: Fields) -> dict[str, str]:
        cells = zip(SQUARES, _cells(fields), strict=True)
        return {square: cell for square, cell in cells if cell != "-"}

    def draw_text(self, fields: Fields) -> str:
        cells = _cells(fields).replace("-", ".")
        ranks = [f"{rank + 1} {' '.join(cells[8 * rank : 8 * rank + 8])}" for rank in range(8)]
        ranks[3] += f"    X Black {cells.count('X')}"
        ranks[4] += f"    O White {cells.count('O')}"
        return "\n".join([f"  {' '.join(FILES)}", *ranks])

    def draw_svg(self, fields: Fields, last_move: str | None) -> str:
        size = 8 * _CELL
        squares = [
            f'<g transform="translate({n % 8 * _CELL} {n // 8 * _CELL})">'
            f"{_draw_square(SQUARES[n], cell, SQUARES[n] == last_move)}</g>"
            for n, cell in enumerate(_cells(fields))
        ]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" '
            f'height="{size}" role="img" font-family="sans-serif" font-size="8">'
            f"{''.join(squares)}</svg>"
        )

    def evaluator(self, evaluation: str) -> kernel.Evaluator:
        return kernel.Evaluator()

    def solver(self, hash_mib: int) -> EndgameSolver:
        return EndgameSolver(hash_mib)

    def plies_left(self, fields: Fields) -> int:
        return count_empties(fields)


def _draw_square(name: str, cell: str, is_last_move: bool) -> str:
    drawing = f'<rect width="{_CELL}" height="{_CELL}" fill="{_FELT}" stroke="{_GRID}"/>'
    if cell == "-":
        return f'{drawing}<text x="3" y="10" fill="#a9d3bb">{name}</text>'
    fill, rim = _DISC_COLORS[cell]
    drawing += f'<circle cx="24" cy="24" r="19" fill="{fill}" stroke="{rim}" stroke-width="2"/>'
    if is_last_move:
        drawing += f'<circle cx="24" cy="24" r="4" fill="{_LAST_MOVE}"/>'
    return drawing


def create(settings: GameSettings) -> Game:
    return Othello()
