# The solver's search. `prove` answers whether the mover scores at least `beta`, with a bound on
# the same side of it. Only moves that do not lose at once are played, so below the root the mover
# never has a win in one.

from libc.stdint cimport int16_t, uint64_t

from crownhead.ext.bits cimport highest_bit
from crownhead.ext.connect4.bounds cimport (
    NO_MOVE, Address, Bounds, Table, claim_bounds, find_address, find_bounds, mirror_cell,
)
from crownhead.ext.connect4.cells cimport (
    CAPACITY, Cells, either, first_cell, has_any, without_first,
)
from crownhead.ext.connect4.follow_up cimport Grid, follow_up_ceiling, win_score
from crownhead.ext.connect4.lines cimport has_line, has_several
from crownhead.ext.connect4.ranking cimport (
    HISTORY_UNIT, Weights, nudge_history, rank_move, weights_for,
)
from crownhead.ext.connect4.rules cimport (
    MAX_MOVES, Move, Position, blocking_moves, play, safe_moves, side_to_move,
)
from crownhead.ext.search.budget cimport Budget, spend_node

cdef enum:
    UNDECIDED = 1000

cdef struct Node:
    Position pos
    Address address
    int rank
    Move move       # that led here
    Move answer     # that reaches `beta`, once `prove` has found one

# The children of a node that are still open, and the best bound from those that are not.
cdef struct Choice:
    int best
    Move best_move
    int count
    Node* open[MAX_MOVES]
    Node* nodes

cdef struct Proof:
    Grid grid
    Table table
    Budget budget
    Cells rows[2]                   # for each player, see `rows_of_player`
    int16_t history[2][CAPACITY]    # how well each cell has done, within HISTORY_UNIT
    # By the stones played. They are too large for a small thread's stack.
    Node children[CAPACITY][MAX_MOVES]


cdef inline int settle(const Grid* grid, const Position* pos, int beta) noexcept nogil:
    # What `prove` would answer, if that can be seen without a search.
    cdef int bound
    if not has_any(safe_moves(pos)):
        return -win_score(grid, pos.stones + 2)
    bound = -win_score(grid, pos.stones + 4)
    if bound >= beta:
        return bound
    bound = win_score(grid, pos.stones + 3)
    if bound < beta:
        return bound
    if not has_any(blocking_moves(pos)):
        bound = follow_up_ceiling(grid, pos, beta)
        if bound < beta:
            return bound
    # The side that has to win needs an open line.
    if not has_line(either(pos.empty, pos.own if beta > 0 else pos.other), grid.stride):
        return 0
    return UNDECIDED


cdef inline void record(Choice* choice, Move move, int score) noexcept nogil:
    if score > choice.best:
        choice.best = score
        choice.best_move = move


cdef inline void expand(
    const Proof* proof, const Position* pos, Cells moves, int beta, Choice* choice
) noexcept nogil:
    cdef Node* child
    cdef int score
    choice.best = -UNDECIDED
    choice.count = 0
    while has_any(moves) and choice.best < beta:
        child = &choice.nodes[choice.count]
        child.move = first_cell(moves)
        moves = without_first(moves)
        play(pos, child.move, &child.pos)
        score = settle(&proof.grid, &child.pos, 1 - beta)
        if score == UNDECIDED:
            choice.count += 1
        else:
            record(choice, child.move, -score)


cdef inline void consult_table(const Proof* proof, int beta, Choice* choice) noexcept nogil:
    # All the addresses come first, so that the buckets are fetched side by side.
    cdef int count = choice.count
    cdef const Bounds* known
    cdef Node* child
    cdef int index
    for index in range(count):
        child = &choice.nodes[index]
        child.address = find_address(&proof.table, &proof.grid, &child.pos)
    choice.count = 0
    for index in range(count):
        child = &choice.nodes[index]
        known = find_bounds(&proof.table, child.address)
        if known != NULL and -known.upper >= beta:
            record(choice, child.move, -known.upper)
        elif known != NULL and -known.lower < beta:
            record(choice, child.move, -known.lower)
        else:
            choice.open[choice.count] = child
            choice.count += 1


cdef inline void sort_children(
    const Proof* proof, const Position* pos, int beta, Move stored_move, Choice* choice
) noexcept nogil:
    cdef Weights weights = weights_for(beta)
    cdef int side = side_to_move(pos)
    cdef Node* child
    cdef int index, place
    for index in range(choice.count):
        child = choice.open[index]
        child.rank = (
            rank_move(&weights, pos, &child.pos, child.move, proof.rows[side])
            + weights.history * proof.history[side][child.move] // HISTORY_UNIT
            + weights.stored_move * (child.move == stored_move)
        )
        place = index
        while place and choice.open[place - 1].rank < child.rank:
            choice.open[place] = choice.open[place - 1]
            place -= 1
        choice.open[place] = child


cdef inline void search_children(Proof* proof, int side, int beta, Choice* choice) noexcept nogil:
    cdef int16_t* history = proof.history[side]
    cdef int index, tried
    for index in range(choice.count):
        record(choice, choice.open[index].move, -prove(proof, choice.open[index], 1 - beta))
        if proof.budget.is_spent:
            return
        if choice.best >= beta:
            nudge_history(&history[choice.best_move], HISTORY_UNIT, index)
            for tried in range(index):
                nudge_history(&history[choice.open[tried].move], -HISTORY_UNIT, 1)
            return


cdef inline Move oriented(const Grid* grid, const Node* node, Move move) noexcept nogil:
    # From the node to the table, or back.
    return mirror_cell(grid, move) if node.address.is_mirrored and move != NO_MOVE else move


cdef inline int prove(Proof* proof, Node* node, int beta) noexcept nogil:
    # The node must have its address and a safe move. The result means nothing once the budget
    # is spent.
    cdef const Position* pos = &node.pos
    cdef Cells moves = safe_moves(pos)
    cdef Bounds* known = find_bounds(&proof.table, node.address)
    cdef uint64_t nodes_before = proof.budget.nodes
    cdef Choice choice
    choice.nodes, choice.best_move = proof.children[pos.stones], NO_MOVE
    if not spend_node(&proof.budget):
        return 0
    node.answer = NO_MOVE
    if known != NULL:
        node.answer = oriented(&proof.grid, node, known.move)
        if known.lower >= beta:
            return known.lower
        if known.upper < beta:
            return known.upper

    expand(proof, pos, moves, beta, &choice)
    if choice.best < beta:
        consult_table(proof, beta, &choice)
    if choice.best < beta:
        if choice.count > 1:
            sort_children(proof, pos, beta, node.answer, &choice)
        search_children(proof, side_to_move(pos), beta, &choice)
    node.answer = choice.best_move

    if has_several(moves) and not proof.budget.is_spent:
        known = claim_bounds(&proof.table, node.address)
        known.work = max(known.work, 1 + highest_bit(proof.budget.nodes - nodes_before))
        if choice.best >= beta:
            known.lower = choice.best
            known.move = oriented(&proof.grid, node, node.answer)
        else:
            known.upper = choice.best
    return choice.best
