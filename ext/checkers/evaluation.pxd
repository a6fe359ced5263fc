# What the search knows of checkers positions: an evaluation, and the endgame databases.

from libc.limits cimport INT_MAX
from libc.stdint cimport int16_t, uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.classic cimport classic_score
from crownhead.ext.checkers.endgames.probe cimport Tablebase, probe_score
from crownhead.ext.checkers.features cimport STAGES, stage_of
from crownhead.ext.checkers.network cimport (
    MAX_VOLATILITY, Accumulator, Estimate, Network, nnue_estimate,
)
from crownhead.ext.checkers.pressing cimport draw_grade, level_bonus, with_contempt
from crownhead.ext.checkers.rules cimport Position, position_key
from crownhead.ext.search.contract cimport DRAWN, UNKNOWN, Volatility
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    # Each depth of a search evaluates many of the positions that the last did.
    CACHED_SCORES = 1 << 16
    # Threads share a cache only beyond so many: a score takes longer from another core than from
    # the network.
    CACHES = 16
    # A word of the cache has the score, then the fall, the rise and the top of the key.
    FALL_SHIFT = 16
    RISE_SHIFT = 23
    KEY_SHIFT = 30

cdef struct EvalState:
    Accumulator accumulators[STAGES][2]     # and by the side to move
    const Network* networks                 # by stage; NULL for the classic evaluation
    uint64_t* cache                         # one of CACHES, which lie in a row
    const Tablebase* tablebase              # or NULL
    bint is_rule_free                       # its wins count, whatever the no-progress rule says
    int pressure[2]                         # by side: 1 if it presses, -1 if the other does, or 0
    int contempt


cdef inline void assign_to_thread(EvalState* eval, int thread) noexcept nogil:
    if eval.cache:
        eval.cache += thread % CACHES * CACHED_SCORES


cdef inline uint64_t estimate_word(EvalState* eval, const Position* pos) noexcept nogil:
    cdef int stage = stage_of(pos)
    cdef Estimate found = nnue_estimate(
        &eval.networks[stage], &eval.accumulators[stage][pos.side], pos
    )
    return (
        found.score & 0xFFFF | found.volatility.fall << FALL_SHIFT
        | found.volatility.rise << RISE_SHIFT
    )


cdef inline uint64_t cached_word(EvalState* eval, const Position* pos) noexcept nogil:
    cdef uint64_t key = position_key(pos)
    cdef uint64_t* slot = &eval.cache[key & (CACHED_SCORES - 1)]
    cdef uint64_t word = load_word(slot)
    if (word ^ key) >> KEY_SHIFT:
        word = (key >> KEY_SHIFT << KEY_SHIFT) | estimate_word(eval, pos)
        store_word(slot, word)
    return word


cdef inline int plain_score(EvalState* eval, const Position* pos) noexcept nogil:
    return <int16_t>cached_word(eval, pos) if eval.networks else classic_score(pos)


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    cdef int score = plain_score(eval, pos)
    if not eval.contempt:
        return score
    cdef int bonus = level_bonus(eval.contempt, count_bits(pos.own | pos.other))
    return with_contempt(score, eval.pressure[pos.side] * bonus)


cdef inline Volatility volatility(EvalState* eval, const Position* pos) noexcept nogil:
    cdef uint64_t word = cached_word(eval, pos) if eval.networks else 0
    return Volatility(word >> FALL_SHIFT & MAX_VOLATILITY, word >> RISE_SHIFT & MAX_VOLATILITY)


cdef inline int probe(EvalState* eval, const Position* pos, int plies_left) noexcept nogil:
    # Most positions have too many pieces, and are spared the call.
    if not eval.tablebase or count_bits(pos.own | pos.other) > eval.tablebase.max_pieces:
        return UNKNOWN
    cdef int score = probe_score(eval.tablebase, pos, INT_MAX if eval.is_rule_free else plies_left)
    cdef int pressure = eval.pressure[pos.side]
    if score == DRAWN and pressure:
        return pressure * draw_grade(pressure * plain_score(eval, pos))
    return score
