"""Othello under the shared search."""

from crownhead.ext.othello.classic cimport classic_score, classic_terms
from crownhead.ext.othello.hints cimport (
    MATERIAL_RULES, is_quiet, is_threatened, move_hint, move_id,  # no-cython-lint
)
from crownhead.ext.othello.rules cimport (
    FINISHED_LEAVES, MAX_MOVES, Move, Position, count_moves, count_replies,  # no-cython-lint
    generate, has_moves, outcome, pack, play, position_key, reversible_plies,  # no-cython-lint
    side_to_move, unpack, write_move,  # no-cython-lint
)
from crownhead.ext.search.contract cimport UNKNOWN

# The classic evaluation has no settings, but C has no empty struct.
cdef struct EvalState:
    char nothing


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    return classic_score(pos.own, pos.other, pos.legal)


cdef inline int probe(EvalState* eval, const Position* pos, int plies_left) noexcept nogil:
    return UNKNOWN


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
