# Writes down a strategy that the search has proved, choosing the moves that add the least to it.
# What the table has lost is proved again.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.lookup cimport Lookup, result_of
from crownhead.ext.checkers.proofs.dfpn cimport Node, Worker, name_node, recall
from crownhead.ext.checkers.proofs.fortress cimport Fortress, settle
from crownhead.ext.checkers.proofs.leaves cimport THREATS, Numbers, examine
from crownhead.ext.checkers.proofs.lines cimport (
    Line, Lines, add_line, compare_lines, find_line, line_at, set_up_line,
)
from crownhead.ext.checkers.proofs.table cimport Entry, new_entry, salt_of
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play
from crownhead.ext.checkers.squares cimport to_squares
from crownhead.ext.search.budget cimport spend_node
from crownhead.ext.search.contract cimport UNKNOWN

cdef enum:
    MAX_NESTING = 300

cdef struct Collector:
    Worker* worker
    Fortress* fortress
    Lookup lookup
    const Line* known           # sorted: the strategy so far
    size_t known_count
    # The new ones, which are also the queue. While one is being followed, its mark is its salt.
    Lines lines
    bint has_failed


cdef inline const Line* find_known(const Collector* self, const Line* line) noexcept nogil:
    cdef size_t low = 0, high = self.known_count, middle
    cdef int order
    while low < high:
        middle = (low + high) // 2
        order = compare_lines(&self.known[middle], line)
        if order == 0:
            return &self.known[middle]
        low, high = (middle + 1, high) if order < 0 else (low, middle)
    return NULL


cdef inline bint is_end(Collector* self, const Position* pos) noexcept nogil:
    if count_bits(pos.own | pos.other) > self.worker.eval.tablebase.max_pieces:
        return not has_moves(pos)
    return not has_moves(pos) or result_of(&self.lookup, pos) != UNKNOWN


cdef inline bint could_cycle(const Collector* self, const Position* pos) noexcept nogil:
    # Whether the last two plies were kings' steps, in a win.
    return pos.side == self.worker.attacker and pos.reversible_plies >= 2


cdef inline bint is_covered(
    const Collector* self, const Line* line, const Position* pos
) noexcept nogil:
    return line != NULL and (line.move != 0 or not could_cycle(self, pos))


cdef inline float proved_size(Worker* worker, Node* node, bint for_mover) noexcept nogil:
    # Infinite unless the node is known to be settled in that side's favour.
    name_node(worker, node)
    if not recall(worker, node):
        if count_bits(node.pos.own | node.pos.other) > worker.eval.tablebase.max_pieces:
            if has_moves(&node.pos) and not node.pos.jumpers:
                return INFINITY
        node.numbers = examine(&worker.eval, &node.pos, worker.attacker, THREATS)
    cdef float left = node.numbers.phi if for_mover else node.numbers.delta
    return node.numbers.size if left == 0 else INFINITY


cdef inline float cost_of_reply(Collector* self, Node* node) noexcept nogil:
    cdef Line line = line_at(&node.pos)
    cdef uint32_t number = find_line(&self.lines, &node.pos)
    cdef const Line* found = &self.lines.at[number]
    if not number:
        found = find_known(self, &line)
    if is_covered(self, found, &node.pos):
        return 0
    return INFINITY if self.lines.marks[number] else proved_size(self.worker, node, True)


cdef inline float cost_of_move(Collector* self, Node* child, float bound) noexcept nogil:
    # What it would add to the strategy, if that is below `bound`.
    cdef Move moves[MAX_MOVES]
    cdef Node reply
    cdef float size = proved_size(self.worker, child, False), total = 0
    cdef int i
    if child.numbers.phi == 0 or size < INFINITY and is_end(self, &child.pos):
        return 0 if size < INFINITY else INFINITY
    for i in range(generate(&child.pos, moves)):
        play(&child.pos, moves[i], &reply.pos)
        total += cost_of_reply(self, &reply)
        if total >= min(bound, size):
            break
    return min(total, size)


cdef inline Move choose(Collector* self, const Position* pos) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Move best = 0
    cdef Node child
    cdef float least = INFINITY, cost
    cdef int i
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child.pos)
        child.numbers = Numbers(1, 1, 0)
        cost = cost_of_move(self, &child, least)
        if cost < least:
            best, least = moves[i], cost
            if cost == 0:
                break
    if not best:
        settle(self.fortress, self.worker, pos, &best)
    return best


cdef inline void follow(Collector* self, uint32_t number, int side, int nesting) noexcept nogil:
    # Gives a line its move, and adds the lines that come next. In a win it gets its move only
    # after those that kings' steps lead to have theirs, so there can be no cycle.
    cdef Move replies[MAX_MOVES]
    cdef Position pos, child, after
    cdef Line line
    cdef uint32_t following
    cdef int i
    set_up_line(&pos, &self.lines.at[number], side)
    cdef Entry entry = new_entry(&pos, self.worker.attacker)
    cdef uint8_t* salt = salt_of(&self.worker.shared.table, &entry)
    if self.lines.marks[number] == salt[0] | 1:
        # An entry was lost, and proved again by way of one that rested on it. Start afresh.
        salt[0] += 2
    self.lines.marks[number] = salt[0] | 1
    cdef Move move = choose(self, &pos) if spend_node(&self.worker.budget) else 0
    self.has_failed |= not move or nesting == MAX_NESTING
    if self.has_failed:
        return
    play(&pos, move, &child)
    for i in range(0 if is_end(self, &child) else generate(&child, replies)):
        play(&child, replies[i], &after)
        line = line_at(&after)
        if is_covered(self, find_known(self, &line), &after) or is_end(self, &after):
            continue
        following = add_line(&self.lines, line)
        self.has_failed |= not following
        if following and could_cycle(self, &after) and not self.lines.at[following].move:
            follow(self, following, side, nesting + 1)
        if self.has_failed or self.lines.at[number].move:
            return
    self.lines.at[number].move = to_squares(pos.own ^ pos.other ^ child.own ^ child.other)
    self.lines.marks[number] = 0
