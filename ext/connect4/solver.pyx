"""The exact Connect-4 solver. A score is 0 for a draw, and else the number of stones that the
winner still holds before playing the last one, with the sign of the mover's fate."""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from crownhead.ext.connect4.bounds cimport NO_MOVE, Bucket, find_address
from crownhead.ext.connect4.cells cimport count_cells, first_cell, has_any
from crownhead.ext.connect4.follow_up cimport Grid, new_grid, win_score
from crownhead.ext.connect4.lines cimport rows_of_player
from crownhead.ext.connect4.proof cimport UNDECIDED, Node, Proof, prove
from crownhead.ext.connect4.rules cimport (
    Move, Position, blocking_moves, has_moves, outcome, pack, play, safe_moves, winning_moves,
    write_move,
)
from crownhead.ext.search.budget cimport new_budget, raise_if_interrupted
from crownhead.ext.system cimport allocate_pages, free_pages

cdef enum:
    # The search for a quick win gets about one part in so many of the likely work.
    QUICK_WIN_PARTS = 100

# Where the root's score lies, and the move that reaches `lower`.
cdef struct Interval:
    int lower
    int upper
    Move move


cdef double likely_nodes(int empty_cells) noexcept nogil:
    # A rough fit to the upper quartile of random positions, on boards from 4x10 to 12x4.
    return 1.5 ** empty_cells


cdef Move obvious_move(const Position* pos) noexcept nogil:
    # The win in one, or a move for someone who loses whatever they do; else NO_MOVE.
    if has_any(winning_moves(pos)):
        return first_cell(winning_moves(pos))
    if has_any(safe_moves(pos)):
        return NO_MOVE
    return first_cell(blocking_moves(pos) if has_any(blocking_moves(pos)) else pos.playable)


cdef Interval first_interval(const Grid* grid, const Position* pos) noexcept nogil:
    cdef Move move = obvious_move(pos)
    cdef int win_now = win_score(grid, pos.stones + 1)
    cdef int loss_next = -win_score(grid, pos.stones + 2)
    if has_any(winning_moves(pos)):
        return Interval(win_now, win_now, move)
    if move != NO_MOVE:
        return Interval(loss_next, loss_next, move)
    return Interval(
        -win_score(grid, pos.stones + 4), win_score(grid, pos.stones + 3),
        first_cell(safe_moves(pos)),
    )


cdef str column_of(const Position* pos, Move move):
    cdef char text[2]
    return text[:write_move(pos, move, text)].decode("ascii")


cdef class Solver:
    """Keeps the `Solver` contract of engine/games/base.py, for boards of one size."""

    cdef Proof proof
    cdef size_t table_bytes

    def __cinit__(self, int width, int height, size_t hash_mib):
        cdef int side
        self.proof.grid = new_grid(width, height)
        for side in range(2):
            self.proof.rows[side] = rows_of_player(side, width, height)
        self.table_bytes = hash_mib << 20
        self.proof.table.count = self.table_bytes // sizeof(Bucket)
        self.proof.table.buckets = <Bucket*>allocate_pages(self.table_bytes)
        if self.proof.table.buckets == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free_pages(self.proof.table.buckets, self.table_bytes)

    def clear(self):
        self.proof.table.generation += 1

    def solve(self, tuple fields, bytearray flags not None, double seconds, uint64_t nodes, report):
        cdef Node root
        cdef Interval known
        memset(self.proof.history, 0, sizeof(self.proof.history))
        self.proof.budget = new_budget(flags, seconds, nodes)
        pack(fields, &root.pos)
        if not has_moves(&root.pos):
            return outcome(&root.pos) * win_score(&self.proof.grid, root.pos.stones), (), 0
        known = self.find_score(&root, report)
        if self.proof.budget.is_spent:
            return None
        root.answer = known.move
        return known.lower, self.find_line(root, known.lower), self.proof.budget.nodes

    def is_in_reach(self, tuple fields, double nodes):
        cdef Position pos
        pack(fields, &pos)
        return likely_nodes(count_cells(pos.empty)) <= nodes

    cdef int test(self, Node* node, int beta) except? -UNDECIDED:
        cdef int bound
        with nogil:
            node.address = find_address(&self.proof.table, &self.proof.grid, &node.pos)
            bound = prove(&self.proof, node, beta)
        raise_if_interrupted()
        return bound

    cdef int narrow(self, Node* root, Interval* known, int beta) except? -UNDECIDED:
        cdef int bound = self.test(root, beta)
        if bound < beta:
            known.upper = bound
        else:
            known.lower, known.move = bound, root.answer
        return bound

    cdef bint is_open(self, Interval known) noexcept:
        return known.lower < known.upper and not self.proof.budget.is_spent

    cdef Interval find_score(self, Node* root, report) except *:
        cdef Interval known = first_interval(&self.proof.grid, &root.pos)
        cdef double allowance = likely_nodes(count_cells(root.pos.empty)) / QUICK_WIN_PARTS
        cdef int bound = 0
        cdef int beta
        # A question about a quick win keeps the search shallow, so those come first, for either
        # side. On a large board nothing else is in reach.
        while self.is_open(known) and self.proof.budget.nodes < allowance:
            beta = known.upper if known.upper > -known.lower else known.lower + 1
            self.narrow(root, &known, beta)
        # Then from a draw towards the score, as MTD(f) goes: a quarter fewer nodes than bisection.
        while self.is_open(known):
            bound = self.narrow(root, &known, min(max(bound, known.lower + 1), known.upper))
            if bound == known.lower and self.is_open(known):
                report((bound, (column_of(&root.pos, known.move),), self.proof.budget.nodes))
        return known

    cdef tuple find_line(self, Node node, int score):
        # To the end of the game, unless the budget ends first. Most of it is in the table.
        cdef Position child
        line = []
        while not self.proof.budget.is_spent:
            line.append(column_of(&node.pos, node.answer))
            play(&node.pos, node.answer, &child)
            if not has_moves(&child):
                break
            node.pos, node.answer, score = child, obvious_move(&child), -score
            if node.answer == NO_MOVE:
                self.test(&node, score)
        return tuple(line)
