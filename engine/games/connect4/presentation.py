"""Connect-4 for people: its rules, and its board in a terminal."""

from collections.abc import Iterator
from itertools import product

from rich.text import Text

from crownhead.board import Board
from crownhead.games.connect4.fen import Cell
from crownhead.games.presentation import LABEL_STYLE, Presentation, Rule, stack
from crownhead.move import Color

_FRAME = "on #005faf"
_STONES = {"X": "bold #ffffff on #d70000", "O": "bold #000000 on #ffd700", None: "on #00005f"}
_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))

_RULES = (
    Rule(
        "Dropping a stone",
        "Red moves first. Choose a column, and your stone falls to its lowest free cell.",
        "-------/-------/-------/-------/---O---/---X--- X",
        ("3",),
    ),
    Rule(
        "Four in a line",
        "The first to have four in a line wins: across, upwards or diagonally.",
        "-------/-------/----X--/---XO--/--XXO--/-XOOOX- X",
        cells=((2, 1), (3, 2), (4, 3), (5, 4)),
    ),
    Rule(
        "A draw",
        "If the board fills up with no such line, the game is drawn.",
        "OOXXOOX/XXOOXXO/OOXXOOX/XXOOXXO/OOXXOOX/XXOOXXO X",
    ),
)


class Connect4Presentation(Presentation):
    title = "Connect-4"
    board = "connect4"
    how_to_type = "Type a column's number."
    rules = _RULES

    def draw(self, board: Board, flipped: bool) -> Text:
        return stack(_rows(board))

    def ending(self, board: Board, winner: Color | None) -> str:
        return "The board is full." if winner is None else "Four in a line."

    def winning_cells(self, board: Board) -> list[Cell]:
        pieces = board.piece_map()
        cells: set[Cell] = set()
        for (column, row), (right, up) in product(pieces, _DIRECTIONS):
            line = [(column + step * right, row + step * up) for step in range(4)]
            if len({pieces.get(cell) for cell in line}) == 1:
                cells.update(line)
        return sorted(cells)


def _rows(board: Board) -> Iterator[Text]:
    pieces = board.piece_map()
    width, height, _ = board.game.settings
    last_column = int(board.peek()) if board.ply() else None
    latest = max((cell for cell in pieces if cell[0] == last_column), default=None)
    columns = range(1, width + 1)
    gap = Text(" " * (4 * width + 1), _FRAME)
    for row in range(height, 0, -1):
        line = Text(" ", _FRAME)
        for column in columns:
            symbol = pieces.get((column, row))
            stone = "(*)" if (column, row) == latest else "( )" if symbol else "   "
            line.append(stone, _STONES[symbol]).append(" ")
        yield from (gap, line)
    yield Text(" " + "".join(f"{column:^3} " for column in columns), f"bold {LABEL_STYLE} {_FRAME}")


presentation = Connect4Presentation()
