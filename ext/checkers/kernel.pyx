"""Checkers under the shared search."""

from crownhead.ext.checkers.notation cimport pack, unpack, write_move
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, count_moves, generate, outcome, play, position_key,
    reversible_plies, side_to_move,
)
from crownhead.ext.checkers.tactics cimport is_quiet

include "../search/state.pxi"
