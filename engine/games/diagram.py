"""Diagrams. A game draws its board; the highlights, arrows and caption are added here."""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import pairwise
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from crownhead.errors import CrownheadError, quote

Style: TypeAlias = Literal["color", "print"]
#: Moves or squares, each with a colour if it is a mapping.
Marks: TypeAlias = Iterable[Any] | Mapping[Any, str]

#: The side of a square, in the units of a drawing.
CELL = 48
COLORS = {"blue": "#1f78d1", "red": "#d8372f", "green": "#14a038", "yellow": "#f5b400"}
SIZES = range(64, 8001)
#: Four inches at 300 dots to the inch.
PNG_SIZE = 1200
_DOTS_A_METRE = round(300 / 0.0254)
# A PNG's signature and its first chunk.
_PNG_HEAD_BYTES = 33
MAX_CAPTION_LENGTH = 2000

_FONT = "Source Sans Pro"
_CAPTION_SIZE, _CAPTION_LINE = 17, 21
# An SVG cannot measure its text. These widths, in ems, are a little above the common fonts'.
_NARROW, _USUAL, _CAPITAL, _WIDE = 0.36, 0.6, 0.76, 1.02
_CHARACTER_WIDTH, _LINE_HEIGHT = 9, 20
_SHAFT, _HEAD_LENGTH, _HEAD_WIDTH, _TAIL_GAP = 3, 15, 9, 12


class View(NamedTuple):
    """How a game is asked to draw its board."""

    flipped: bool = False
    numbers: bool = True
    style: Style = "color"
    last_move: str | None = None
    #: The moves that will be drawn on top, for labels to keep clear of.
    arrows: Iterable[str] = ()


class Drawing(NamedTuple):
    """SVG elements in two layers, between which the highlights go."""

    width: int
    height: int
    ground: str
    pieces: str
    #: By the squares' names, as x + iy.
    centres: Mapping[str, complex]


def draw_lines(text: str) -> Drawing:
    """For a game that has no picture."""
    lines = text.splitlines()
    width = _CHARACTER_WIDTH * (max(map(len, lines)) + 2)
    height = _LINE_HEIGHT * (len(lines) + 1)
    texts = "".join(
        f'<text x="{_CHARACTER_WIDTH}" y="{number * _LINE_HEIGHT}" xml:space="preserve" '
        f'font-family="DejaVu Sans Mono, monospace, {_FONT}" font-size="14">{escape(line)}</text>'
        for number, line in enumerate(lines, 1)
    )
    ground = f'<rect width="{width}" height="{height}" fill="#f4f1ea"/>'
    return Drawing(width, height, ground, texts, {})


def check_style(style: str) -> None:
    if style not in get_args(Style):
        raise CrownheadError(f"a diagram's style is color or print, not {quote(str(style))}")


def colored(marks: Marks, usual: str) -> dict[str, str]:
    """Each mark as text, with its colour as SVG writes it. Raises CrownheadError."""
    if not isinstance(marks, Mapping):
        marks = dict.fromkeys([marks] if isinstance(marks, str) else marks, usual)
    for color in marks.values():
        if color not in COLORS:
            raise CrownheadError(f"{quote(color)} is no colour; choose from {', '.join(COLORS)}")
    return {str(mark).strip().lower(): COLORS[color] for mark, color in marks.items()}


def compose(
    drawing: Drawing,
    style: Style,
    arrows: Mapping[str, str],
    highlights: Mapping[str, str],
    caption: str,
    size: int | None,
    label: str,
) -> str:
    """The whole SVG, `size` pixels wide. It has no ids, so a page may hold any number.

    `label` is what a screen reader says of it.
    """
    if size is not None and size not in SIZES:
        raise CrownheadError(f"a diagram is from {SIZES[0]} to {SIZES[-1]} pixels wide, not {size}")
    width, lines = drawing.width, list(_caption_lines(caption, drawing.width))
    height = drawing.height + (len(lines) * _CAPTION_LINE + 13 if lines else 0)
    size, is_print = size or width, style == "print"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{size}" '
        f'height="{round(size * height / width)}" role="img" aria-label="{escape(label)}" '
        f'font-family="{_FONT}, Helvetica, Arial, sans-serif">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        drawing.ground,
    ]
    for square, color in highlights.items():
        parts.append(_highlight(_centre(drawing.centres, square), None if is_print else color))
    parts.append(drawing.pieces)
    for move, color in arrows.items():
        parts.append(_arrow(route_of(move, drawing.centres), "#000" if is_print else color))
    for number, (line, weight) in enumerate(lines, 1):
        parts.append(
            f'<text x="{width / 2:g}" y="{drawing.height + 3 + number * _CAPTION_LINE}" '
            f'text-anchor="middle" font-size="{_CAPTION_SIZE}" font-weight="{weight}">'
            f"{escape(line, quote=False)}</text>"
        )
    return "".join([*parts, "</svg>"])


def to_png(svg: str) -> bytes:
    """With a font of its own, since a server may have none."""
    from importlib.resources import files

    from resvg_py import svg_to_bytes

    folder = files("font_source_sans_pro") / "files"
    fonts = [str(folder / f"SourceSansPro-{face}.ttf") for face in ("Regular", "Bold")]
    png = svg_to_bytes(svg, font_files=fonts)
    # Without its resolution, a word processor would make it three times as wide as it is meant.
    chunk = b"pHYs" + struct.pack(">IIB", _DOTS_A_METRE, _DOTS_A_METRE, 1)
    resolution = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEAD_BYTES] + resolution + png[_PNG_HEAD_BYTES:]


def route_of(move: str, centres: Mapping[str, complex]) -> list[complex]:
    """The points that an arrow joins. Raises CrownheadError."""
    route = [_centre(centres, square) for square in re.split("[-x]", move)]
    if any(start == end for start, end in pairwise(route)):
        raise CrownheadError(f"the arrow {quote(move)} goes nowhere")
    return route


def _centre(centres: Mapping[str, complex], square: str) -> complex:
    if square not in centres:
        raise CrownheadError(f"there is no square {quote(square)} to mark")
    return centres[square]


def _highlight(centre: complex, color: str | None) -> str:
    """A tint, on which a number or an arrow still shows; without a colour, a heavy outline."""
    side = CELL if color else CELL + 1
    square = (
        f'<rect x="{centre.real - side / 2:g}" y="{centre.imag - side / 2:g}" width="{side}" '
        f'height="{side}"'
    )
    if not color:
        return f'{square} fill="none" stroke="#000" stroke-width="3"/>'
    return f'{square} fill="#fff"/>{square} fill="{color}" fill-opacity="0.65"/>'


def _arrow(route: list[complex], color: str) -> str:
    """With a white edge, so that it shows on any piece. A move of one square is a dot."""
    line, head = route * 2, ""
    if len(route) > 1:
        first, last = ((end - start) / abs(end - start) for start, end in (route[:2], route[-2:]))
        neck, wing = route[-1] - _HEAD_LENGTH * last, _HEAD_WIDTH * last * 1j
        line = [route[0] + _TAIL_GAP * first, *route[1:-1], neck]
        head = f'<polygon points="{_points([route[-1], neck + wing, neck - wing])}"/>'
    thickness = 2 * _SHAFT if head else 6 * _SHAFT
    return "".join(
        f'<g fill="{paint}" stroke="{paint}" stroke-width="{edge}" stroke-linejoin="round">'
        f'<polyline points="{_points(line)}" fill="none" stroke-linecap="round" '
        f'stroke-width="{thickness + edge}"/>{head}</g>'
        for paint, edge in (("#fff", 2.5), (color, 0))
    )


def _points(points: Iterable[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _caption_lines(caption: str, width: int) -> Iterator[tuple[str, str]]:
    """Each line and its weight: the first of several paragraphs is a heading."""
    if len(caption) > MAX_CAPTION_LENGTH:
        raise CrownheadError(f"a caption has at most {MAX_CAPTION_LENGTH:,} characters")
    paragraphs = list(filter(str.strip, caption.splitlines()))
    room = width / _CAPTION_SIZE
    for number, paragraph in enumerate(paragraphs):
        is_heading = number == 0 and len(paragraphs) > 1
        # XML cannot hold control characters.
        words = "".join(c if c.isprintable() else " " for c in paragraph).split()
        for line in _wrap(words, room * (0.9 if is_heading else 0.96)):
            yield line, "bold" if is_heading else "normal"


def _wrap(words: list[str], room: float) -> Iterator[str]:
    line = ""
    for word in words:
        if line and _ems(f"{line} {word}") > room:
            yield line
            line = ""
        for character in f" {word}" if line else word:
            if line and _ems(line + character) > room:
                yield line
                line = ""
            line += character
    if line:
        yield line


def _ems(text: str) -> float:
    def of(character: str) -> float:
        if character in " fijlrtI.,:;'!()-":
            return _NARROW
        if character in "mwMW@%" or character > "\u052f":
            return _WIDE
        return _CAPITAL if character.isupper() else _USUAL

    return sum(map(of, text))
