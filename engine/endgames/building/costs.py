"""What a build takes, found by playing it through with measured rates."""

from __future__ import annotations

from functools import cache
from heapq import heappop, heappush
from math import comb, log2
from timeit import repeat
from typing import NamedTuple

from crownhead import ext
from crownhead.board import Board
from crownhead.endgames import files
from crownhead.endgames.building.packing import SHIPPED_PIECES
from crownhead.endgames.building.parts import Piece, block_words
from crownhead.endgames.building.plan import Agenda, Step
from crownhead.endgames.building.tasks import Join, Solve
from crownhead.endgames.material import SQUARES, Material

#: Python, and the plan.
BASE_MEMORY = 100_000_000

# Nanoseconds on one core of an Intel Xeon (Ice Lake), fitted to builds of 8, 9 and 10 pieces.
_PER_SUBGAME = 140
_PER_ROW = 50
_PER_POSITION = 4.6
_PER_PACKED_BYTE = 450
_PER_THOROUGHLY_PACKED_BYTE = 1900
# A subgame that outgrows the cache costs this for each byte, each time that it doubles. It depends
# on how many pieces one side is ahead, since long wins take many sweeps.
_CACHED_WORDS = 1 << 17
_PER_UNCACHED_BYTE = {0: 1.3, 1: 4.6}
# What that core takes for the yardstick.
_YARDSTICK_DEPTH, _YARDSTICK_SECONDS = 8, 0.0023

# Bytes for each position, also by the lead. Results take the second number more for each man, and
# plies to progress are multiplied by it.
_RESULT_BYTES = {0: (0.007, 0.004), 1: (0.003, 0.0018), 2: (0.0006, 0), 3: (0.00004, 0)}
_PROGRESS_BYTES = {0: (0.0015, 1), 1: (0.042, 0.35), 2: (0.00004, 1), 3: (0.00002, 1)}
# The small endings pack worse.
_SMALL_FILE_FACTOR = 1.5


class Estimate(NamedTuple):
    """The cost of what is left of a build. Sizes are in bytes."""

    positions: int = 0
    seconds: float = 0
    memory: int = 0
    #: The most that the build adds to the disk at any moment, and what it leaves there.
    peak_disk: int = 0
    final_disk: int = 0

    def then(self, later: Estimate) -> Estimate:
        return Estimate(
            self.positions + later.positions,
            self.seconds + later.seconds,
            max(self.memory, later.memory),
            max(self.peak_disk, self.final_disk + later.peak_disk),
            self.final_disk + later.final_disk,
        )


class Cost(NamedTuple):
    """Of one step."""

    positions: float = 0
    seconds: float = 0
    memory: int = 0
    packed_bytes: float = 0


def cost_of(task: Solve | Join | None) -> Cost:
    if not isinstance(task, Solve):
        packed = sum(_file_bytes(m, task.kinds) for m in task.ending.slices) if task else 0
        return Cost(memory=int(packed), packed_bytes=packed, seconds=packed * 5e-9)
    positions = packed = nanoseconds = 0.0
    for piece in task.part.pieces:
        material, share = piece.material, _share_of(piece)
        positions += share * material.positions
        packed += share * _file_bytes(material, task.kinds)
        nanoseconds += piece.subgames * (_PER_SUBGAME + _PER_ROW * _rows(material))
        nanoseconds += piece.size * _per_uncached_byte(material)
    is_shipped = task.ending.pieces <= SHIPPED_PIECES
    nanoseconds += packed * (_PER_THOROUGHLY_PACKED_BYTE if is_shipped else _PER_PACKED_BYTE)
    nanoseconds += positions * _PER_POSITION
    return Cost(positions, nanoseconds / 1e9 * slowness(), _memory(task), packed)


@cache
def slowness() -> float:
    """How many times as long this processor takes as the one that the rates are from."""
    state = Board().state
    # The best of many short runs, some of which even a busy machine leaves alone.
    runs = repeat(lambda: state.perft(_YARDSTICK_DEPTH, None), number=1, repeat=30)
    return min(runs) / _YARDSTICK_SECONDS


def shared_memory(steps: list[Step]) -> int:
    """What a process holds whichever tasks run: chiefly, the tables of kings.pxd."""
    endings = {step.task.ending for step in steps if isinstance(step.task, Join)}
    most = max((max(ending.kings, ending.other_kings) for ending in endings), default=0)
    return BASE_MEMORY + sum(240 * comb(SQUARES, kings) for kings in range(most + 1))


def play_through(steps: list[Step], costs: list[Cost], workers: int, memory: float) -> Estimate:
    """With so many workers, whose tasks may take so much memory together."""
    agenda, running = Agenda(steps), list[tuple[float, int]]()
    now = disk = peak_disk = kept = 0.0
    in_use = peak_memory = 0
    while True:
        number = agenda.peek() if len(running) < workers else None
        if number is not None and (not running or in_use + costs[number].memory <= memory):
            task = steps[agenda.take()].task
            heappush(running, (now + costs[number].seconds, number))
            in_use += costs[number].memory
            disk += costs[number].packed_bytes
            disk += sum(piece.size for piece in task.read) if isinstance(task, Solve) else 0
            peak_memory, peak_disk = max(peak_memory, in_use), max(peak_disk, disk)
        elif running:
            now, number = heappop(running)
            in_use -= costs[number].memory
            disk -= sum(piece.size for piece in agenda.finish(number))
            if isinstance(steps[number].task, Join):
                disk -= costs[number].packed_bytes
                kept += costs[number].packed_bytes
        else:
            positions = round(sum(cost.positions for cost in costs))
            return Estimate(positions, now, peak_memory, int(peak_disk), int(kept))


def _share_of(piece: Piece) -> float:
    placements, other_placements, *_ = piece.material.group_sizes
    return piece.subgames / placements / other_placements


def _rows(material: Material) -> int:
    return comb(SQUARES, material.kings) if material.other_kings else 1


def _lead(material: Material) -> int:
    own, other = material.sides
    return abs(own - other)


def _per_uncached_byte(material: Material) -> float:
    if not (material.kings and material.other_kings):
        return 0
    doublings = max(log2(block_words(material) / _CACHED_WORDS), 0)
    return doublings * _PER_UNCACHED_BYTE.get(_lead(material), 0)


def _file_bytes(material: Material, kinds: tuple[str, ...]) -> float:
    lead, men = min(_lead(material), 3), material.men + material.other_men
    (results, per_man), (progress, factor) = _RESULT_BYTES[lead], _PROGRESS_BYTES[lead]
    rate = (results + per_man * men) * (files.RESULTS in kinds)
    rate += progress * factor**men * (files.PROGRESS in kinds)
    rate *= _SMALL_FILE_FACTOR if material.pieces <= SHIPPED_PIECES else 1
    return rate * material.positions


def _memory(task: Solve) -> int:
    """The blocks, and the more of what solving and packing add to them."""
    ending, pieces = task.ending, task.part.pieces
    blocks = sum(piece.size for piece in pieces)
    if ext.load("checkers.endgames.solving.solver").is_solved_in_place(tuple(ending)):
        return int(1.55 * blocks)
    solving = int(1.15 * len(pieces) * 8 * block_words(ending))
    return blocks + max(solving, (2 if ending.men or ending.other_men else 1) * blocks)
