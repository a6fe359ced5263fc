# Finds the draws that only endless play can hold. Proof numbers are no guide to those, since they
# grow each time that they go round a cycle.
#
# The defender gives each position one move, and every reply to it is followed, breadth first. A
# position that proves lost makes those before it choose again in the next round. A round that ends
# with no loss has gone through a set of positions that the attacker can neither win in nor leave:
# a greatest fixed point. Only then are they stored as held.

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from crownhead.ext.bits cimport count_bits, mix
from crownhead.ext.checkers.endgames.lookup cimport Lookup, result_of
from crownhead.ext.checkers.evaluation cimport evaluate
from crownhead.ext.checkers.proofs.dfpn cimport Node, Worker, look_at, search
from crownhead.ext.checkers.proofs.leaves cimport Numbers, is_settled
from crownhead.ext.checkers.proofs.lines cimport Lines, add_line, find_line, line_at, set_up_line
from crownhead.ext.checkers.proofs.table cimport (
    CODES_PER_BIT, Entry, decode, encode, key_of, new_entry, store,
)
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play
from crownhead.ext.search.budget cimport spend_node
from crownhead.ext.search.contract cimport MAX_EVALUATION, UNKNOWN, WON
from crownhead.ext.system cimport load_word

cdef enum:
    # A line's move is 0 until it is chosen, then its place among the legal ones from 1; or else:
    HELD = MAX_MOVES + 1
    GIVEN_UP = MAX_MOVES + 2    # it seems lost, which is never taken as a fact

    HOMES = 1 << 16
    GLANCE_NODES = 4
    # The more positions have been given up, the harder the attacker tries against each new move.
    TRIAL_NODES_PER_LOSS = 4
    MAX_LOSSES = 250
    # A position is besieged once df-pn has spent so much on it.
    MIN_SIEGE_WORK = 8000
    MIN_SPELL = 1 << 13
    MAX_SPELL = 1 << 18
    MAX_DESCENT = 100
    FACT_WORK = 1000

cdef struct Fortress:
    Lines lines                 # marked with the last round that reached them
    uint32_t* queue             # of this round
    size_t head
    size_t tail
    uint32_t round
    uint64_t losses             # in this round
    uint64_t all_losses
    uint64_t choosing_nodes     # in this round
    uint8_t homes[HOMES]        # how often the defender has chosen to stand so
    uint64_t searched           # by df-pn, in all
    uint64_t due                # the nodes that it is owed
    Lookup guide                # larger databases, to choose moves by; its library may be NULL


cdef inline uint8_t* home_of(Fortress* self, const Position* child) noexcept nogil:
    return &self.homes[mix(child.other, child.other & child.kings) % HOMES]


cdef inline int quiet_score(Worker* worker, const Position* pos) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef int best = -MAX_EVALUATION, i
    if pos.own and not pos.jumpers:
        return evaluate(&worker.eval, pos)
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        best = max(best, -quiet_score(worker, &child))
    return best


cdef inline int advice_on(Fortress* self, const Position* pos) noexcept nogil:
    if not self.guide.library:
        return UNKNOWN
    if count_bits(pos.own | pos.other) > self.guide.library.base.max_pieces:
        return UNKNOWN
    return result_of(&self.guide, pos)


cdef inline double cost_of(Fortress* self, Worker* worker, Node* child) noexcept nogil:
    # In new positions, roughly. The set stays small if the defender keeps coming home.
    cdef Move moves[MAX_MOVES]
    cdef Node reply
    cdef int worst = 0, home = home_of(self, &child.pos)[0], i
    cdef double new = 0
    cdef uint32_t number
    look_at(worker, child)
    if is_settled(child.numbers) or advice_on(self, &child.pos) == WON:
        return -INFINITY if child.numbers.delta == 0 else INFINITY
    for i in range(generate(&child.pos, moves)):
        play(&child.pos, moves[i], &reply.pos)
        number = find_line(&self.lines, &reply.pos)
        look_at(worker, &reply)
        if reply.numbers.delta == 0 or self.lines.at[number].move == GIVEN_UP:
            return INFINITY
        if reply.numbers.phi != 0:
            new += 1 if not number else 0.5 if self.lines.marks[number] != self.round else 0
            worst = min(worst, quiet_score(worker, &reply.pos))
    if new == 0:
        return -INFINITY
    cdef double resistance = encode(child.numbers.phi) / <double>CODES_PER_BIT
    cdef bint is_progress = child.pos.reversible_plies == 0
    return new - 0.3 * (worst + resistance) - 8 * home / (home + 4.0) + 2 * is_progress


cdef inline uint32_t choose_move(
    Fortress* self, Worker* worker, const Position* pos, const Move* moves, int count
) noexcept nogil:
    cdef uint64_t losses = min(self.all_losses, <uint64_t>MAX_LOSSES)
    cdef double costs[MAX_MOVES]
    cdef Node child
    cdef int best, i
    if search(worker, pos, GLANCE_NODES, NULL).phi == 0:
        return HELD
    for i in range(count):
        play(pos, moves[i], &child.pos)
        costs[i] = cost_of(self, worker, &child)
    while count:
        best = 0
        for i in range(count):
            best = i if costs[i] < costs[best] else best
        if costs[best] == INFINITY:
            break
        play(pos, moves[best], &child.pos)
        if costs[best] == -INFINITY or advice_on(self, &child.pos) != UNKNOWN:
            return best + 1
        if search(worker, &child.pos, 2 + TRIAL_NODES_PER_LOSS * losses, NULL).phi != 0:
            return best + 1
        costs[best] = INFINITY
    # So that the table learns of the loss, if it is one.
    search(worker, pos, 5 * GLANCE_NODES, NULL)
    return GIVEN_UP


cdef inline void enqueue(Fortress* self, uint32_t number) noexcept nogil:
    if self.lines.marks[number] != self.round:
        self.lines.marks[number], self.queue[self.tail] = self.round, number
        self.tail += 1


cdef inline bint meet_replies(
    Fortress* self, Worker* worker, const Position* pos, Move move
) noexcept nogil:
    # Whether every reply to the move is held, or is now in this round.
    cdef Move moves[MAX_MOVES]
    cdef uint32_t numbers[MAX_MOVES]
    cdef Node child, reply
    cdef int count, i
    play(pos, move, &child.pos)
    look_at(worker, &child)
    if is_settled(child.numbers):
        return child.numbers.delta == 0
    count = generate(&child.pos, moves)
    for i in range(count):
        play(&child.pos, moves[i], &reply.pos)
        numbers[i] = find_line(&self.lines, &reply.pos)
        if not numbers[i]:
            look_at(worker, &reply)
            if reply.numbers.phi == 0:
                continue
            numbers[i] = add_line(&self.lines, line_at(&reply.pos)) if reply.numbers.delta else 0
        if not numbers[i] or self.lines.at[numbers[i]].move == GIVEN_UP:
            return False
    for i in range(count):
        if numbers[i]:
            enqueue(self, numbers[i])
    home_of(self, &child.pos)[0] = min(home_of(self, &child.pos)[0] + 1, 255)
    return True


cdef inline bint defend(Fortress* self, Worker* worker, uint32_t number) noexcept nogil:
    # Whether the position is held, or has a move that leads only to such and into this round.
    cdef Move moves[MAX_MOVES]
    cdef uint32_t* choice = &self.lines.at[number].move
    cdef uint64_t before = worker.budget.nodes
    cdef Position pos
    set_up_line(&pos, &self.lines.at[number], worker.attacker ^ 1)
    cdef int count = generate(&pos, moves)
    if 0 < choice[0] < HELD and meet_replies(self, worker, &pos, moves[choice[0] - 1]):
        return True
    if choice[0] < HELD:
        choice[0] = choose_move(self, worker, &pos, moves, count)
        self.choosing_nodes += worker.budget.nodes - before + count
    if choice[0] < HELD:
        return meet_replies(self, worker, &pos, moves[choice[0] - 1])
    return choice[0] == HELD


cdef inline void start_round(Fortress* self, const Position* pos) noexcept nogil:
    if 8 * self.lines.count > 7 * self.lines.capacity:
        memset(self.lines.slots, 0, 2 * self.lines.capacity * sizeof(uint32_t))
        self.lines.count = 0
    self.all_losses = self.all_losses + self.losses if find_line(&self.lines, pos) else 0
    self.head = self.tail = self.losses = self.choosing_nodes = 0
    self.round += 1
    enqueue(self, add_line(&self.lines, line_at(pos)))


cdef inline void store_round(Fortress* self, Worker* worker) noexcept nogil:
    cdef Position pos
    cdef Entry entry
    cdef size_t i
    for i in range(self.tail):
        set_up_line(&pos, &self.lines.at[self.queue[i]], worker.attacker ^ 1)
        entry = new_entry(&pos, worker.attacker)
        entry.work, entry.delta = encode(FACT_WORK), encode(self.tail)
        store(&worker.shared.table, key_of(&worker.shared.table, &entry), &entry)
    self.all_losses = self.tail = 0


cdef inline void besiege(Fortress* self, Worker* worker, const Position* pos) noexcept nogil:
    # For the nodes that are due. A round that is cut short goes on at the next call.
    cdef uint64_t end = worker.budget.nodes + self.due
    if not self.tail or self.queue[0] != find_line(&self.lines, pos):
        start_round(self, pos)
    while worker.budget.nodes < end and self.lines.at[self.queue[0]].move != GIVEN_UP:
        if load_word(&worker.shared.is_over) or not spend_node(&worker.budget):
            break
        self.losses += not defend(self, worker, self.queue[self.head])
        self.head += 1
        if self.losses and (self.head == self.tail or self.choosing_nodes > 2 * self.head):
            start_round(self, pos)
        elif self.head == self.tail:
            store_round(self, worker)
            break
    self.due = end - min(worker.budget.nodes, end) if worker.budget.is_spent else 0


cdef inline bint find_siege(Worker* worker, Node* node) noexcept nogil:
    # Moves down the line that has taken the most work, to where both sides have a king.
    cdef Move moves[MAX_MOVES]
    cdef Position pos
    cdef Node child
    cdef float best, merit
    cdef int i
    look_at(worker, node)
    for _ in range(MAX_DESCENT):
        pos, best = node.pos, -INFINITY
        if is_settled(node.numbers) or decode(node.entry.work) < MIN_SIEGE_WORK:
            return False
        if pos.side != worker.attacker and pos.own & pos.kings and pos.other & pos.kings:
            return True
        for i in range(generate(&pos, moves)):
            play(&pos, moves[i], &child.pos)
            look_at(worker, &child)
            merit = decode(child.entry.work) if not is_settled(child.numbers) else -1
            if merit > best:
                node[0], best = child, merit
    return False


cdef inline Numbers settle(
    Fortress* self, Worker* worker, const Position* pos, Move* move
) noexcept nogil:
    # As `search`, with a third of all the threads' nodes for a siege, where there is one.
    cdef Numbers numbers
    cdef uint64_t before, spell
    cdef Node node
    while True:
        if self.due >= MIN_SPELL // 2:
            node.pos = pos[0]
            if find_siege(worker, &node):
                besiege(self, worker, &node.pos)
            else:
                self.due = 0
        before, spell = worker.budget.nodes, MIN_SPELL + self.searched // 8
        numbers = search(worker, pos, min(spell, <uint64_t>MAX_SPELL), move)
        self.searched += worker.budget.nodes - before
        self.due += (worker.budget.nodes - before) * min(worker.shared.threads, 8) // 2
        if is_settled(numbers) or worker.budget.is_spent or load_word(&worker.shared.is_over):
            return numbers
