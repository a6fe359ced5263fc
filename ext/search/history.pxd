# The history heuristic, continuation history and killer moves: +23 Elo (+5 to +42).

from libc.stdint cimport int16_t, uint8_t

from crownhead.ext.search.contract cimport HISTORY_LIMIT, MAX_PLY, NO_MOVE_ID

# Each move is named by its `move_id`.
cdef struct History:
    int16_t by_side[2][NO_MOVE_ID + 1]
    int16_t continuation[NO_MOVE_ID][NO_MOVE_ID + 1]    # by the opponent's move before it
    uint8_t killers[MAX_PLY]
    uint8_t last_moves[MAX_PLY]                         # the move that led to each ply


cdef inline int history_score(const History* history, int side, int ply, int id) noexcept nogil:
    return (history.by_side[side][id] + history.continuation[history.last_moves[ply]][id]) >> 1


cdef inline void add_with_gravity(int16_t* value, int bonus) noexcept nogil:
    # The nearer the limit, the smaller the step, so a value stays within it and old news fades.
    value[0] += bonus - value[0] * max(bonus, -bonus) // HISTORY_LIMIT


cdef inline void add_bonus(History* history, int side, int ply, int id, int bonus) noexcept nogil:
    add_with_gravity(&history.by_side[side][id], bonus)
    add_with_gravity(&history.continuation[history.last_moves[ply]][id], bonus)
