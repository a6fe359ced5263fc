# Which move to try next.

from libc.stdint cimport int16_t

from crownhead.ext.search.contract cimport DOUBTFUL_HINT, HISTORY_LIMIT
from crownhead.ext.search.margins cimport HISTORY_BONUS, MAX_HISTORY_BONUS

cdef enum:
    KILLER_BONUS = HISTORY_LIMIT // 2
    # The lowest bits of a rank tell that the hint was doubtful, or that there was none.
    DOUBTFUL_FLAG = 1
    PLAIN_FLAG = 2


cdef inline int history_of(const Worker* worker, int side, int ply, int id) noexcept nogil:
    return (worker.history[side][id] + worker.follow_up[worker.last_move_ids[ply]][id]) >> 1


cdef inline void rank_moves(
    const Worker* worker, const Position* pos, int ply, const Move* moves, int* ranks,
    int first, int count,
) noexcept nogil:
    cdef int index, id, hint
    for index in range(first, count):
        id = move_id(moves[index])
        hint = move_hint(pos, moves[index])
        ranks[index] = DOUBTFUL_FLAG * (hint <= DOUBTFUL_HINT) + PLAIN_FLAG * (hint == 0) + 4 * (
            hint
            + history_of(worker, side_to_move(pos), ply, id)
            + KILLER_BONUS * (id == worker.killers[ply])
        )


cdef inline bint bring_table_move_first(Move* moves, int count, int wanted_id) noexcept nogil:
    cdef int index
    for index in range(count):
        if move_id(moves[index]) == wanted_id:
            moves[0], moves[index] = moves[index], moves[0]
            return True
    return False


cdef inline void bring_best_forward(Move* moves, int* ranks, int first, int count) noexcept nogil:
    # One step of a selection sort, since a cut-off usually spares the rest.
    cdef int best = first
    cdef int best_rank = ranks[first]
    cdef int index
    for index in range(first + 1, count):
        best = index if ranks[index] > best_rank else best
        best_rank = max(best_rank, ranks[index])
    moves[first], moves[best] = moves[best], moves[first]
    ranks[first], ranks[best] = best_rank, ranks[first]


cdef inline void nudge(int16_t* value, int bonus) noexcept nogil:
    # The nearer the limit, the smaller the step, so a value stays within it and old news fades.
    value[0] += bonus - value[0] * max(bonus, -bonus) // HISTORY_LIMIT


cdef inline void reward_cut_off(
    Worker* worker, int side, int ply, int depth, const Move* moves, int index
) noexcept nogil:
    # moves[index] refuted the position, and those before it had failed to.
    cdef int bonus = min(HISTORY_BONUS * depth, MAX_HISTORY_BONUS)
    cdef int16_t* follow_up = worker.follow_up[worker.last_move_ids[ply]]
    cdef int id = move_id(moves[index])
    cdef int tried
    worker.killers[ply] = id
    nudge(&worker.history[side][id], bonus)
    nudge(&follow_up[id], bonus)
    for tried in range(index):
        id = move_id(moves[tried])
        nudge(&worker.history[side][id], -bonus)
        nudge(&follow_up[id], -bonus)
