"""Checkers under the shared search."""

from crownhead.ext.checkers.classic cimport TURN, classic_score, classic_terms
from crownhead.ext.checkers.counting cimport (
    FINISHED_LEAVES, count_moves, count_replies, has_moves,  # no-cython-lint: the search uses them
)
from crownhead.ext.checkers.endgames.probe cimport Tablebase, probe_result
from crownhead.ext.checkers.notation cimport pack, unpack, write_move
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, generate, outcome, play, position_key, reversible_plies,
    side_to_move,
)
from crownhead.ext.checkers.tactics cimport (
    MOVE_IDS, is_quiet, is_threatened, move_hint, move_id,  # no-cython-lint: the search uses them
)

include "../search/state.pxi"

cdef struct Judge:
    const Tablebase* tablebase      # or NULL


cdef inline int evaluate(Judge* judge, const Position* pos) noexcept nogil:
    return classic_score(pos)


cdef inline int probe(Judge* judge, const Position* pos) noexcept nogil:
    return probe_result(judge.tablebase, pos) if judge.tablebase else UNKNOWN


cdef class Evaluator:
    cdef Judge judge

    def use_tablebase(self, size_t address):
        self.judge.tablebase = <const Tablebase*>address

    def score(self, State state not None):
        return evaluate(&self.judge, state.current())

    def terms(self, State state not None):
        cdef dict black_terms = classic_terms(state.current())
        cdef int sign = 1 - 2 * state.current().side
        terms = {}
        for name, value in black_terms.items():
            terms[name.replace("_", " ")] = sign * value
        terms["turn"] = TURN
        return terms


include "../search/searcher.pxi"
