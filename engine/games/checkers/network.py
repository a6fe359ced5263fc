"""The file of a learned evaluation: an NNUE, and the WDL model of its scores."""

from __future__ import annotations

import struct
import zlib
from math import tanh
from pathlib import Path
from typing import NamedTuple

from crownhead.errors import DataFileError
from crownhead.files.folders import SHIPPED_DATA
from crownhead.files.header import FileFormat
from crownhead.games.checkers import kernel
from crownhead.score import Score, Wdl

SHIPPED_WEIGHTS = SHIPPED_DATA / "checkers.weights"
FORMAT = FileFormat("weights", b"CRWNWGTS", 3, oldest=2)

# The width, then the four numbers of `Chances`. The gauges and the parameters follow.
_HEADER = struct.Struct("<I4f")
# Two of 104 bytes for each of the seven stages. Zeros stand for none, as in version 2.
NO_GAUGES = bytes(7 * 2 * 104)
MAX_PIECES = 24


class Chances(NamedTuple):
    """How scores turned into results in self-play: at the score `even` half the games were won,
    and each `scale` more multiplied the odds by e. Both drift as the board empties."""

    even_when_empty: float
    even_when_full: float
    scale_when_empty: float
    scale_when_full: float

    def of_win(self, score: float, pieces: int) -> float:
        full = min(pieces / MAX_PIECES, 1)
        even = self.even_when_empty + full * (self.even_when_full - self.even_when_empty)
        scale = self.scale_when_empty + full * (self.scale_when_full - self.scale_when_empty)
        return (1 + tanh((score - even) / scale / 2)) / 2

    def wdl(self, score: Score, pieces: int) -> Wdl:
        if score.is_proved():
            return Wdl(1000, 0, 0) if score > 0 else Wdl(0, 0, 1000)
        # Only a proof is certain.
        wins, losses = (min(int(1000 * self.of_win(side * score, pieces)), 999) for side in (1, -1))
        return Wdl(wins, 1000 - wins - losses, losses)


class Network(NamedTuple):
    """`parameters` give the score and `gauges` its volatility. Both have each stage in turn, laid
    out as in ext/checkers/network.pxd."""

    width: int
    chances: Chances
    parameters: bytes
    gauges: bytes = NO_GAUGES

    @classmethod
    def read(cls, path: Path) -> Network:
        """Raises DataFileError."""
        with FORMAT.open(path) as file:
            has_gauges = FORMAT.version_of(file, path) > 2
            header = file.read(_HEADER.size)
            gauges = file.read(len(NO_GAUGES)) if has_gauges else NO_GAUGES
            parameters = file.read()
        try:
            width, *chances = _HEADER.unpack(header)
            network = cls(width, Chances(*chances), parameters, gauges)
            if not all(1 <= number <= 10_000 for number in chances):
                raise ValueError("its chances make no sense")
            kernel.check_network(width, len(parameters))
        except (ValueError, OverflowError, struct.error) as error:
            raise DataFileError(f"{path} is damaged: {error}") from None
        return network

    @property
    def checksum(self) -> str:
        """By which a resumed job knows its weights."""
        return f"{zlib.crc32(self.parameters):08x}"

    def write(self, path: Path) -> None:
        FORMAT.write(path, _HEADER.pack(self.width, *self.chances), self.gauges, self.parameters)

    def weights(self) -> kernel.Weights:
        return kernel.Weights(self.width, self.parameters, self.gauges)
