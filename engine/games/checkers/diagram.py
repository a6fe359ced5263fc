"""Checkers diagrams, with Black at the top as in the books."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from crownhead.games.checkers.fen import SQUARES
from crownhead.games.checkers.moves import read_squares, row_and_column, square_at
from crownhead.games.diagram import CELL, Drawing, View, route_of


class _Palette(NamedTuple):
    frame: str
    light: str
    dark: str
    last_move: str
    number: str
    #: Of Black's pieces and of White's: the fill, the rim, the ring on a man and a king's crown.
    pieces: tuple[tuple[str, str, str, str], ...]


_PALETTES = {
    "color": _Palette(
        "#34493d", "#f3ebd5", "#86a98c", "#c9cf62", "#14261a",
        (("#302b28", "#111", "#6b625b", "#f0c955"), ("#fcf8ee", "#554", "#cfc4aa", "#96670f")),
    ),
    "print": _Palette(
        "#000", "#fff", "#ccc", "#999", "#000",
        (("#000", "#000", "#888", "#fff"), ("#fff", "#000", "#888", "#000")),
    ),
}  # fmt: skip
_FRAME = 4
_CORNERS = (-1 - 1j, 1 - 1j, -1 + 1j, 1 + 1j)
_CROWN = "m-10 7l-2-13 7 6 5-10 5 10 7-6-2 13z"


def draw_text(pieces: dict[int, str]) -> str:
    """The position on the left, and the square numbers on the right."""
    lines = []
    for row in range(8):
        squares = [square_at(row, column) if (row + column) % 2 else 0 for column in range(8)]
        position = " ".join(pieces.get(square, "." if square else " ") for square in squares)
        numbers = "".join(f"{square or '':>2}" for square in squares)
        lines.append(f"{position}     {numbers}".rstrip())
    return "\n".join(lines)


def draw(pieces: dict[int, str], view: View) -> Drawing:
    palette, side = _PALETTES[view.style], 8 * CELL + 2 * _FRAME
    marked = read_squares(view.last_move) if view.last_move else ()
    ground = [
        f'<rect width="{side}" height="{side}" fill="{palette.frame}"/>',
        f'<rect x="{_FRAME}" y="{_FRAME}" width="{8 * CELL}" height="{8 * CELL}" '
        f'fill="{palette.light}"/>',
    ]
    above, centres = [], {}
    for square in SQUARES:
        row, column = row_and_column(33 - square if view.flipped else square)
        left, top = _FRAME + column * CELL, _FRAME + row * CELL
        x, y = left + CELL // 2, top + CELL // 2
        centres[str(square)] = complex(x, y)
        fill = palette.last_move if square in marked else palette.dark
        ground.append(f'<rect x="{left}" y="{top}" width="{CELL}" height="{CELL}" fill="{fill}"/>')
        if square in pieces:
            above.append(_draw_piece(pieces[square], x, y, palette))
    if view.numbers:
        above += _draw_numbers(centres, view.arrows, palette.number)
    return Drawing(side, side, "".join(ground), "".join(above), centres)


def _draw_numbers(centres: dict[str, complex], arrows: Iterable[str], ink: str) -> Iterator[str]:
    """Each at the top left of its square, or in another corner if an arrow would hide it."""
    crossed = set()
    for start, end in (hop for move in arrows for hop in pairwise(route_of(move, centres))):
        steps = round(abs((end - start).imag) / CELL)
        crossed |= {start + (end - start) * (2 * n + 1) / (2 * steps) for n in range(steps)}
    for name, centre in centres.items():
        side = min(_CORNERS, key=lambda corner: centre + corner * CELL / 2 in crossed)
        x, y = centre.real + 22.5 * side.real, centre.imag + 3.5 + 18.5 * side.imag
        anchor = ' text-anchor="end"' if side.real > 0 else ""
        yield f'<text x="{x:g}" y="{y:g}" font-size="10" fill="{ink}"{anchor}>{name}</text>'


def _draw_piece(symbol: str, x: int, y: int, palette: _Palette) -> str:
    fill, rim, ring, crown = palette.pieces[symbol.lower() == "w"]
    disc = f'<circle cx="{x}" cy="{y}" r="16.5" fill="{fill}" stroke="{rim}" stroke-width="1.5"/>'
    if symbol.isupper():
        return f'{disc}<path d="M{x} {y}{_CROWN}" fill="{crown}"/>'
    return f'{disc}<ellipse cx="{x}" cy="{y}" rx="11" ry="11" fill="none" stroke="{ring}"/>'
