# What the search knows of checkers positions: an evaluation, and the endgame databases.

from libc.limits cimport INT_MAX
from libc.stdint cimport int16_t, uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.classic cimport classic_score
from crownhead.ext.checkers.endgames.probe cimport Tablebase, probe_score
from crownhead.ext.checkers.features cimport STAGES, stage_of
from crownhead.ext.checkers.network cimport Accumulator, Network, nnue_score
from crownhead.ext.checkers.rules cimport Position, position_key
from crownhead.ext.search.contract cimport UNKNOWN
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    # Each depth of a search evaluates many of the positions that the last did.
    CACHED_SCORES = 1 << 16

cdef struct EvalState:
    Accumulator accumulators[STAGES][2]     # and by the side to move
    const Network* networks                 # by stage; NULL for the classic evaluation
    uint64_t* cache                         # shared: the top of a key, and 16 bits of score
    const Tablebase* tablebase              # or NULL
    bint is_rule_free                       # its wins count, whatever the no-progress rule says


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    if not eval.networks:
        return classic_score(pos)
    cdef uint64_t key = position_key(pos)
    cdef uint64_t* slot = &eval.cache[key & (CACHED_SCORES - 1)]
    cdef uint64_t known = load_word(slot)
    if (known ^ key) >> 16 == 0:
        return <int16_t>known
    cdef int stage = stage_of(pos)
    cdef int score = nnue_score(&eval.networks[stage], &eval.accumulators[stage][pos.side], pos)
    store_word(slot, (key >> 16 << 16) | (score & 0xFFFF))
    return score


cdef inline int probe(EvalState* eval, const Position* pos, int plies_left) noexcept nogil:
    # Most positions have too many pieces, and are spared the call.
    if not eval.tablebase or count_bits(pos.own | pos.other) > eval.tablebase.max_pieces:
        return UNKNOWN
    return probe_score(eval.tablebase, pos, INT_MAX if eval.is_rule_free else plies_left)
