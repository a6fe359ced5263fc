# What the threads of a search tell each other of their tasks. A task is to search one move to one
# depth, and has one 64-bit word:
#
#   bits 0-15 score   16-17 bound, or none while a thread is at it   18-63 check
#
# The transposition table cannot serve for this. Threads reduce a move by different amounts, so each
# would find the other's entry too shallow, and search again.

from libc.stdint cimport int16_t, uint64_t

from crownhead.ext.search.contract cimport INFINITE_SCORE
from crownhead.ext.search.table cimport LOWER_BOUND, UPPER_BOUND, bound_of
from crownhead.ext.system cimport load_word, store_word

cdef enum:
    TASK_DEPTHS = 32
    TASKS_PER_DEPTH = 256
    BOUND_SHIFT = 16
    CHECK_SHIFT = 18
    UNSETTLED = INFINITE_SCORE

# A row for each depth, or the many small tasks would overwrite the few large ones.
cdef struct Tasks:
    uint64_t words[TASK_DEPTHS][TASKS_PER_DEPTH]

cdef struct Task:
    uint64_t* word
    uint64_t check
    int alpha
    int beta


cdef inline Task find_task(Tasks* tasks, uint64_t key, int depth) noexcept nogil:
    # `key` stands for all that the score depends on, the depth included.
    cdef uint64_t* word = &tasks.words[depth & (TASK_DEPTHS - 1)][key & (TASKS_PER_DEPTH - 1)]
    return Task(word, key >> CHECK_SHIFT << CHECK_SHIFT, -INFINITE_SCORE, INFINITE_SCORE)


cdef inline bint is_taken(Task task) noexcept nogil:
    return load_word(task.word) == task.check


cdef inline void take(Task task) noexcept nogil:
    # Threads may overwrite each other's words, which only costs some double work.
    store_word(task.word, task.check)


cdef inline void give_up(Task task) noexcept nogil:
    store_word(task.word, 0)


cdef inline void settle(Task task, int score) noexcept nogil:
    cdef int bound = bound_of(score, task.alpha, task.beta)
    store_word(task.word, task.check | bound << BOUND_SHIFT | score & 0xFFFF)


cdef inline int settled_score(Task task) noexcept nogil:
    # Only one outside the task's window will do, since a score within it needs its line.
    cdef uint64_t word = load_word(task.word)
    cdef int score = <int16_t>word
    if (word ^ task.check) >> CHECK_SHIFT or task.alpha < score < task.beta:
        return UNSETTLED
    if word >> BOUND_SHIFT & (LOWER_BOUND if score >= task.beta else UPPER_BOUND):
        return score
    return UNSETTLED
