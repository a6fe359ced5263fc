"""Finds the usable files among the user's and those that ship."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from crownhead import ext
from crownhead.endgames import files
from crownhead.endgames.material import MAX_PIECES, Material, endings_up_to
from crownhead.errors import DataFileError, OptionError, quote
from crownhead.files.folders import named_path

if TYPE_CHECKING:
    from crownhead.ext.checkers.endgames.reader import Prover, Reader, Tables

# Longer than any no-progress rule allows, but for one that is off.
UNKNOWN_STRETCH = 1 << 29
_MAX_WEIGHT_BYTES = 1 << 20


class Catalogue:
    """Opens each file from the first of `folders` that has a sound copy."""

    def __init__(self, folders: Sequence[Path], max_pieces: int = MAX_PIECES) -> None:
        self._kernel = ext.load("checkers.endgames.reader")
        self.tables: Tables = self._kernel.Tables()
        #: A sentence for each file that is left out.
        self.problems: list[str] = []
        self.tallies: dict[Material, files.Tally] = {}
        self.results: dict[Material, Path] = {}
        self.distances: dict[Material, Path] = {}
        listings = {folder: self._list(folder) for folder in folders}
        for ending in endings_up_to(max_pieces) if max_pieces >= 2 else ():
            for name in files.file_names(ending):
                copies = (folder / name for folder in listings if name in listings[folder])
                self._open_first(copies, ending)

    @property
    def files(self) -> list[Path]:
        return [*self.results.values(), *self.distances.values()]

    def open_file(self, path: Path, ending: Material) -> None:
        """Raises DataFileError."""
        sections = files.read_sections(path, ending)
        try:
            if path.suffix == files.RESULTS:
                self._add_results(ending, sections)
                self.results[ending] = path
            else:
                packed, offsets, code = sections
                weights = zlib.decompressobj().decompress(packed, _MAX_WEIGHT_BYTES)
                self.tables.add_dtm(tuple(ending), weights, offsets, code)
                self.distances[ending] = path
        except struct.error:
            raise files.damaged(path, "a summary has the wrong length") from None
        except zlib.error:
            raise files.damaged(path, "its model cannot be unpacked") from None
        except ValueError as misfit:
            raise files.damaged(path, misfit) from None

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

    def _open_first(self, paths: Iterable[Path], ending: Material) -> None:
        for path in paths:
            try:
                self.open_file(path, ending)
                break
            except DataFileError as error:
                self.problems.append(str(error))

    def _add_results(self, ending: Material, sections: list[memoryview]) -> None:
        stretch = files.longest_stretches().get(str(ending), UNKNOWN_STRETCH)
        slices: list[tuple[object, ...]] = []
        tallies, step = {}, files.SLICE_SECTIONS
        for index, material in enumerate(ending.slices):
            summary, *arrays = sections[index * step : (index + 1) * step]
            *tally, inner, shift = files.SUMMARY.unpack(summary)
            tallies[material] = files.Tally(*tally)
            slices.append(
                (tuple(material), material.group_sizes, stretch, (inner, shift), tuple(arrays))
            )
        self.tables.add_wdl(slices)
        self.tallies |= tallies


def folders_for(path: Path | str | None) -> list[Path]:
    """Where the engine looks: in `path` or the user's data folder, then in the package."""
    first = named_path(path) if path else files.user_folder()
    return list(dict.fromkeys([first, files.SHIPPED_FOLDER]))


def check_folder(path: str) -> None:
    """Raise OptionError unless `path` is empty or names a folder."""
    if path and not os.path.isdir(folders_for(path)[0]):  # noqa: PTH112 - it never raises
        raise OptionError(f"EgdbPath must name a folder, and {quote(path)} is not one")
