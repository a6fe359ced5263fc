"""Drawings of an Othello position."""

from crownhead.games.base import Fields
from crownhead.games.diagram import CELL, Drawing, View
from crownhead.games.othello.fen import FILES, SQUARES, cells_of

# The felt, the grid, the squares' names and the mark of the last move.
_PALETTES = {
    "color": ("#2f7d55", "#1d5238", "#a9d3bb", "#e2553d"),
    "print": ("#fff", "#000", "#000", "#888"),
}
_DISC_COLORS = {"X": "#111", "O": "#fff"}


def draw_text(fields: Fields) -> str:
    cells = cells_of(fields).replace("-", ".")
    ranks = [f"{rank + 1} {' '.join(cells[8 * rank : 8 * rank + 8])}" for rank in range(8)]
    ranks[3] += f"    X Black {cells.count('X')}"
    ranks[4] += f"    O White {cells.count('O')}"
    return "\n".join([f"  {' '.join(FILES)}", *ranks])


def draw(fields: Fields, view: View) -> Drawing:
    felt, grid, ink, mark = _PALETTES[view.style]
    ground, above, centres = [], [], {}
    for number, (name, cell) in enumerate(zip(SQUARES, cells_of(fields), strict=True)):
        row, column = divmod(63 - number if view.flipped else number, 8)
        left, top = column * CELL, row * CELL
        x, y = left + CELL // 2, top + CELL // 2
        centres[name] = complex(x, y)
        ground.append(
            f'<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}" fill="{felt}" '
            f'stroke="{grid}"/>'
        )
        if color := _DISC_COLORS.get(cell):
            above.append(f'<circle cx="{x}" cy="{y}" r="19" fill="{color}" stroke="#111"/>')
        elif view.numbers:
            above.append(
                f'<text x="{left + 3}" y="{top + 11}" font-size="9" fill="{ink}">{name}</text>'
            )
        if name == view.last_move:
            above.append(f'<circle cx="{x}" cy="{y}" r="4" fill="{mark}"/>')
    return Drawing(8 * CELL, 8 * CELL, "".join(ground), "".join(above), centres)
