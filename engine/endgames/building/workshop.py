"""The folder of unfinished work, which workers share, and from which an interrupted build resumes.

A file there ends with a magic word and a checksum. It is never forced to the disk, since most are
deleted within seconds; after a power cut the checksum fails, and the work is done again.
"""

from __future__ import annotations

import os
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from crownhead.endgames.building.parts import Piece
from crownhead.endgames.files import looks_built, map_file
from crownhead.endgames.material import Material
from crownhead.ext.checkers.endgames.storage import checksum_of
from crownhead.files.locking import locked
from crownhead.files.writing import PARTIAL, naming

_TRAILER = struct.Struct("<8sQ")
_MAGIC = b"CROWNRW2"
_ENDING = r"\dm\dk-\dm\dk"
_OURS = re.compile(rf"{_ENDING}\.\d+\.\d+\.(whole|crowned|wdl|mtc)")
# Half written; or left by release 0.1.0, whose tables are of no use now.
_RUBBISH = re.compile(rf"{_ENDING}\.(.*{re.escape(PARTIAL)}|(bits|bytes)(\.receipt.*)?)")


def blocks_name(piece: Piece) -> str:
    return f"{piece}.{piece.extent.name.lower()}"


def packed_name(piece: Piece, kind: str) -> str:
    """Of a piece's share of a database of that kind."""
    return f"{piece}{kind}"


class Workshop:
    def __init__(self, databases: Path) -> None:
        self.databases = databases
        self.folder = databases / "unfinished"

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Keep other builds out. The system lifts the lock however the process ends."""
        self.databases.mkdir(parents=True, exist_ok=True)
        busy = f"another build is running in {self.databases}"
        with locked(self.databases / "build.lock", busy):
            for leftover in filter(looks_built, self.databases.glob("?m?k-?m?k.???*.partial")):
                leftover.unlink()
            self.folder.mkdir(exist_ok=True)
            self.discard(filter(_RUBBISH.fullmatch, self._listing()))
            self.discard(name for name in self.names() if not self._is_sound(name))
            yield

    def names(self) -> set[str]:
        return set(filter(_OURS.fullmatch, self._listing()))

    def put(self, name: str, data: bytes | memoryview) -> None:
        """Two workers may do so at once, since they write the same."""
        path = self.folder / name
        partial = self.folder / f"{name}.{token_hex(4)}{PARTIAL}"
        try:
            with naming(path), partial.open("xb") as file:
                file.write(data)
                file.write(_trailer(name, data))
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def get(self, name: str) -> memoryview:
        with (self.folder / name).open("rb") as file:
            return map_file(file)[: -_TRAILER.size]

    def discard(self, names: Iterable[str]) -> None:
        for name in names:
            (self.folder / name).unlink(missing_ok=True)

    def clear(self, built: Iterable[Material]) -> None:
        """Unless a larger build has been begun: what that will read stays for it."""
        self.discard(filter(_RUBBISH.fullmatch, self._listing()))
        slices = tuple(str(material) for ending in built for material in ending.slices)
        if all(name.startswith(slices) for name in self.names()):
            self.discard(self.names())
            with suppress(OSError):
                self.folder.rmdir()

    def _listing(self) -> list[str]:
        return os.listdir(self.folder) if self.folder.is_dir() else []  # noqa: PTH208

    def _is_sound(self, name: str) -> bool:
        with (self.folder / name).open("rb") as file:
            if file.seek(0, os.SEEK_END) < _TRAILER.size:
                return False
            data = map_file(file)
        return data[-_TRAILER.size :] == _trailer(name, data[: -_TRAILER.size])


def _trailer(name: str, data: bytes | memoryview) -> bytes:
    return _TRAILER.pack(_MAGIC, checksum_of(data, zlib.crc32(name.encode())))
