"""Crownhead: a fast, scriptable engine for English checkers."""

from crownhead.board import Board
from crownhead.engine import Engine
from crownhead.errors import (
    AmbiguousMoveError,
    CrownheadError,
    DataFileError,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
    LimitError,
    MoveError,
    OptionError,
)
from crownhead.limit import Limit
from crownhead.move import BLACK, WHITE, Color, Move, Outcome, Termination
from crownhead.results import Info, PlayResult
from crownhead.score import Score, Wdl
from crownhead.search.control import SearchControl
from crownhead.search.streaming import Analysis

__version__ = "0.1.0"

__all__ = [
    "BLACK",
    "WHITE",
    "AmbiguousMoveError",
    "Analysis",
    "Board",
    "Color",
    "CrownheadError",
    "DataFileError",
    "Engine",
    "IllegalMoveError",
    "Info",
    "InvalidFenError",
    "InvalidMoveError",
    "Limit",
    "LimitError",
    "Move",
    "MoveError",
    "OptionError",
    "Outcome",
    "PlayResult",
    "Score",
    "SearchControl",
    "Termination",
    "Wdl",
]
