"""Exact Othello endgames.

`prove` answers whether the mover's final margin is above an odd `bar`, with a bound on the same
side of it. `Solver.solve` moves the bar from a first guess until the two bounds meet.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from crownhead.ext.bits cimport bit, count_bits
from crownhead.ext.othello.bounds cimport Bounds, Bucket, Table, bucket_of, claim, find
from crownhead.ext.othello.classic cimport DISC, classic_score
from crownhead.ext.othello.discs cimport PASS, SQUARES, Discs, final_margin, legal_squares
from crownhead.ext.othello.last_squares cimport NO_MOVE, last_few, odd_quadrants, stability_ceiling
from crownhead.ext.othello.ordering cimport Child, child_at, expand, rank_statically, take_best
from crownhead.ext.othello.rules cimport MAX_MOVES, Position, has_moves, pack, play, write_move
from crownhead.ext.search.budget cimport Budget, check_limits, new_budget, raise_if_interrupted
from crownhead.ext.search.contract cimport INFINITE_SCORE, MAX_MOVE_TEXT
from crownhead.ext.system cimport allocate_pages, free_pages, prefetch

cdef enum:
    # Each technique pays for itself from this many empty squares up.
    TABLE_EMPTIES = 7
    CHILD_LOOKUP_EMPTIES = 11
    LOOKAHEAD_EMPTIES = 13

    MAX_LOOKAHEAD = 10
    # A move that looks this much worse than the best needs no exact score to be ranked.
    LOOKAHEAD_WINDOW = 6 * DISC
    REFUTED_RANK = -1000000

    NODES_BETWEEN_CHECKS = 2048

cdef struct Proof:
    Table table
    Budget budget           # once it is spent, scores mean nothing and none is stored
    uint64_t next_check
    # By the number of empty squares. Sixty of these are too much for a small thread's stack.
    Child children[SQUARES + 1][MAX_MOVES]


cdef inline bint enter_node(Proof* proof) noexcept nogil:
    """Count a node, and say whether the work may go on. `last_few` counts its own, unchecked."""
    proof.budget.nodes += 1
    if proof.budget.nodes >= proof.next_check:
        proof.next_check = proof.budget.nodes + NODES_BETWEEN_CHECKS
        check_limits(&proof.budget)
    return not proof.budget.is_spent


cdef int estimate(
    Proof* proof, Discs own, Discs other, int alpha, int beta, int depth
) noexcept nogil:
    """A short look ahead with the classic evaluation. It guides the proof and is no part of it."""
    if not enter_node(proof):
        return 0
    cdef Discs legal = legal_squares(own, other)
    if depth == 0:
        return classic_score(own, other, legal)
    if not legal:
        if not legal_squares(other, own):
            return DISC * final_margin(own, other)
        return -estimate(proof, other, own, -beta, -alpha, depth)

    cdef Child children[MAX_MOVES]
    cdef Child* child
    cdef int index, score
    cdef int count = expand(own, other, legal, children)
    cdef int best = -INFINITE_SCORE
    if depth > 1:
        rank_statically(children, count, 0)
    for index in range(count):
        child = take_best(children, index, count)
        score = -estimate(proof, child.own, child.other, -beta, -max(alpha, best), depth - 1)
        best = max(best, score)
        if best >= beta:
            break
    return best


cdef void rank_by_lookahead(Proof* proof, Child* children, int count, int empties) noexcept nogil:
    cdef int depth = min((empties - LOOKAHEAD_EMPTIES) * 3 // 8, MAX_LOOKAHEAD)
    cdef int best = -INFINITE_SCORE
    cdef int index, score
    cdef Child* child
    for index in range(count):
        child = take_best(children, index, count)
        if child.rank == REFUTED_RANK:
            break
        score = -estimate(
            proof, child.own, child.other, -INFINITE_SCORE, LOOKAHEAD_WINDOW - best, depth
        )
        best = max(best, score)
        child.rank += score * 5 // 8


cdef inline int look_up_children(
    Proof* proof, Child* children, int count, int bar, int* move
) noexcept nogil:
    """The margin of a move that the table already puts above the bar, else NO_MOVE."""
    cdef const Bounds* known
    cdef int index
    for index in range(count):
        known = find(&proof.table, children[index].own, children[index].other)
        if known == NULL:
            continue
        if -known.upper > bar:
            move[0] = children[index].square
            return -known.upper
        if -known.lower < bar:
            children[index].rank = REFUTED_RANK
    return NO_MOVE


cdef inline int try_moves(
    Proof* proof, Discs own, Discs other, Discs squares, int bar, int empties, int* move
) noexcept nogil:
    """The best bound among `squares`. If it is above the bar, `move` is set to its square."""
    cdef Child* children = proof.children[empties]
    cdef Child* child
    cdef int index
    cdef int count = expand(own, other, squares, children)
    cdef int best = NO_MOVE
    if empties > TABLE_EMPTIES:
        for index in range(count):
            prefetch(bucket_of(&proof.table, children[index].own, children[index].other))
    rank_statically(children, count, odd_quadrants(~(own | other)))
    if empties >= CHILD_LOOKUP_EMPTIES:
        best = look_up_children(proof, children, count, bar, move)
        if best > bar:
            return best
    if empties >= LOOKAHEAD_EMPTIES and count > 1:
        rank_by_lookahead(proof, children, count, empties)
    for index in range(count):
        child = take_best(children, index, count)
        best = max(best, -prove(proof, child.own, child.other, -bar, empties - 1))
        if best > bar:
            move[0] = child.square
            break
    return best


cdef int prove(Proof* proof, Discs own, Discs other, int bar, int empties) noexcept nogil:
    if empties < TABLE_EMPTIES:
        return last_few(
            own, other, bar, empties, odd_quadrants(~(own | other)), &proof.budget.nodes
        )
    if not enter_node(proof):
        return 0
    cdef int ceiling = stability_ceiling(own, other, bar, empties)
    if ceiling < bar:
        return ceiling
    cdef Discs legal = legal_squares(own, other)
    if not legal:
        if not legal_squares(other, own):
            return final_margin(own, other)
        return -prove(proof, other, own, -bar, empties)

    cdef Bounds* known = find(&proof.table, own, other)
    cdef Child child
    cdef int best = NO_MOVE
    cdef int move = PASS
    if known != NULL:
        if known.lower > bar:
            return known.lower
        if known.upper < bar:
            return known.upper
        move = known.move
    if move != PASS:
        child = child_at(own, other, move)
        best = -prove(proof, child.own, child.other, -bar, empties - 1)
        legal ^= bit(move)
    if best < bar:
        best = max(best, try_moves(proof, own, other, legal, bar, empties, &move))
    if proof.budget.is_spent:
        return 0

    known = claim(&proof.table, own, other, empties)
    if best > bar:
        known.lower = best
        known.move = move
    else:
        known.upper = best
    return best


cdef int move_reaching(Proof* proof, const Position* pos, int margin) noexcept nogil:
    """A move that keeps a margin which is known to be within reach; PASS if there is no move."""
    cdef const Bounds* known = find(&proof.table, pos.own, pos.other) if pos.legal else NULL
    cdef int empties = count_bits(~(pos.own | pos.other))
    cdef int move = PASS
    if known != NULL and known.lower >= margin and known.move != PASS:
        return known.move
    try_moves(proof, pos.own, pos.other, pos.legal, margin - 1, empties, &move)
    return move


cdef class Solver:
    """Keeps the `Solver` contract of engine/games/base.py. A score is the final margin."""

    cdef Proof proof
    cdef size_t size
    cdef bint is_used

    def __cinit__(self, size_t hash_mib):
        self.size = hash_mib << 20
        self.proof.table.count = self.size // sizeof(Bucket)
        self.proof.table.buckets = <Bucket*>allocate_pages(self.size)
        if self.proof.table.buckets == NULL:
            raise MemoryError()

    def __dealloc__(self):
        free_pages(self.proof.table.buckets, self.size)

    def clear(self):
        if self.is_used:
            with nogil:
                memset(self.proof.table.buckets, 0, self.size)
        self.is_used = False
        self.proof.table.age = 0

    def is_in_reach(self, tuple fields, double nodes):
        # Three in four endgames of self-play with 20 empty squares solve within 4 million nodes.
        return 4e6 * 2.2 ** (count_bits(~(<Discs>fields[0] | <Discs>fields[1])) - 20) <= nodes

    def solve(self, tuple fields, bytearray flags not None, double seconds, uint64_t nodes, report):
        cdef Proof* proof = &self.proof
        cdef Position root
        cdef int lower = -SQUARES
        cdef int upper = SQUARES
        cdef int bound
        pack(fields, &root)
        self.is_used = True
        proof.table.age += 1
        proof.budget = new_budget(flags, seconds, nodes)
        proof.next_check = 0
        if not has_moves(&root):
            return final_margin(root.own, root.other), (), 0
        cdef int empties = count_bits(~(root.own | root.other))
        cdef int bar = self.first_bar(&root, empties)
        while lower < upper:
            with nogil:
                bound = prove(proof, root.own, root.other, bar, empties)
            if self.has_stopped():
                return None
            if bound > bar:
                lower, bar = bound, bound + 1
                if line := self.line(root, lower, 1):
                    report((lower, line, proof.budget.nodes))
            else:
                upper, bar = bound, bound - 1
        line = self.line(root, lower, 2 * SQUARES)
        return (lower, line, proof.budget.nodes) if line else None

    cdef bint has_stopped(self) except -1:
        raise_if_interrupted()
        return self.proof.budget.is_spent

    cdef int first_bar(self, const Position* root, int empties) noexcept:
        # An even depth, so that neither player has had a move more.
        cdef int depth = max(2, min(empties // 4 * 2 - 4, MAX_LOOKAHEAD))
        cdef int guess
        with nogil:
            guess = estimate(
                &self.proof, root.own, root.other, -INFINITE_SCORE, INFINITE_SCORE, depth
            )
        guess = guess // (2 * DISC) * 2
        return guess - 1 if guess > 0 else guess + 1

    cdef tuple line(self, Position pos, int margin, int plies):
        """Play that holds `margin`, to the end of the game or until stopped."""
        cdef char text[MAX_MOVE_TEXT]
        cdef int move
        line = []
        while len(line) < plies and has_moves(&pos):
            with nogil:
                move = move_reaching(&self.proof, &pos, margin)
            if self.has_stopped():
                break
            line.append(text[:write_move(&pos, move, text)].decode("ascii"))
            play(&pos, move, &pos)
            margin = -margin
        return tuple(line)
