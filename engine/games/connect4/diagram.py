"""Connect-4 diagrams."""

from itertools import product

from crownhead.games.base import Fields
from crownhead.games.connect4 import fen

_CELL = 48
_FOOTER = 20
_FRAME = "#2f5aa8"
_COLORS = {fen.FIRST: "#d8453b", fen.SECOND: "#f2c53d", fen.EMPTY: "#f4f1ea"}


def draw_text(fields: Fields) -> str:
    """The rows, above the column numbers."""
    rows = [row.replace(fen.EMPTY, ".") for row in fen.rows_from_top(fields)]
    numbers = [str(column + 1) for column in range(len(rows[0]))]
    return "\n".join(
        " ".join(cell.rjust(len(numbers[-1])) for cell in line) for line in [*rows, numbers]
    )


def draw_svg(fields: Fields, last_move: str | None) -> str:
    width, height, *_ = fields
    pieces = fen.piece_map(fields)
    latest = max((cell for cell in pieces if str(cell[0]) == last_move), default=None)
    right, bottom = width * _CELL, height * _CELL + _FOOTER
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {right} {bottom}" width="{right}" '
        f'height="{bottom}" role="img" font-family="sans-serif" font-size="13">',
        f'<rect width="{right}" height="{bottom}" rx="8" fill="{_FRAME}"/>',
    ]
    for column, row in product(range(1, width + 1), range(1, height + 1)):
        x, y = (column - 0.5) * _CELL, (height - row + 0.5) * _CELL
        color = _COLORS[pieces.get((column, row), fen.EMPTY)]
        parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="19" fill="{color}"/>')
        if (column, row) == latest:
            parts.append(f'<circle cx="{x:g}" cy="{y:g}" r="5" fill="{_FRAME}"/>')
        if row == 1:
            parts.append(
                f'<text x="{x:g}" y="{bottom - 7}" text-anchor="middle" '
                f'fill="{_COLORS[fen.EMPTY]}">{column}</text>'
            )
    return "".join([*parts, "</svg>"])
