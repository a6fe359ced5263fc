"""Checkers under the shared search."""

from crownhead.ext.checkers.counting cimport (
    FINISHED_LEAVES, count_moves, count_replies, has_moves,  # no-cython-lint: the search uses them
)
from crownhead.ext.checkers.notation cimport pack, unpack, write_move
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, generate, outcome, play, position_key, reversible_plies,
    side_to_move,
)
from crownhead.ext.checkers.tactics cimport (
    MATERIAL_RULES, MOVE_IDS,  # no-cython-lint: the search uses them
    is_quiet, is_threatened, move_hint, move_id,  # no-cython-lint
)

include "../search/state.pxi"
include "judge.pxi"
include "../search/searcher.pxi"
include "selfplay.pxi"
