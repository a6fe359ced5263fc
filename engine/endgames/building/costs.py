"""What a build takes, found by playing it through with measured rates."""

from __future__ import annotations

from heapq import heappop, heappush
from math import comb
from typing import NamedTuple

from crownhead.endgames import files
from crownhead.endgames.building.parts import Piece, block_words
from crownhead.endgames.building.plan import Agenda, Step
from crownhead.endgames.building.tasks import Join, Solve
from crownhead.endgames.material import SQUARES, Material

#: Python, and the plan.
BASE_MEMORY = 100_000_000

# Nanoseconds on one core of an Intel Xeon (Ice Lake), scaled to a build of four against four.
_PER_SUBGAME = 250
_PER_ROW = 60
_PER_POSITION = 4.0
_PER_PACKED_POSITION = 2.0
_PER_PACKED_BYTE = 260
_PER_KEPT_BYTE = 1.0
# Bytes of results for each position, by how many pieces one side is ahead.
_RESULT_BYTES = {0: 0.022, 1: 0.009, 2: 0.0012}
_LOPSIDED_RESULT_BYTES = 0.0001
_PROGRESS_BYTES = 0.002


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
    nanoseconds += positions * (_PER_POSITION + _PER_PACKED_POSITION * bool(task.kinds))
    nanoseconds += packed * _PER_PACKED_BYTE + sum(p.size for p in task.read) * _PER_KEPT_BYTE
    return Cost(positions, nanoseconds / 1e9, _memory(task), packed)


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


def _file_bytes(material: Material, kinds: tuple[str, ...]) -> float:
    own, other = material.sides
    results = _RESULT_BYTES.get(abs(own - other), _LOPSIDED_RESULT_BYTES)
    rate = results * (files.RESULTS in kinds) + _PROGRESS_BYTES * (files.PROGRESS in kinds)
    return rate * material.positions


def _memory(task: Solve) -> int:
    blocks = [piece.size for piece in task.part.pieces]
    subgame = 8 * block_words(task.part.ending)
    return 3 * sum(blocks) + len(blocks) * subgame
