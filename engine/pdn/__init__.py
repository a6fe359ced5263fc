"""Portable Draughts Notation: games read as people type them, and written as PDN 3.0.

>>> from crownhead import pdn
>>> record = next(pdn.parse("1. 11-15 22-18 2. 15-22 {forced} 1/2-1/2"))
>>> record.moves, record.result
(['11-15', '22-18', '15x22'], '1/2-1/2')
"""

from crownhead.pdn.collection import Collection, Hit, NextMove, next_moves
from crownhead.pdn.reader import parse, read, read_games, read_openings
from crownhead.pdn.record import Line, Node, Record
from crownhead.pdn.scanner import MAX_NESTING, MAX_RECORD_LENGTH
from crownhead.pdn.syntax import MAX_VARIATIONS
from crownhead.pdn.writer import dumps

__all__ = [
    "MAX_NESTING",
    "MAX_RECORD_LENGTH",
    "MAX_VARIATIONS",
    "Collection",
    "Hit",
    "Line",
    "NextMove",
    "Node",
    "Record",
    "dumps",
    "next_moves",
    "parse",
    "read",
    "read_games",
    "read_openings",
]
