"""Finds the usable files among the user's and those that ship."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crownhead import ext
from crownhead.endgames import files
from crownhead.endgames.files import Database, Tally
from crownhead.endgames.material import MAX_PIECES, Material, endings_up_to
from crownhead.errors import DataFileError, OptionError, quote
from crownhead.files.folders import named_path

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.reader import Prover, Reader, Tables
    from crownhead.ext.search.interface import Fields

# The files of up to so many pieces take a few milliseconds to check whole.
CHECKED_AT_OPENING = 5
_MAX_WEIGHT_BYTES = 1 << 20


class _InUse(NamedTuple):
    path: Path
    database: Database
    other_copies: Iterator[Path]


class Catalogue:
    """Opens each file from the first of `folders` that has a sound copy.

    Those of up to `checked_pieces` are checked whole, and the others as they are read.
    """

    def __init__(
        self,
        folders: Sequence[Path],
        max_pieces: int = MAX_PIECES,
        checked_pieces: int = CHECKED_AT_OPENING,
    ) -> None:
        self._kernel = ext.load("checkers.endgames.reader")
        self.tables: Tables = self._kernel.Tables()
        #: A sentence for each file that is left out.
        self.problems: list[str] = []
        #: The most plies to progress of each slice's losses, and a position that has them.
        self.slowest_losses: dict[Material, tuple[int, Fields]] = {}
        self._checked_pieces = checked_pieces
        self._alarm = bytearray(1)
        self._in_use: dict[tuple[Material, str], _InUse] = {}
        self._counts: dict[Material, Sequence[int]] = {}
        self._longest: dict[Material, Sequence[int]] = {}
        listings = {folder: self._list(folder) for folder in folders}
        for ending in endings_up_to(max_pieces) if max_pieces >= 2 else ():
            for kind in files.kinds_of(ending):
                name = f"{ending}{kind}"
                copies = [folder / name for folder in listings if name in listings[folder]]
                self._open_first(iter(copies), ending)
        self.tables.finish()

    @property
    def files(self) -> list[Path]:
        return [used.path for used in self._in_use.values()]

    @property
    def tallies(self) -> dict[Material, Tally]:
        """Of each slice that has results."""
        return {m: Tally(*counts, *self._longest.get(m, ())) for m, counts in self._counts.items()}

    def paths(self, kind: str) -> dict[Material, Path]:
        """The files of one kind, by ending."""
        return {ending: used.path for (ending, k), used in self._in_use.items() if k == kind}

    def open_file(self, path: Path, ending: Material) -> Database:
        """Raises DataFileError."""
        database = files.open_database(path, ending, self._alarm)
        if ending.pieces <= self._checked_pieces:
            files.check_blocks(path, database)
        try:
            if path.suffix == files.RESULTS:
                self._add_results(ending, database)
            elif path.suffix == files.PROGRESS:
                self._add_progress(ending, database)
            else:
                self._add_distances(ending, database)
        except struct.error:
            raise files.damaged(path, "its summary has the wrong length") from None
        except zlib.error:
            raise files.damaged(path, "its model cannot be unpacked") from None
        except ValueError as misfit:
            raise files.damaged(path, misfit) from None
        return database

    def notice_damage(self) -> list[str]:
        """The new `problems`: files in which a probe has met a damaged block since the last call.

        Another copy stands in if there is one. Otherwise the sound blocks go on answering.
        """
        known = len(self.problems)
        if self._alarm[0]:
            self._alarm[0] = False
            for (ending, _), (path, database, copies) in list(self._in_use.items()):
                problem = str(files.damaged(path))
                if database.guard.is_damaged and problem not in self.problems:
                    self.problems.append(problem)
                    self._open_first(copies, ending)
        return self.problems[known:]

    def reader(self) -> Reader:
        """For one thread at a time."""
        reader: Reader = self._kernel.Reader(self.tables)
        return reader

    def prover(self, reader: Reader) -> Prover:
        prover: Prover = self._kernel.Prover(reader)
        return prover

    def _list(self, folder: Path) -> set[str]:
        try:
            return files.names_in(folder)
        except OSError as error:
            # Until the first build the user's usual folder does not exist.
            if not isinstance(error, FileNotFoundError) or folder != files.user_folder():
                self.problems.append(f"{error.filename} cannot be read: {error.strerror}")
            return set()

    def _open_first(self, copies: Iterator[Path], ending: Material) -> None:
        for path in copies:
            try:
                database = self.open_file(path, ending)
            except DataFileError as error:
                self.problems.append(str(error))
            else:
                self._in_use[ending, path.suffix] = _InUse(path, database, copies)
                if not _lacks_stretch(path, database):
                    break

    def _add_results(self, ending: Material, database: Database) -> None:
        if len(database.spans) != len(ending.slices):
            raise ValueError("its directory does not fit it")
        slices, counts, end = [], {}, 0
        for material, span in zip(ending.slices, database.spans, strict=True):
            *counts[material], down, across, parts = files.RESULTS_SUMMARY.unpack_from(
                database.summary, end
            )
            start = end + files.RESULTS_SUMMARY.size
            end = start + parts * files.PART.size
            slices.append(
                (tuple(material), span.start, (down, across), database.summary[start:end])
            )
        self.tables.add_wdl(database.guard, slices)
        self._counts |= counts

    def _add_progress(self, ending: Material, database: Database) -> None:
        summaries, sections = (
            [*files.PROGRESS_SUMMARY.iter_unpack(database.summary)],
            database.sections,
        )
        if not 3 * len(summaries) == len(sections) == 3 * len(ending.slices):
            raise ValueError("its directory does not fit it")
        slices, slowest = [], {}
        for index, material in enumerate(ending.slices):
            plies, own, other, kings, *by_post = summaries[index]
            arrays = sections[3 * index : 3 * index + 3]
            slices.append((tuple(material), material.group_sizes, plies, by_post, arrays))
            if plies:
                slowest[material] = plies, self._kernel.fields_of(own, other, kings)
        self.tables.add_mtc(database.guard, slices)
        self.slowest_losses |= slowest

    def _add_distances(self, ending: Material, database: Database) -> None:
        if len(database.spans) != 2:
            raise ValueError("its directory does not fit it")
        *longest, stretch = files.DISTANCES_SUMMARY.unpack_from(database.summary)
        packed = database.summary[files.DISTANCES_SUMMARY.size :]
        weights = zlib.decompressobj().decompress(packed, _MAX_WEIGHT_BYTES)
        offsets, code = database.sections
        self.tables.add_dtm(tuple(ending), database.guard, weights, offsets, code, stretch)
        self._longest |= zip(ending.slices, (longest[:2], longest[2:]), strict=False)


def _lacks_stretch(path: Path, database: Database) -> bool:
    """As distances of the first format do. Another copy of them is better, if there is one."""
    return (
        path.suffix == files.DISTANCES
        and not files.DISTANCES_SUMMARY.unpack_from(database.summary)[-1]
    )


def folders_for(path: Path | str | None) -> list[Path]:
    """Where the engine looks: in `path` or the user's data folder, then in the package."""
    first = named_path(path) if path else files.user_folder()
    return list(dict.fromkeys([first, files.SHIPPED_FOLDER]))


def check_folder(path: str) -> None:
    """Raise OptionError unless `path` is empty or names a folder."""
    if path and not os.path.isdir(folders_for(path)[0]):  # noqa: PTH112 - it never raises
        raise OptionError(f"EgdbPath must name a folder, and {quote(path)} is not one")
