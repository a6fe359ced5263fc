# How threads divide a search. All walk the same tree and share the table. After a position's first
# move, each puts off those that another is searching, as in Weill's ABDADA, and later takes the
# other's result. Where both search one move, the first to finish ends it for both. Sharing the
# history, putting off first moves too, or a table of one's own near the leaves added nothing.

from libc.stdint cimport uint64_t

from crownhead.ext.search.contract cimport is_proved
from crownhead.ext.search.shared cimport MAX_DEPTH
from crownhead.ext.search.tasks cimport (
    UNSETTLED, Task, find_task, give_up, is_taken, settle, settled_score, take,
)
from crownhead.ext.system cimport store_word

cdef enum:
    # Taken off a move's rank, to put it behind all that have not been put off.
    DEFERRAL = 1 << 28


cdef inline Task task_of(
    const Worker* worker, const Position* child, int ply, int depth
) noexcept nogil:
    # The parent's ply and depth.
    cdef uint64_t context = <uint64_t>reversible_plies(child) << 16 | ply << 8 | depth
    cdef uint64_t key = position_key(child) + context * <uint64_t>0x9E3779B97F4A7C15ULL
    return find_task(&worker.shared.tasks, key, depth)


cdef int begin_task(
    Worker* worker, const Position* child, int ply, int depth, int alpha, int beta
) noexcept nogil:
    # The move's score, if a thread has found it. If not, search the move and call `end_task`.
    cdef Task task = task_of(worker, child, ply, depth)
    task.alpha, task.beta = alpha, beta
    worker.lines[ply + 1].length = 0
    cdef int score = settled_score(task)
    if score == UNSETTLED:
        take(task)
        worker.tasks[worker.task_count] = task
        worker.task_count += 1
    return score


cdef int end_task(Worker* worker, int ply, int score) noexcept nogil:
    worker.task_count -= 1
    cdef Task* task = &worker.tasks[worker.task_count]
    if task == worker.overtaken_task:
        worker.stopped, worker.overtaken_task = False, NULL
        worker.lines[ply + 1].length = 0
        return worker.overtaking_score
    if worker.stopped:
        give_up(task[0])
    else:
        settle(task[0], score)
    return score


cdef int share_later_root_move(
    Worker* worker, const Position* child, int depth, int alpha, int beta
) noexcept nogil:
    cdef int score = begin_task(worker, child, 0, depth, alpha, beta)
    if score != UNSETTLED:
        return score
    return end_task(worker, 0, search_later_child(worker, child, 0, depth - 1, 0, alpha, beta))


cdef void stop_if_overtaken(Worker* worker) noexcept nogil:
    # The search unwinds to the outermost task that another thread has settled, and goes on there.
    cdef int index, score
    for index in range(worker.task_count):
        score = settled_score(worker.tasks[index])
        if score != UNSETTLED:
            worker.stopped, worker.overtaken_task = True, &worker.tasks[index]
            worker.overtaking_score = score
            return


cdef inline bint is_busy(
    const Worker* worker, const Position* pos, Move move, int ply, int depth
) noexcept nogil:
    cdef Position child
    play(pos, move, &child)
    return is_taken(task_of(worker, &child, ply, depth))


cdef void bring_free_move_forward(
    const Worker* worker, Node* node, int index, int depth
) noexcept nogil:
    while node.ranks[index] > -DEFERRAL // 2 and is_busy(
        worker, node.pos, node.moves[index], node.ply, depth
    ):
        node.ranks[index] -= DEFERRAL
        bring_best_forward(node, index, node.count)


cdef int first_free_root_move(const Worker* worker, int first, int depth) noexcept nogil:
    cdef int index
    for index in range(first, worker.root_count):
        if not is_busy(worker, &worker.root, worker.root_moves[index].move, 0, depth):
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
