"""Checks stored values against their successors, with the game's own rules and not the solver's."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from crownhead.endgames import files
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material
from crownhead.games.checkers.fen import format_fen
from crownhead.search.threads import thread_pool

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.reader import Prover, Reader

_ENTRIES_PER_TASK = 1 << 16
# Neighbouring entries share their successors' tiles, so a sample is taken in stretches.
_STRETCH = 128
# A distance takes about so many times as long to check as a result.
_DISTANCE_COST = 10


class Check(NamedTuple):
    """Ranges of a slice's entries, whose values in that file are to be checked."""

    path: Path
    material: Material
    ranges: list[range]


class Finding(NamedTuple):
    """How many values of a file agreed, and a sentence naming the file if one did not."""

    path: Path
    values: int
    problem: str | None


def plan_checks(catalogue: Catalogue, sample: int | None, seed: int = 0) -> list[Check]:
    """Checks of every entry, or of about `sample` in each slice and fewer distances."""
    distance_sample = sample and -(-sample // _DISTANCE_COST)
    tables = [
        (path, material, distance_sample if kind == files.DISTANCES else sample)
        for kind in files.FORMATS
        for ending, path in catalogue.paths(kind).items()
        for material in ((ending,) if kind == files.DISTANCES else ending.slices)
    ]
    random = Random(seed)
    return [
        Check(path, material, ranges)
        for path, material, size in tables
        for ranges in _batches(material.entries, size, random)
    ]


def run_checks(catalogue: Catalogue, checks: list[Check], threads: int) -> Iterator[Finding]:
    """A finding for each check, in order."""
    readers: dict[int, tuple[Reader, Prover]] = {}

    def run(check: Check) -> Finding:
        if (thread := threading.get_ident()) not in readers:
            reader = catalogue.reader()
            readers[thread] = reader, catalogue.prover(reader)
        (reader, prover), kind = readers[thread], check.path.suffix
        material, values = tuple(check.material), 0
        for entries in check.ranges:
            if kind == files.PROGRESS:
                count, wrong = prover.check(material, entries.start, entries.stop)
            else:
                is_dtm = kind == files.DISTANCES
                count, wrong = reader.check(material, is_dtm, entries.start, entries.stop)
            if wrong:
                fen = format_fen(wrong)
                problem = f"{check.path} has a value for {fen} that its successors do not give"
                return Finding(check.path, values, problem)
            values += count
        return Finding(check.path, values, None)

    with thread_pool(threads) as pool:
        # In batches, since `map` would queue every check at once.
        for first in range(0, len(checks), 64 * threads):
            yield from pool.map(run, checks[first : first + 64 * threads])


def _batches(entries: int, sample: int | None, random: Random) -> Iterator[list[range]]:
    if sample is None or sample >= entries:
        step = max(_ENTRIES_PER_TASK, entries >> 12)
        for first in range(0, entries, step):
            yield [range(first, min(first + step, entries))]
        return
    stretches = range(0, entries, _STRETCH)
    firsts = sorted(random.sample(stretches, -(-sample // _STRETCH)))
    ranges = [range(first, min(first + _STRETCH, entries)) for first in firsts]
    step = _ENTRIES_PER_TASK // _STRETCH
    for index in range(0, len(ranges), step):
        yield ranges[index : index + step]
