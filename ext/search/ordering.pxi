# Move ordering: the table's move, then the game's hints with history and killers.

from crownhead.ext.search.contract cimport DOUBTFUL_HINT, HISTORY_LIMIT
from crownhead.ext.search.history cimport History, add_bonus, history_score
from crownhead.ext.search.margins cimport HISTORY_BONUS, MAX_HISTORY_BONUS

cdef enum:
    KILLER_BONUS = HISTORY_LIMIT // 2
    # The lowest bits of a rank tell that the hint was doubtful, or that there was none.
    DOUBTFUL_FLAG = 1
    PLAIN_FLAG = 2


cdef inline void rank_moves(
    const History* history, const Position* pos, int ply, Node* node, int first, int count
) noexcept nogil:
    cdef int index, id, hint, flags
    for index in range(first, count):
        id = move_id(node.moves[index])
        hint = move_hint(pos, node.moves[index])
        flags = DOUBTFUL_FLAG * (hint <= DOUBTFUL_HINT) + PLAIN_FLAG * (hint == 0)
        node.ranks[index] = flags + 4 * (
            hint
            + history_score(history, side_to_move(pos), ply, id)
            + KILLER_BONUS * (id == history.killers[ply])
        )


cdef inline bint bring_table_move_first(Move* moves, int count, int wanted_id) noexcept nogil:
    cdef int index
    for index in range(count):
        if move_id(moves[index]) == wanted_id:
            moves[0], moves[index] = moves[index], moves[0]
            return True
    return False


cdef inline void bring_best_forward(Node* node, int first, int count) noexcept nogil:
    # One step of a selection sort, since a cut-off usually spares the rest.
    cdef int best = first
    cdef int best_rank = node.ranks[first]
    cdef int index
    for index in range(first + 1, count):
        best = index if node.ranks[index] > best_rank else best
        best_rank = max(best_rank, node.ranks[index])
    node.moves[first], node.moves[best] = node.moves[best], node.moves[first]
    node.ranks[first], node.ranks[best] = best_rank, node.ranks[first]


cdef inline void reward_cut_off(History* history, const Node* node, int depth) noexcept nogil:
    # The best move refuted the position, and those before it had failed to.
    cdef int bonus = min(HISTORY_BONUS * depth, MAX_HISTORY_BONUS)
    cdef int side = side_to_move(node.pos)
    cdef int id = move_id(node.moves[node.best_index])
    cdef int tried
    add_bonus(history, side, node.ply, id, bonus)
    for tried in range(node.best_index):
        add_bonus(history, side, node.ply, move_id(node.moves[tried]), -bonus)
    history.killers[node.ply] = id
