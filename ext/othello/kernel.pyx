"""Othello under the shared search."""

from crownhead.ext.othello.classic cimport classic_score, classic_terms
from crownhead.ext.othello.hints cimport (
    MATERIAL_RULES, is_quiet, is_threatened, move_hint, move_id,  # no-cython-lint
)
from crownhead.ext.othello.rules cimport (
    FINISHED_LEAVES, MAX_MOVES, Move, Position, count_moves, generate, has_moves,  # no-cython-lint
    outcome, pack, play, position_key, side_to_move, unpack, write_move,  # no-cython-lint
)
from crownhead.ext.search.defaults cimport (
    EvalState, assign_to_thread, count_replies, probe, reversible_plies,  # no-cython-lint
    volatility,  # no-cython-lint
)


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    return classic_score(pos.own, pos.other, pos.legal)


cdef class Evaluator:
    cdef EvalState eval

    def score(self, State state not None):
        return evaluate(&self.eval, state.current())

    def terms(self, State state not None):
        cdef const Position* pos = state.current()
        terms = classic_terms(pos.own, pos.other, pos.legal)
        return {
            "mobility": terms.mobility,
            "stable discs": terms.stable,
            "square weights": terms.squares,
            "disc count": terms.discs,
        }


include "../search/searcher.pxi"
