# A game in progress, for any game that keeps the contract: what `Board` is built on.

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from crownhead.ext.search.contract cimport MAX_MOVE_TEXT

cdef enum:
    # Perft counts subtrees this deep without the GIL, and looks for an interruption between them.
    UNINTERRUPTED_PERFT_DEPTH = 6


cdef str move_text(const Position* pos, Move move):
    cdef char text[MAX_MOVE_TEXT]
    return text[:write_move(pos, move, text)].decode("ascii")


cdef uint64_t count_leaves(const Position* pos, int depth) noexcept nogil:
    # For a depth of 2 or more. The last ply is counted, not played.
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef uint64_t leaves = 0
    cdef int index, replies
    cdef int count = generate(pos, moves)
    for index in range(count):
        play(pos, moves[index], &child)
        if depth == 2:
            leaves += count_moves(&child) or FINISHED_LEAVES
        else:
            replies = count_replies(&child) if depth == 3 else -1
            leaves += replies if replies >= 0 else count_leaves(&child, depth - 1)
    return leaves if count else FINISHED_LEAVES


cdef uint64_t perft(const Position* pos, int depth, object poll) except? 0:
    cdef Position child
    cdef uint64_t leaves = 0
    cdef int index
    if depth < 2:
        return (count_moves(pos) or FINISHED_LEAVES) if depth else 1
    if depth <= UNINTERRUPTED_PERFT_DEPTH or not count_moves(pos):
        with nogil:
            leaves = count_leaves(pos, depth)
        return leaves
    # Not on the stack, which 64 of these could overflow.
    cdef bytearray memory = bytearray(MAX_MOVES * sizeof(Move))
    cdef Move* moves = <Move*><char*>memory
    for index in range(generate(pos, moves)):
        PyErr_CheckSignals()
        if poll is not None:
            poll()
        play(pos, moves[index], &child)
        leaves += perft(&child, depth - 1, poll)
    return leaves


cdef class State:
    cdef Position* positions    # the start, then the position after each move
    cdef Py_ssize_t plies
    cdef Py_ssize_t capacity

    def __cinit__(self, tuple fields):
        self.reserve(1)
        pack(fields, self.positions)

    def __dealloc__(self):
        PyMem_Free(self.positions)

    cdef int reserve(self, Py_ssize_t count) except -1:
        cdef void* grown
        if count > self.capacity:
            grown = PyMem_Realloc(self.positions, 2 * count * sizeof(Position))
            if grown == NULL:
                raise MemoryError()
            self.positions = <Position*>grown
            self.capacity = 2 * count
        return 0

    cdef const Position* current(self) noexcept:
        return &self.positions[self.plies]

    def copy(self):
        cdef State twin = State(unpack(self.positions))
        twin.reserve(self.plies + 1)
        memcpy(twin.positions, self.positions, (self.plies + 1) * sizeof(Position))
        twin.plies = self.plies
        return twin

    def fields(self):
        return unpack(self.current())

    def side(self):
        return side_to_move(self.current())

    def key(self):
        return position_key(self.current())

    def moves(self):
        cdef Move moves[MAX_MOVES]
        return [move_text(self.current(), move) for move in moves[:generate(self.current(), moves)]]

    def push(self, bytes wanted):
        cdef Move moves[MAX_MOVES]
        cdef char text[MAX_MOVE_TEXT]
        cdef int index, length
        self.reserve(self.plies + 2)
        for index in range(generate(self.current(), moves)):
            length = write_move(self.current(), moves[index], text)
            if length == len(wanted) and memcmp(text, <const char*>wanted, length) == 0:
                play(self.current(), moves[index], &self.positions[self.plies + 1])
                self.plies += 1
                return True
        return False

    def pop(self):
        if self.plies:
            self.plies -= 1

    def outcome(self):
        return None if has_moves(self.current()) else outcome(self.current())

    def is_quiet(self):
        return is_quiet(self.current())

    def reversible_plies(self):
        return reversible_plies(self.current())

    def occurrences(self):
        cdef uint64_t key = position_key(self.current())
        cdef Py_ssize_t back
        cdef int count = 1
        for back in range(2, min(reversible_plies(self.current()), self.plies) + 1, 2):
            count += position_key(&self.positions[self.plies - back]) == key
        return count

    def perft(self, int depth, poll):
        cdef Position root = self.positions[self.plies]
        return perft(&root, depth, poll)
