# How threads divide a search. All walk the same tree and share the table. After a position's first
# move, each puts off those that another is searching, and so finds them in the table later: a
# simple form of Weill's ABDADA. Two threads then gain twice the depth that they did by sharing the
# table alone. Sharing the history, or putting off first moves too, added nothing.

from libc.stdint cimport uint64_t

from crownhead.ext.search.contract cimport is_proved
from crownhead.ext.search.shared cimport BUSY_SLOTS, MAX_DEPTH
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    # Taken off a move's rank, to put it behind all that have not been put off.
    DEFERRAL = 1 << 28


cdef inline uint64_t* busy_slot(const Worker* worker, uint64_t key) noexcept nogil:
    return &worker.shared.busy[key & (BUSY_SLOTS - 1)]


cdef inline bint is_busy(const Worker* worker, const Position* pos, Move move) noexcept nogil:
    cdef Position child
    play(pos, move, &child)
    cdef uint64_t key = position_key(&child)
    return load_word(busy_slot(worker, key)) == key


cdef inline uint64_t* mark_busy(const Worker* worker, const Position* pos) noexcept nogil:
    # The slot, which is to be zeroed afterwards. A mark that is lost only costs some double work.
    cdef uint64_t key = position_key(pos)
    store_word(busy_slot(worker, key), key)
    return busy_slot(worker, key)


cdef void bring_free_move_forward(const Worker* worker, Node* node, int index) noexcept nogil:
    while node.ranks[index] > -DEFERRAL // 2 and is_busy(worker, node.pos, node.moves[index]):
        node.ranks[index] -= DEFERRAL
        bring_best_forward(node, index, node.count)


cdef int first_free_root_move(const Worker* worker, int first) noexcept nogil:
    cdef int index
    for index in range(first, worker.root_count):
        if not is_busy(worker, &worker.root, worker.root_moves[index].move):
            return index
    return first


cdef void run_helper(Worker* worker) noexcept nogil:
    cdef int depth, last_score
    for depth in range(1, MAX_DEPTH + 1):
        last_score = worker.root_moves[0].score
        search_depth(worker, depth)
        if worker.stopped:
            drop_unfinished_loss(worker, last_score)
            break
    store_word(&worker.published_nodes, worker.nodes)


cdef inline bint knows_more(const RootMove* move, const RootMove* other) noexcept nogil:
    if is_proved(other.score):
        return move.score > other.score > 0
    return move.depth > other.depth or move.depth == other.depth and move.score > other.score


cdef void adopt_best_result(Worker* workers) noexcept nogil:
    # Once the helpers have ended, the main thread takes over a best move that one searched deeper.
    cdef const Worker* helper
    cdef int thread, index
    for thread in range(1, workers.shared.threads):
        helper = &workers[thread]
        if helper.finished_depth and knows_more(helper.root_moves, workers.root_moves):
            for index in range(workers.root_count):
                if workers.root_moves[index].move == helper.root_moves[0].move:
                    promote(workers, index, 0)
            workers.root_moves[0] = helper.root_moves[0]
            workers.finished_depth = max(workers.finished_depth, helper.finished_depth)
    find_reply(workers)
