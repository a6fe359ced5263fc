"""The work that a thread or a cluster's worker does. It touches only the shared folder."""

from __future__ import annotations

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.endgames import files
from crownhead.endgames.building.packing import join_results, pack_results
from crownhead.endgames.building.parts import (
    Extent,
    Part,
    Piece,
    after_crowning,
    captured_into,
    pieces_of,
    shelf_of,
)
from crownhead.endgames.building.progress import SLOWEST_LOSS, join_progress
from crownhead.endgames.building.workshop import Workshop, blocks_name, packed_name
from crownhead.endgames.material import Material
from crownhead.errors import CrownheadError
from crownhead.ext.checkers.endgames.storage import Pages

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.solving.solver import KingTables, Solver

_MAKING_TABLES = threading.Lock()


class Solve(NamedTuple):
    """Solve a part, keep the blocks that are `read` later, and pack it for those `kinds`."""

    part: Part
    read: tuple[Piece, ...]
    kinds: tuple[str, ...]

    @property
    def ending(self) -> Material:
        return self.part.ending


class Join(NamedTuple):
    """Write an ending's files of those `kinds` from its packed pieces."""

    ending: Material
    kinds: tuple[str, ...]


class Errand(NamedTuple):
    """A task as it travels. In the same process, setting `stop` abandons it."""

    number: int
    task: Solve | Join
    folder: Path
    stop: bytearray


def run_errand(errand: Errand) -> int:
    """Returns its number."""
    workshop = Workshop(errand.folder)
    if not workshop.folder.is_dir():
        raise CrownheadError(f"a worker cannot see {workshop.folder}; all must share that folder")
    if isinstance(errand.task, Solve):
        _solve(errand.task, workshop, errand.stop)
    else:
        _join(errand.task, workshop)
    return errand.number


def forget_king_tables() -> None:
    _king_tables.cache_clear()


def _solve(task: Solve, workshop: Workshop, stop: bytearray) -> None:
    blocks = {piece: memoryview(Pages(piece.size)) for piece in task.part.pieces}

    def open_piece(extent: int, counts: tuple[int, ...], band: int, other: int) -> memoryview:
        piece = Piece(Material(*counts), band, other, Extent(extent))
        return blocks[piece] if piece in blocks else workshop.get(blocks_name(piece))

    ending, kernel = task.part.ending, ext.load("checkers.endgames.solving.solver")
    solver: Solver = kernel.Solver(
        tuple(ending), _shared_tables, _shelves(ending), open_piece, stop
    )
    if not solver.solve(*task.part.pieces[0].placements):
        return
    # A piece that is its own mirror image has both sides' share.
    sides = dict(zip(blocks, [[0], [1]] if len(blocks) > 1 else [[0, 1]], strict=True))
    counts = {p: [*map(sum, zip(*map(solver.tally, sides[p]), strict=True))] for p in blocks}
    for piece in blocks if files.PROGRESS in task.kinds else ():
        summary = SLOWEST_LOSS.pack(*max(map(solver.longest, sides[piece])))
        packed = b"".join([summary, *map(solver.take_progress, sides[piece])])
        workshop.put(packed_name(piece, files.PROGRESS), packed)
    del solver
    for piece in task.read:
        workshop.put(
            blocks_name(piece), _kept_of(piece, blocks[piece._replace(extent=Extent.WHOLE)])
        )
    for piece in task.part.pieces if files.RESULTS in task.kinds else ():
        packed = pack_results(piece, blocks.pop(piece), counts[piece])
        workshop.put(packed_name(piece, files.RESULTS), packed)


def _join(task: Join, workshop: Workshop) -> None:
    for kind in task.kinds:
        summary, sections = b"", list[files.Section]()
        for material in task.ending.slices:
            pieces = [workshop.get(packed_name(piece, kind)) for piece in pieces_of(material)]
            if kind == files.RESULTS:
                head, section = join_results(material, pieces)
                sections.append(section)
            else:
                head, several = join_progress(material, pieces)
                sections += several
            summary += head
        files.write_database(
            workshop.databases / f"{task.ending}{kind}", task.ending, summary, sections
        )


def _shelves(ending: Material) -> dict[tuple[int, tuple[int, ...]], tuple[int, ...]]:
    whole = [(Extent.WHOLE, material) for material in (*ending.slices, *captured_into(ending))]
    crowned = [(Extent.CROWNED, after_crowning(side)) for side in ending.slices if side.men]
    return {(extent, tuple(m)): tuple(shelf_of(m, extent)) for extent, m in whole + crowned}


def _kept_of(piece: Piece, blocks: memoryview) -> memoryview:
    *_, skipped, kept = shelf_of(piece.material, piece.extent)
    if not skipped:
        return blocks
    ends = memoryview(Pages(piece.size))
    ext.load("checkers.endgames.solving.solver").copy_ends(blocks, skipped, kept, ends)
    return ends


def _shared_tables(kings: int) -> KingTables:
    with _MAKING_TABLES:
        return _king_tables(kings)


@cache
def _king_tables(kings: int) -> KingTables:
    tables: KingTables = ext.load("checkers.endgames.solving.solver").KingTables(kings)
    return tables
