"""Materials: which pieces are on the board, and what they can turn into."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

from crownhead.errors import OptionError, quote

MAX_PIECES = 10
#: With more pieces than this, a side has at most MAX_SIDE of them: the rest are hardly a game.
MAX_LOPSIDED_PIECES = 8
MAX_SIDE = 5
MAX_DISTANCE_PIECES = 6
SQUARES = 32
MEN_SQUARES = 28

_BY_COUNT = re.compile(r"(\d{1,3})(?:vs?|x|-)(\d{1,3})", re.ASCII)
_BY_KIND = re.compile(r"(\d)m(\d)k-(\d)m(\d)k", re.ASCII)


class Material(NamedTuple):
    """The pieces of the side to move, and of the other. Its positions are one slice."""

    men: int
    kings: int
    other_men: int
    other_kings: int

    def __str__(self) -> str:
        return f"{self.men}m{self.kings}k-{self.other_men}m{self.other_kings}k"

    @property
    def pieces(self) -> int:
        return sum(self)

    @property
    def sides(self) -> tuple[int, int]:
        """The pieces of each."""
        return self.men + self.kings, self.other_men + self.other_kings

    @property
    def can_be_built(self) -> bool:
        return self.pieces <= MAX_LOPSIDED_PIECES or max(self.sides) <= MAX_SIDE

    @property
    def has_progress(self) -> bool:
        """Plies to progress. A side without a king makes progress with every move."""
        return bool(self.kings and self.other_kings)

    @property
    def has_distances(self) -> bool:
        """Kings alone have them for one piece more: they are cheap, and too free for a search."""
        return self.pieces <= MAX_DISTANCE_PIECES + (self.men + self.other_men == 0)

    @property
    def swapped(self) -> Material:
        return Material(self.other_men, self.other_kings, self.men, self.kings)

    @property
    def ending(self) -> Material:
        """With the stronger side first: the name under which both slices are built and stored."""
        return max(self, self.swapped, key=lambda side: (side.men + side.kings, side.kings))

    @property
    def slices(self) -> tuple[Material, ...]:
        return (self,) if self == self.swapped else (self, self.swapped)

    @property
    def group_sizes(self) -> tuple[int, ...]:
        """The placements of each group alone, in the order of ext/checkers/endgames/index.pxd."""
        return (
            comb(MEN_SQUARES, self.men),
            comb(MEN_SQUARES, self.other_men),
            comb(SQUARES, self.other_kings),
            comb(SQUARES, self.kings),
        )

    @property
    def entries(self) -> int:
        """The size of the slice's table, which also has room for groups that overlap."""
        return prod(self.group_sizes)

    @property
    def positions(self) -> int:
        # Men on their own back row cannot be in the way of the other side's men.
        men = sum(
            comb(4, home)
            * comb(MEN_SQUARES - 4, self.men - home)
            * comb(MEN_SQUARES - self.men + home, self.other_men)
            for home in range(self.men + 1)
        )
        free = SQUARES - self.men - self.other_men
        return men * comb(free, self.kings) * comb(free - self.kings, self.other_kings)

    def successors(self) -> set[Material]:
        """The other endings that one move of either side can reach."""
        return {
            Material(men, kings, side.men - crowned, side.kings + crowned).ending
            for side in self.slices
            for crowned in range(min(side.men, 1) + 1)
            for men, kings in product(range(side.other_men + 1), range(side.other_kings + 1))
            if men or kings
        } - {self.ending}


def _in_building_order(endings: Iterable[Material]) -> list[Material]:
    """Each ending after all that it can turn into."""
    return sorted(endings, key=lambda e: (e.pieces, e.men + e.kings, e.men + e.other_men, e))


def with_successors(endings: Iterable[Material]) -> list[Material]:
    """The endings, and all that they can ever turn into, in building order."""
    found: set[Material] = set()
    fresh = set(endings)
    while fresh:
        found |= fresh
        fresh = {successor for ending in fresh for successor in ending.successors()} - found
    return _in_building_order(found)


def endings_between(own: int, other: int) -> set[Material]:
    """Every mix of men and kings with so many pieces on each side."""
    return {
        Material(men, own - men, other_men, other - other_men).ending
        for men, other_men in product(range(own + 1), range(other + 1))
    }


@cache
def endings_up_to(pieces: int) -> tuple[Material, ...]:
    if not 2 <= pieces <= MAX_PIECES:
        raise OptionError(f"databases have from 2 to {MAX_PIECES} pieces, not {pieces}")
    endings = (
        ending
        for own in range(1, pieces)
        for other in range(1, min(own, pieces - own) + 1)
        if Material(own, 0, other, 0).can_be_built
        for ending in endings_between(own, other)
    )
    return tuple(_in_building_order(endings))


def parse_material(text: str) -> set[Material]:
    """The endings that `4v3` or `1m2k-0m2k` names. Raises OptionError."""
    plain = "".join(text.lower().split())
    if not (match := _BY_COUNT.fullmatch(plain) or _BY_KIND.fullmatch(plain)):
        raise OptionError(
            f"{quote(text)} is not a material: write 4v3, or men and kings as in 1m2k-0m2k"
        )
    counts = [int(count) for count in match.groups()]
    half = len(counts) // 2
    if not (any(counts[:half]) and any(counts[half:])):
        raise OptionError(f"the material {quote(text)} leaves a side without a piece")
    if sum(counts) > MAX_PIECES:
        raise OptionError(f"the material {quote(text)} has more than {MAX_PIECES} pieces")
    if not Material(sum(counts[:half]), 0, sum(counts[half:]), 0).can_be_built:
        raise OptionError(
            f"the material {quote(text)} cannot be built: beyond {MAX_LOPSIDED_PIECES} pieces, "
            f"a side has at most {MAX_SIDE}"
        )
    return endings_between(*counts) if half == 1 else {Material(*counts).ending}
