"""How an ending is cut into parts, which bounds the memory of a build, and what each part reads.

The placements of a side's men are cut into bands of consecutive numbers, and a part is a band of
each side. A step forward raises the number, so a part needs only later parts, and other endings.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import product
from math import comb
from typing import NamedTuple

from crownhead import ext
from crownhead.endgames.material import MEN_SQUARES, SQUARES, Material

# The most words of a piece, by the pieces on the board. They depend on nothing else, and so the
# files do not. Smaller pieces would pack worse, and those of ten would be millions.
MAX_WORDS = {9: 24 << 20, 10: 96 << 20}
USUAL_MAX_WORDS = 6 << 20


class Extent(IntEnum):
    """What is kept of each block. See ext/checkers/endgames/solving/blocks.pxd."""

    WHOLE = 0
    CROWNED = 1


class Shelf(NamedTuple):
    """How a slice's blocks are kept: log2 of the bands' sizes, and words of each block."""

    shift: int
    other_shift: int
    skipped: int
    kept: int


class Piece(NamedTuple):
    """A part's blocks with one side to move, by the mover's band and the other's."""

    material: Material
    band: int
    other_band: int
    extent: Extent = Extent.WHOLE

    def __str__(self) -> str:
        return f"{self.material}.{self.band}.{self.other_band}"

    @property
    def placements(self) -> tuple[range, range]:
        shift, other_shift = shifts_of(self.material)
        return (
            _band(self.material.men, shift, self.band),
            _band(self.material.other_men, other_shift, self.other_band),
        )

    @property
    def subgames(self) -> int:
        placements, other_placements = self.placements
        return len(placements) * len(other_placements)

    @property
    def size(self) -> int:
        """In bytes."""
        return 8 * self.subgames * shelf_of(self.material, self.extent).kept


class Part(NamedTuple):
    """By the stronger side's band and the other's. Between equal sides the later comes first."""

    ending: Material
    band: int
    other_band: int

    @property
    def pieces(self) -> list[Piece]:
        """With each side to move, unless that is the same."""
        first, second = Piece(*self), Piece(self.ending.swapped, self.other_band, self.band)
        return [first] if first == second else [first, second]

    def reads(self) -> set[Piece]:
        """What the men's steps reach in other parts."""
        return {reached for piece in self.pieces for reached in _steps_from(piece)} - {*self.pieces}


@cache
def shelf_of(material: Material, extent: Extent) -> Shelf:
    columns = material.group_sizes[-1]
    # The placements with a king on the far row are numbered last.
    uncrowned = comb(SQUARES - 4, material.other_kings) if extent is Extent.CROWNED else 0
    skipped = uncrowned * _words(columns) if material.kings else uncrowned // 32
    return Shelf(*shifts_of(material), skipped, block_words(material) - skipped)


def block_words(material: Material) -> int:
    *_, rows, columns = material.group_sizes
    return rows * _words(columns) if material.kings else _words(rows)


@cache
def shifts_of(material: Material) -> tuple[int, int]:
    """Log2 of the size of the mover's bands, and of the other's."""
    if material != material.ending:
        other, own = shifts_of(material.swapped)
        return own, other
    sizes = material.group_sizes[:2]
    shifts = [(size - 1).bit_length() for size in sizes]
    room = MAX_WORDS.get(material.pieces, USUAL_MAX_WORDS) // block_words(material)
    while any(shifts) and min(1 << shifts[0], sizes[0]) * min(1 << shifts[1], sizes[1]) > room:
        if material == material.swapped:
            shifts = [shifts[0] - 1] * 2
        else:
            shifts[shifts.index(max(shifts))] -= 1
    return shifts[0], shifts[1]


def pieces_of(material: Material) -> list[Piece]:
    """In the order of a file."""
    bands = map(_count_bands, (material.men, material.other_men), shifts_of(material))
    return [Piece(material, band, other) for band, other in product(*map(range, bands))]


def parts_of(ending: Material) -> list[Part]:
    """In an order in which they can be solved."""
    parts = [Part(ending, band, other) for _, band, other, _ in reversed(pieces_of(ending))]
    return [part for part in parts if part.band >= part.other_band or ending != ending.swapped]


def captured_into(ending: Material) -> set[Material]:
    """The slices that a capture can lead to."""
    return {
        Material(men, kings, side.men - crowned, side.kings + crowned)
        for side in ending.slices
        for crowned in range(min(side.men, 1) + 1)
        for men, kings in product(range(side.other_men + 1), range(side.other_kings + 1))
        if 0 < men + kings < side.sides[1]
    }


def after_crowning(material: Material) -> Material:
    return Material(material.other_men, material.other_kings, material.men - 1, material.kings + 1)


def _steps_from(piece: Piece) -> Iterator[Piece]:
    material, band, other_band, _ = piece
    if not material.men:
        return
    crowned = after_crowning(material)
    other_shift, crowned_shift = shifts_of(crowned)
    plain, crowning = _reached_bands(material.men, shifts_of(material)[0], crowned_shift)[band]
    yield from (Piece(material.swapped, other_band, later) for later in plain)
    others = piece.placements[1]
    for other in range(others[0] >> other_shift, (others[-1] >> other_shift) + 1):
        yield from (Piece(crowned, other, later, Extent.CROWNED) for later in crowning)


@cache
def _reached_bands(men: int, shift: int, crowned_shift: int) -> list[tuple[set[int], set[int]]]:
    kernel = ext.load("checkers.endgames.solving.solver")
    return list(kernel.reached_bands(men, shift, crowned_shift))


def _count_bands(men: int, shift: int) -> int:
    return -(-comb(MEN_SQUARES, men) >> shift)


def _band(men: int, shift: int, number: int) -> range:
    return range(number << shift, min(number + 1 << shift, comb(MEN_SQUARES, men)))


def _words(entries: int) -> int:
    return -(-entries // 32)
