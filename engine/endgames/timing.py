"""Times the databases' answers."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material

_POSITIONS = 100_000
_ROUNDS = 5
# Few enough for their lines to stay in the cache, and too many for their branches to be learned.
_WARM_POSITIONS = 4000
_WARM_ROUNDS = 100
_DISTANCE_POSITIONS = 1000


class Timing(NamedTuple):
    """Mean seconds: of a result that is in the processor's cache or not, and of any distance."""

    pieces: int
    warm: float
    scattered: float
    distance: float | None


def time_probes(catalogue: Catalogue) -> Iterator[Timing]:
    """For each count of pieces, on positions of its most even material, the hardest to pack."""
    for pieces in sorted({material.pieces for material in catalogue.tallies}):
        slices = [material for material in catalogue.tallies if material.pieces == pieces]
        least = min(map(_lead, slices))
        yield _time_slices(catalogue, [material for material in slices if _lead(material) == least])


def _lead(material: Material) -> int:
    return abs(material.men + material.kings - material.other_men - material.other_kings)


def _time_slices(catalogue: Catalogue, slices: list[Material]) -> Timing:
    reader, total = catalogue.reader(), sum(material.positions for material in slices)
    positions = [
        fields
        for material in slices
        for fields in reader.scatter(tuple(material), _POSITIONS * material.positions // total)
    ]
    Random(0).shuffle(positions)

    def time(count: int, rounds: int) -> float:
        reader.time_probes(positions[:count], 1)  # brings the mapped pages in
        seconds, probes = reader.time_probes(positions[:count], rounds)
        return seconds / probes

    warm, scattered = time(_WARM_POSITIONS, _WARM_ROUNDS), time(_POSITIONS, _ROUNDS)
    distances = []
    for fields in positions[:_DISTANCE_POSITIONS]:
        start = perf_counter()
        if reader.dtm(fields) is not None:
            distances.append(perf_counter() - start)
    return Timing(slices[0].pieces, warm, scattered, fmean(distances) if distances else None)
