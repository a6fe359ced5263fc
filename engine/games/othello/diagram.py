"""Drawings of an Othello position."""

from crownhead.games.base import Fields
from crownhead.games.othello.fen import FILES, SQUARES, cells_of

_CELL = 48
_FELT, _GRID, _LAST_MOVE = "#2f7d55", "#1d5238", "#e2553d"
# Fill and rim.
_DISC_COLORS = {"X": ("#23211f", "#0f0d0c"), "O": ("#faf6ec", "#a39a86")}


def draw_text(fields: Fields) -> str:
    cells = cells_of(fields).replace("-", ".")
    ranks = [f"{rank + 1} {' '.join(cells[8 * rank : 8 * rank + 8])}" for rank in range(8)]
    ranks[3] += f"    X Black {cells.count('X')}"
    ranks[4] += f"    O White {cells.count('O')}"
    return "\n".join([f"  {' '.join(FILES)}", *ranks])


def draw_svg(fields: Fields, last_move: str | None) -> str:
    size = 8 * _CELL
    squares = [
        f'<g transform="translate({n % 8 * _CELL} {n // 8 * _CELL})">'
        f"{_draw_square(SQUARES[n], cell, SQUARES[n] == last_move)}</g>"
        for n, cell in enumerate(cells_of(fields))
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" '
        f'height="{size}" role="img" font-family="sans-serif" font-size="8">'
        f"{''.join(squares)}</svg>"
    )


def _draw_square(name: str, cell: str, is_last_move: bool) -> str:
    drawing = f'<rect width="{_CELL}" height="{_CELL}" fill="{_FELT}" stroke="{_GRID}"/>'
    if cell == "-":
        return f'{drawing}<text x="3" y="10" fill="#a9d3bb">{name}</text>'
    fill, rim = _DISC_COLORS[cell]
    drawing += f'<circle cx="24" cy="24" r="19" fill="{fill}" stroke="{rim}" stroke-width="2"/>'
    if is_last_move:
        drawing += f'<circle cx="24" cy="24" r="4" fill="{_LAST_MOVE}"/>'
    return drawing
