# Connect-4 under the shared search.

include "rules.pxi"
include "evaluation.pxi"
include "../search/state.pxi"


cdef class Evaluator:
    cdef Judge judge

    def __cinit__(self, int width, int height):
        cdef int side
        for side in range(2):
            self.judge.rows[side] = rows_of_player(side, width, height)

    def score(self, State state not None):
        return evaluate(&self.judge, state.current())

    def terms(self, State state not None):
        return find_terms(&self.judge, state.current())


include "../search/searcher.pxi"
