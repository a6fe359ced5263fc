"""Labelled positions, and the files that hold them."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crownhead.errors import DataFileError, NewerFileError
from crownhead.ext.checkers.selfplay import network_inputs
from crownhead.files.header import FileFormat

FORMAT = FileFormat("samples", b"CRWNSMPL", 1)

# As `Sample` and `Input` in ext/checkers/selfplay.pyx.
SAMPLE = np.dtype(
    [
        *((name, "<u4") for name in ("own", "other", "kings")),
        *((name, "<i2") for name in ("value", "score")),
        *((name, "i1") for name in ("result", "truth")),
        ("ply", "<u2"),
    ]
)
INPUT = np.dtype(
    [("pieces", "<u8", 2), ("traits", "u1", 4), ("value", "<i2"), ("lead", "i1"), ("stage", "i1")]
)
VALUE_ONE = 30_000
STAGES = 7

Records = NDArray[Any]


def is_whole(path: Path) -> bool:
    """False if they must be played again. Raises DataFileError for a file that is not ours."""
    try:
        FORMAT.read(path)
    except DataFileError as error:
        start = path.read_bytes()[: len(FORMAT.magic)] if path.exists() else b""
        if isinstance(error, NewerFileError) or not FORMAT.magic.startswith(start):
            raise
        return False
    return True


def read_inputs(paths: Iterable[Path]) -> list[Records]:
    """The network's inputs for each stage, as opaque records, which NumPy picks fastest."""
    parts: list[list[Records]] = [[] for _ in range(STAGES)]
    for path in paths:
        inputs = np.frombuffer(network_inputs(FORMAT.read(path)), INPUT)
        records = inputs.view(f"V{INPUT.itemsize}")
        for stage, part in enumerate(parts):
            part.append(records[inputs["stage"] == stage])
    return [np.concatenate(parts.pop(0)) for _ in range(STAGES)]
