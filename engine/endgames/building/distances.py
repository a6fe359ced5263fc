"""Builds the distances (DTM) of the small endings, each solved whole, on this machine's threads."""

from __future__ import annotations

import mmap
import sys
import threading
import zlib
from array import array
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from itertools import accumulate
from math import prod
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.endgames import files
from crownhead.endgames.building.costs import BASE_MEMORY, Estimate, slowness
from crownhead.endgames.material import Material, with_successors
from crownhead.files.writing import naming
from crownhead.search.threads import thread_pool

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.distances.solver import Packer, Solver, Worker

_KERNEL = "checkers.endgames.distances.solver"
# For each position: solving, and packing, on the processor of costs.py; and its share of a file.
_SOLVING_NANOSECONDS = 50
_PACKING_NANOSECONDS = 22
_FILE_BYTES = 0.06
_MATRICES_PER_THREAD = 6
# About 10 ms of work: long beside the cost of a task, and short enough to keep threads level.
_ENTRIES_PER_TASK = 1 << 20
_SUBGAME_OVERHEAD = 10
_TILES_PER_TASK = 512
_SAMPLE_TILES = 2000
_ZEROS = 1 << 20

# Black's stage, White's, and a range of their pairs of placements.
Task = tuple[int, int, int, int]


def least_memory(ending: Material) -> int:
    """What its distances take on one thread."""
    return BASE_MEMORY + ending.entries * len(ending.slices) + _thread_memory(ending)


def estimate_distances(wanted: Collection[Material], threads: int, memory: int) -> Estimate:
    total, disk = Estimate(), 0
    for ending, spent in _schedule(wanted):
        positions = sum(material.positions for material in ending.slices)
        busy, is_kept = _threads_for(ending, threads, memory), ending in wanted
        rate = _SOLVING_NANOSECONDS / busy + is_kept * _PACKING_NANOSECONDS / threads
        used = least_memory(ending) + (busy - 1) * _thread_memory(ending)
        disk += ending.entries * len(ending.slices)
        kept = int(is_kept * positions * _FILE_BYTES)
        seconds = positions * rate / 1e9 * slowness()
        total = total.then(Estimate(0, seconds, used, disk + kept, kept))
        disk -= sum(material.entries for material in spent)
    return total


def build_distances(
    wanted: Collection[Material], scratch: Path, threads: int, memory: int
) -> Iterator[tuple[Material, bytes, list[files.Section]]]:
    """Each ending that is wanted, with the summary and the sections of its file."""
    tables: dict[Material, mmap.mmap] = {}

    def unload() -> None:
        """The tables stay in the system's cache, but no longer count as ours."""
        for table in tables.values() if sys.platform != "win32" else ():
            table.madvise(mmap.MADV_DONTNEED)

    for ending, spent in _schedule(wanted):
        tables |= {material: _new_table(scratch, material.entries) for material in ending.slices}
        with thread_pool(_threads_for(ending, threads, memory)) as pool:
            summary = _solve(ending, tables, pool, unload)
        if ending in wanted:
            with thread_pool(threads) as pool:
                weights, sections = _pack(ending, memoryview(tables[ending]), pool)
            yield ending, summary + weights, sections
        for material in spent:
            del tables[material]


def _schedule(wanted: Collection[Material]) -> list[tuple[Material, list[Material]]]:
    """The endings to solve, each with the slices that are not read after it."""
    order = with_successors(wanted)
    last_use = {used: ending for ending in order for used in (ending, *ending.successors())}
    return [
        (ending, [m for used in order if last_use[used] == ending for m in used.slices])
        for ending in order
    ]


def _thread_memory(ending: Material) -> int:
    return _MATRICES_PER_THREAD * prod(ending.group_sizes[2:])


def _threads_for(ending: Material, threads: int, memory: int) -> int:
    room = 1 + (memory - least_memory(ending)) // _thread_memory(ending)
    return max(1, min(threads, prod(ending.group_sizes[:2]), room))


def _new_table(folder: Path, size: int) -> mmap.mmap:
    """Claim the disk space first: a full disk is an error here, and a crash once mapped."""
    with naming(folder), TemporaryFile(dir=folder) as file:
        for start in range(0, size, _ZEROS):
            file.write(bytes(min(size - start, _ZEROS)))
        file.flush()
        return mmap.mmap(file.fileno(), size)


def _solve(
    ending: Material, tables: dict[Material, mmap.mmap], pool: Executor, unload: Callable[[], None]
) -> bytes:
    kernel = ext.load(_KERNEL)
    solver: Solver = kernel.Solver(tuple(ending), {m: memoryview(t) for m, t in tables.items()})
    workers: dict[int, Worker] = {}

    def run(task: Task) -> None:
        if (thread := threading.get_ident()) not in workers:
            workers[thread] = kernel.Worker(solver)
        workers[thread].solve(*task)

    for tasks in _rounds(ending, *solver.stage_sizes):
        list(pool.map(run, tasks))
        unload()
    sides = [[0], [1]] if len(ending.slices) > 1 else [[0, 1]] * 2
    first, second = (
        [*map(max, zip(*(w.longest(c) for w in workers.values() for c in colours), strict=True))]
        for colours in sides
    )
    return files.DISTANCES_SUMMARY.pack(*first[:2], *second[:2], max(first[2], second[2], 1))


def _rounds(
    ending: Material, black_sizes: list[int], white_sizes: list[int]
) -> Iterator[list[Task]]:
    """The furthest advanced men come first. The tasks of one round do not depend on each other."""
    step = max(1, _ENTRIES_PER_TASK // (prod(ending.group_sizes[2:]) + _SUBGAME_OVERHEAD))
    is_symmetric = len(ending.slices) == 1
    for advance in reversed(range(len(black_sizes) + len(white_sizes) - 1)):
        tasks = []
        for black, black_size in enumerate(black_sizes):
            white = advance - black
            if 0 <= white < len(white_sizes) and not (is_symmetric and black < white):
                pairs = black_size * white_sizes[white]
                tasks += [(black, white, at, min(at + step, pairs)) for at in range(0, pairs, step)]
        yield tasks


def _pack(ending: Material, table: memoryview, pool: Executor) -> tuple[bytes, list[files.Section]]:
    """The model's weights; and the offset of each tile, and the tiles."""
    packer: Packer = ext.load(_KERNEL).Packer(tuple(ending), table)
    weights = packer.learn_model(_SAMPLE_TILES)
    batches = pool.map(
        lambda first: packer.pack(first, min(first + _TILES_PER_TASK, packer.tiles)),
        range(0, packer.tiles, _TILES_PER_TASK),
    )
    tiles = [tile for batch in batches for tile in batch]
    offsets = array("I", accumulate(map(len, tiles), initial=0))
    return zlib.compress(weights, 9), [[offsets.tobytes()], [b"".join(tiles)]]
