"""Connect-4 diagrams."""

from itertools import product

from crownhead.games.base import Fields
from crownhead.games.connect4 import fen
from crownhead.games.diagram import CELL, Drawing, View

_FOOTER = 20
# The frame, and what each cell may hold.
_PALETTES = {
    "color": ("#2f5aa8", {fen.FIRST: "#d8453b", fen.SECOND: "#f2c53d", fen.EMPTY: "#f4f1ea"}),
    "print": ("#777", {fen.FIRST: "#000", fen.SECOND: "#fff", fen.EMPTY: "#999"}),
}


def draw_text(fields: Fields) -> str:
    """The rows, above the column numbers."""
    rows = [row.replace(fen.EMPTY, ".") for row in fen.rows_from_top(fields)]
    numbers = [str(column + 1) for column in range(len(rows[0]))]
    return "\n".join(
        " ".join(cell.rjust(len(numbers[-1])) for cell in line) for line in [*rows, numbers]
    )


def draw(fields: Fields, view: View) -> Drawing:
    """A column's name stands for its lowest empty cell."""
    width, height, *_ = fields
    pieces, (frame, colors) = fen.piece_map(fields), _PALETTES[view.style]
    latest = max((cell for cell in pieces if str(cell[0]) == view.last_move), default=None)
    right, bottom = width * CELL, height * CELL + _FOOTER * view.numbers
    above: list[str] = []
    centres: dict[str, complex] = {}
    for column, row in product(range(1, width + 1), range(1, height + 1)):
        x, y = (column - 0.5) * CELL, (height - row + 0.5) * CELL
        centres[str((column, row))] = complex(x, y)
        if (column, row) not in pieces or row == height:
            centres.setdefault(str(column), complex(x, y))
        color = colors[pieces.get((column, row), fen.EMPTY)]
        above.append(f'<circle cx="{x:g}" cy="{y:g}" r="19" fill="{color}"/>')
        if (column, row) == latest:
            above.append(f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="{frame}"/>')
        if row == 1 and view.numbers:
            above.append(
                f'<text x="{x:g}" y="{bottom - 7}" text-anchor="middle" font-size="13" '
                f'fill="#fff">{column}</text>'
            )
    ground = f'<rect width="{right}" height="{bottom}" rx="8" fill="{frame}"/>'
    return Drawing(right, bottom, ground, "".join(above), centres)
