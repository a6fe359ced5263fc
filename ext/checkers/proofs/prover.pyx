"""The prover's table and threads. Positions are a checkers State's fields."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.stdint cimport INT64_MAX, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcpy

from crownhead.ext.checkers.endgames.lookup cimport Library
from crownhead.ext.checkers.evaluation cimport EvalState
from crownhead.ext.checkers.notation cimport pack, write_move
from crownhead.ext.checkers.proofs.collector cimport Collector, follow
from crownhead.ext.checkers.proofs.dfpn cimport Node, Shared, Worker, look_at, search
from crownhead.ext.checkers.proofs.fortress cimport Fortress, settle
from crownhead.ext.checkers.proofs.leaves cimport Numbers, is_settled
from crownhead.ext.checkers.proofs.lines cimport (
    POSITION_BYTES, Line, Lines, add_line, allocate_lines, compare_lines, free_lines,
)
from crownhead.ext.checkers.proofs.table cimport (
    MAX_CODE, WAYS, Bucket, Entry, decode, encode, key_of, store, tag_of,
)
from crownhead.ext.checkers.rules cimport Move, Position
from crownhead.ext.search.budget cimport new_budget, raise_if_interrupted
from crownhead.ext.search.contract cimport MAX_MOVE_TEXT
from crownhead.ext.system cimport allocate_pages, free_pages, store_word

ENTRY_BYTES = sizeof(Entry)

cdef enum:
    # What a position of an earlier proof counts as having cost.
    REUSED_WORK = 100
    # Room for the kings' steps of a win, which cannot be broken off.
    SPARE_LINES = 1 << 22
    MIN_FORTRESS_LINES = 1 << 17
    TABLE_BYTES_PER_FORTRESS_LINE = 1024


cdef class Records:
    """Those of one size in a buffer."""

    cdef Py_buffer view
    cdef size_t size, count

    def __cinit__(self, source, size_t size):
        PyObject_GetBuffer(source, &self.view, PyBUF_SIMPLE)
        self.size, self.count = size, self.view.len // size

    def __dealloc__(self):
        PyBuffer_Release(&self.view)

    cdef const void* at(self, size_t number) noexcept nogil:
        return <const char*>self.view.buf + number * self.size


cdef class Prover:
    cdef Shared shared
    cdef Worker* workers
    cdef Fortress fortresses[2]     # by attacker; the first thread's
    cdef object evaluator

    def __cinit__(self, size_t table_bytes, int threads, evaluator, size_t guide):
        """The evaluator has a Tablebase, if only an empty one. `guide` is another, or 0."""
        cdef const EvalState* eval = <const EvalState*><size_t>evaluator.address()
        cdef size_t capacity = MIN_FORTRESS_LINES + table_bytes // TABLE_BYTES_PER_FORTRESS_LINE
        cdef int thread, attacker
        self.evaluator = evaluator
        self.shared.table.size = table_bytes // sizeof(Bucket)
        self.shared.table.buckets = <Bucket*>allocate_pages(self.shared.table.size * sizeof(Bucket))
        # Little of this is ever touched, so it is not worth huge pages.
        self.workers = <Worker*>calloc(threads, sizeof(Worker))
        if not (self.shared.table.buckets and self.workers):
            raise MemoryError
        for thread in range(threads):
            memcpy(&self.workers[thread].eval, eval, sizeof(EvalState))
            self.workers[thread].shared = &self.shared
        for attacker in range(2):
            allocate_lines(&self.fortresses[attacker].lines, capacity)
            self.fortresses[attacker].guide.library = <const Library*>guide
            self.fortresses[attacker].queue = <uint32_t*>calloc(capacity, sizeof(uint32_t))
            if not self.fortresses[attacker].queue:
                raise MemoryError

    def __dealloc__(self):
        for attacker in range(2):
            free_lines(&self.fortresses[attacker].lines)
            free(self.fortresses[attacker].queue)
        free_pages(self.shared.table.buckets, self.shared.table.size * sizeof(Bucket))
        free(self.workers)

    def begin(self, int threads):
        """Before so many threads search."""
        self.shared.threads, self.shared.is_over = threads, False

    def finish(self):
        store_word(&self.shared.is_over, True)

    def search(
        self, int thread, tuple fields, int attacker, bytearray flags not None, double seconds,
        uint64_t nodes,
    ):
        """Whether the mover's aim is proved, or None; the move if it is; and the nodes used."""
        cdef Worker* worker = &self.workers[thread]
        cdef char text[MAX_MOVE_TEXT]
        cdef Position pos
        cdef Numbers numbers
        cdef Move move = 0
        pack(fields, &pos)
        worker.attacker, worker.budget = attacker, new_budget(flags, seconds, nodes)
        with nogil:
            if thread:
                numbers = search(worker, &pos, INT64_MAX, &move)
            else:
                numbers = settle(&self.fortresses[attacker], worker, &pos, &move)
        raise_if_interrupted()
        if not is_settled(numbers):
            return None, None, worker.budget.nodes + 1
        self.finish()
        name = text[:write_move(&pos, move, text)].decode() if move else None
        return numbers.phi == 0, name, worker.budget.nodes + 1

    def numbers(self, tuple fields, int attacker):
        """The proof and disproof numbers of the mover's aim, and the nodes spent on it."""
        cdef Node node
        pack(fields, &node.pos)
        self.workers.attacker = attacker
        look_at(self.workers, &node)
        return node.numbers.phi, node.numbers.delta, decode(node.entry.work)

    def heaviest(self, size_t most):
        """Up to so many entries: those that took the most work."""
        cdef size_t* counts = <size_t*>calloc(MAX_CODE + 1, sizeof(size_t))
        cdef Bucket* buckets = self.shared.table.buckets
        cdef size_t total = 0, i
        cdef int least = MAX_CODE + 1, way
        if not counts:
            raise MemoryError
        for i in range(self.shared.table.size):
            for way in range(WAYS):
                counts[buckets[i].entries[way].work] += 1
        while least > 1 and total + counts[least - 1] <= most:
            least -= 1
            total += counts[least]
        free(counts)
        found = bytearray(total * sizeof(Entry))
        cdef char* out = found
        for i in range(self.shared.table.size):
            for way in range(WAYS):
                if buckets[i].entries[way].work >= least:
                    memcpy(out, &buckets[i].entries[way], sizeof(Entry))
                    out += sizeof(Entry)
        return bytes(found)

    def learn(self, entries):
        """Take in what `heaviest` gave, here or elsewhere."""
        cdef Entry entry
        cdef Records records = Records(entries, sizeof(Entry))
        cdef size_t number
        for number in range(records.count):
            memcpy(&entry, records.at(number), sizeof(Entry))
            if max(entry.work, entry.phi, entry.delta) <= MAX_CODE:
                store(&self.shared.table, key_of(&self.shared.table, &entry), &entry)

    def reuse(self, lines, int side, int attacker):
        """Take the positions of a sound strategy as proved."""
        cdef int tag = tag_of(attacker, side)
        cdef Entry entry = Entry(0, 0, 0, tag, encode(REUSED_WORK), 0, encode(1))
        cdef Records records = Records(lines, sizeof(Line))
        cdef size_t number
        for number in range(records.count):
            memcpy(&entry, records.at(number), POSITION_BYTES)
            store(&self.shared.table, key_of(&self.shared.table, &entry), &entry)

    def collect(
        self, wanted, known, int side, int attacker, size_t enough, bytearray flags not None
    ):
        """The `wanted` lines and about `enough` more, sorted; None if stopped or out of room.

        Those that have a move lead only to the others and to `known` lines.
        """
        cdef Records opened = Records(wanted, sizeof(Line)), old = Records(known, sizeof(Line))
        cdef size_t first = opened.count, number
        cdef Collector* collector = <Collector*>calloc(1, sizeof(Collector))
        if not collector:
            raise MemoryError
        self.begin(1)
        self.workers.attacker, self.workers.budget = attacker, new_budget(flags, 0, 0)
        collector.worker, collector.fortress = self.workers, &self.fortresses[attacker]
        collector.lookup.library = <const Library*>self.workers.eval.tablebase
        collector.known, collector.known_count = <const Line*>old.at(0), old.count
        cdef Lines* lines = &collector.lines
        try:
            allocate_lines(lines, first + enough + SPARE_LINES)
            with nogil:
                for number in range(first):
                    add_line(lines, (<const Line*>opened.at(number))[0])
                number = 1
                while number <= lines.count < first + enough and not collector.has_failed:
                    if not lines.at[number].move:
                        follow(collector, number, side, 0)
                    number += 1
                qsort(lines.at + 1, lines.count, sizeof(Line), compare_lines)
            raise_if_interrupted()
            if collector.has_failed:
                return None
            return (<char*>(lines.at + 1))[:lines.count * sizeof(Line)]
        finally:
            free_lines(lines)
            free(collector)
