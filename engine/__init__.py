"""Crownhead: a fast, scriptable engine for English checkers."""

from crownhead.board import Board
from crownhead.errors import (
    AmbiguousMoveError,
    CrownheadError,
    IllegalMoveError,
    InvalidFenError,
    InvalidMoveError,
    LimitError,
    MoveError,
    OptionError,
)
from crownhead.move import BLACK, WHITE, Color, Move, Outcome, Termination

__version__ = "0.1.0"
