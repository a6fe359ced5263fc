"""Connect-4 under the shared search."""

from crownhead.ext.connect4.evaluation cimport (
    MATERIAL_RULES, EvalState, evaluate, find_terms, is_quiet, is_threatened,  # no-cython-lint
    move_hint, move_id,  # no-cython-lint
)
from crownhead.ext.connect4.lines cimport rows_of_player
from crownhead.ext.connect4.rules cimport (
    FINISHED_LEAVES, MAX_MOVES, Move, Position, count_moves, generate, has_moves,  # no-cython-lint
    outcome, pack, play, position_key, side_to_move, unpack, write_move,  # no-cython-lint
)
from crownhead.ext.search.defaults cimport (
    assign_to_thread, count_replies, probe, reversible_plies, volatility,  # no-cython-lint
)


cdef class Evaluator:
    cdef EvalState eval

    def __cinit__(self, int width, int height):
        cdef int side
        for side in range(2):
            self.eval.rows[side] = rows_of_player(side, width, height)

    def score(self, State state not None):
        return evaluate(&self.eval, state.current())

    def terms(self, State state not None):
        return find_terms(&self.eval, state.current())


include "../search/searcher.pxi"
