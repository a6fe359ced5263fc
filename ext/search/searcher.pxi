# The search as Python sees it, and the one file that a game's kernel includes: see contract.pxd.
#
# The files below are included because the game is their compile-time parameter. Each cimports all
# else that it needs, so their order does not matter.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy, memset

from crownhead.ext.search.budget cimport raise_if_interrupted
from crownhead.ext.search.history cimport History
from crownhead.ext.search.shared cimport Limits, Shared
from crownhead.ext.search.table cimport AGE_MASK, BUCKET_SIZE, permille_full
from crownhead.ext.system cimport allocate_pages, free_pages, load_word, now, store_word

include "alphabeta.pxi"
include "deepening.pxi"
include "ordering.pxi"
include "pruning.pxi"
include "quiescence.pxi"
include "reductions.pxi"
include "state.pxi"
include "textbook.pxi"
include "threads.pxi"
include "worker.pxi"


cdef class Searcher:
    """A table and its threads' workers. One search at a time: prepare it, then run it."""

    cdef Shared shared
    cdef Worker* workers
    cdef uint64_t draw_rules    # of the last search
    cdef uint64_t rule_changes
    cdef size_t table_bytes
    # Kept alive for the pointers into them.
    cdef Evaluator evaluator
    cdef bytearray flags

    def __cinit__(self, size_t hash_mib, int threads, int swing=1):
        cdef int thread
        self.table_bytes = hash_mib << 20
        self.shared.table.words = <uint64_t*>allocate_pages(self.table_bytes)
        self.shared.table.buckets = self.table_bytes // (BUCKET_SIZE * sizeof(uint64_t))
        self.workers = <Worker*>allocate_pages(threads * sizeof(Worker))
        self.shared.threads = threads
        if self.shared.table.words == NULL or self.workers == NULL:
            raise MemoryError()
        self.shared.flags = self.flags = bytearray(2)
        self.shared.swing = swing
        for thread in range(threads):
            self.workers[thread].shared = &self.shared
            self.workers[thread].thread = thread

    def __dealloc__(self):
        free_pages(self.shared.table.words, self.table_bytes)
        free_pages(self.workers, self.shared.threads * sizeof(Worker))

    def clear(self):
        cdef int thread
        with nogil:
            memset(self.shared.table.words, 0, self.table_bytes)
            self.shared.table.age = self.rule_changes = self.shared.searches = 0
            for thread in range(self.shared.threads):
                memset(&self.workers[thread].history, 0, sizeof(History))

    def prepare(
        self, State state not None, Evaluator evaluator not None, root_moves,
        bytearray flags not None, *, int depth, uint64_t nodes, double target_seconds,
        double max_seconds, int multipv, int draw_plies, int algorithm, bint textbook_table,
        bint presses=False,
    ):
        cdef Limits limits = Limits(
            depth, nodes, target_seconds, max_seconds, multipv, draw_plies, algorithm,
            textbook_table,
        )
        cdef Move moves[MAX_MOVES]
        cdef int count = select_moves(state.current(), root_moves, moves)
        if not count:
            raise ValueError("no move to search")
        self.shared.flags = self.flags = flags
        # What the table learnt under other draw rules may be wrong: its wins draws, its draws wins.
        cdef uint64_t draw_rules = draw_rules_key(state.positions, state.plies, draw_plies)
        self.rule_changes += self.shared.searches != 0 and draw_rules != self.draw_rules
        self.draw_rules = draw_rules
        # Nor do the scores of a side that presses hold for the other, or for analysis.
        cdef int view = presses * (1 + side_to_move(state.current()))
        self.shared.table.salt = 3 * self.rule_changes + view
        self.use(evaluator)
        self.begin(&limits, state.positions, state.plies, moves, count)

    cdef void use(self, Evaluator evaluator) noexcept:
        cdef int thread
        self.evaluator = evaluator
        for thread in range(self.shared.threads):
            memcpy(&self.workers[thread].eval, &evaluator.eval, sizeof(EvalState))
            assign_to_thread(&self.workers[thread].eval, thread)

    cdef void begin(
        self, const Limits* limits, const Position* game, Py_ssize_t plies, const Move* moves,
        int count,
    ) noexcept:
        cdef Shared* shared = &self.shared
        cdef int thread
        shared.start = now()
        shared.limits = limits[0]
        shared.searches += 1
        shared.table.age = (shared.table.age + 1) & AGE_MASK
        shared.finished = False
        if shared.threads > 1:
            memset(&shared.tasks, 0, sizeof(shared.tasks))
        for thread in range(shared.threads):
            set_root(&self.workers[thread], game, plies, moves, count)

    def run(self, report, bint watch_signals):
        self.shared.watches_signals = watch_signals
        with nogil:
            deepen(self.workers, report)
        raise_if_interrupted()

    def run_helper(self, int thread):
        with nogil:
            run_helper(&self.workers[thread])

    def finish(self):
        store_word(&self.shared.finished, True)

    def hear_helpers(self):
        if self.shared.limits.multipv == 1 and not self.shared.limits.depth:
            adopt_best_result(self.workers)

    def lines(self):
        cdef const Worker* worker = self.workers
        cdef const RootMove* move
        cdef int index
        lines = []
        for index in range(min(self.shared.limits.multipv, worker.root_count)):
            move = &worker.root_moves[index]
            pv = line_text(worker.root, &move.line)
            lines.append(
                (worker.finished_depth, move.selective_depth, move.score, pv, move.is_lower_bound)
            )
        return lines

    def nodes(self):
        return total_nodes(self.workers)

    def database_hits(self):
        cdef uint64_t hits = 0
        cdef int thread
        for thread in range(self.shared.threads):
            hits += load_word(&self.workers[thread].database_hits)
        return hits

    def hashfull(self):
        return permille_full(&self.shared.table)


cdef int select_moves(const Position* pos, wanted, Move* selected) except -1:
    # The legal moves among the `wanted` texts, in that order, and only one to any position.
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef Move move
    cdef dict legal = {move_text(pos, move): move for move in moves[:generate(pos, moves)]}
    cdef dict by_key = {}
    for text in wanted:
        move = legal[text]
        play(pos, move, &child)
        if position_key(&child) not in by_key:
            selected[len(by_key)] = move
            by_key[position_key(&child)] = move
    return len(by_key)


cdef list line_text(Position pos, const Line* line):
    cdef Position child
    cdef int index
    texts = []
    for index in range(line.length):
        texts.append(move_text(&pos, line.moves[index]))
        play(&pos, line.moves[index], &child)
        pos = child
    return texts
