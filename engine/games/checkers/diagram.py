"""Checkers diagrams, with Black at the top as in the books."""

from crownhead.games.checkers.fen import SQUARES
from crownhead.games.checkers.moves import read_squares, row_and_column, square_at

_CELL = 48
_LIGHT, _DARK, _LAST_MOVE = "#efe4c8", "#5d8062", "#97a857"
# Fill, rim and crown.
_PIECE_COLORS = {"b": ("#2b2724", "#0f0d0c", "#e9c35b"), "w": ("#faf6ec", "#a39a86", "#a9781b")}


def draw_text(pieces: dict[int, str]) -> str:
    """The position on the left, and the square numbers on the right."""
    lines = []
    for row in range(8):
        squares = [square_at(row, column) if (row + column) % 2 else 0 for column in range(8)]
        position = " ".join(pieces.get(square, "." if square else " ") for square in squares)
        numbers = "".join(f"{square or '':>2}" for square in squares)
        lines.append(f"{position}     {numbers}".rstrip())
    return "\n".join(lines)


def draw_svg(pieces: dict[int, str], last_move: str | None) -> str:
    marked = read_squares(last_move) if last_move else ()
    size = 8 * _CELL
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}" width="{size}" '
        f'height="{size}" role="img" font-family="sans-serif" font-size="9">',
        f'<rect width="{size}" height="{size}" fill="{_LIGHT}"/>',
    ]
    for square in SQUARES:
        row, column = row_and_column(square)
        fill = _LAST_MOVE if square in marked else _DARK
        parts.append(
            f'<g transform="translate({column * _CELL} {row * _CELL})">'
            f'<rect width="{_CELL}" height="{_CELL}" fill="{fill}"/>'
            f'<text x="2" y="9" fill="{_LIGHT}">{square}</text>'
            f"{_draw_piece(pieces[square]) if square in pieces else ''}</g>"
        )
    return "".join([*parts, "</svg>"])


def _draw_piece(symbol: str) -> str:
    fill, rim, gold = _PIECE_COLORS[symbol.lower()]
    disc = f'<circle cx="24" cy="25" r="17" fill="{fill}" stroke="{rim}" stroke-width="2"/>'
    crown = f'<path d="M15 31l-2-12 7 5 4-8 4 8 7-5-2 12z" fill="{gold}"/>'
    return disc + crown if symbol.isupper() else disc
