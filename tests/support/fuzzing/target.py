"""What all the targets share."""

import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from crownhead import Engine, Limit
from crownhead.files.header import HEADER_BYTES

NODES = Limit(nodes=200)


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


@cache
def scratch_folder():
    return tempfile.TemporaryDirectory(prefix="crownhead-fuzz-")


def scratch_file(name, data):
    path = Path(scratch_folder().name, name)
    path.parent.mkdir(exist_ok=True)
    # A new file, since the old one may still be mapped.
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    return path


def as_text(data):
    return data.decode(errors="surrogateescape")


@cache
def small_engine():
    return Engine(hash=1, egdb_pieces=3)


def plays_legally(engine, board):
    move = engine.play(board, NODES).move
    assert move in board.legal_moves if board.legal_moves else move is None


def payload_of(path):
    return path.read_bytes()[HEADER_BYTES:]
