# Depth-first proof-number search (df-pn) of one question: does the attacker win? The defender
# holds by ending the game otherwise, or by playing for ever.
#
# A win rests on wins alone, so it never depends on the path. A hold may rest on coming back to a
# position on the path. It is then pending, and this thread's own. As in Tarjan's search for
# strongly connected components, pending holds become facts together, once the earliest position
# that they come back to is held; and they are dropped if it is left in any other way. The table
# therefore has only what is true on every path.

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t, uint64_t

from crownhead.ext.checkers.evaluation cimport EvalState
from crownhead.ext.checkers.proofs.leaves cimport (
    THREATS, Numbers, Tally, count_child, examine, is_settled, new_tally, numbers_of, settled,
)
from crownhead.ext.checkers.proofs.table cimport (
    MAX_CODE, Entry, Table, bucket_of, decode, encode, is_same, is_solved, key_of, look_up,
    new_entry, store,
)
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play
from crownhead.ext.search.budget cimport Budget, spend_node
from crownhead.ext.system cimport load_word, prefetch, store_word

cdef enum:
    MAX_NODES = 1 << 17         # the children of all the positions on the path
    MAX_DEPTH = 1 << 14
    MAX_PENDING = 1 << 18
    PENDING_CHAINS = 1 << 14
    BUSY_SLOTS = 1 << 14
    NODES_PER_GLANCE = 256
    CROWDING = 16

cdef struct Shared:
    Table table
    int threads
    uint64_t is_over            # a thread has the answer
    uint64_t busy[BUSY_SLOTS]   # the keys on the threads' paths

cdef struct Node:
    Position pos
    Move move                   # that leads to it
    uint64_t key
    Entry entry
    Numbers numbers

cdef struct Frame:
    Node* node
    Node* children
    int count
    float max_phi               # it is left when a number reaches its threshold
    float max_delta
    uint32_t place              # among the pending
    uint32_t earliest           # the first place that its children come back to
    uint64_t nodes_before

cdef struct Pending:
    Entry entry
    uint32_t earlier            # in its chain; places count from 1
    uint64_t key

cdef struct Worker:
    EvalState eval
    Shared* shared
    Budget budget
    int attacker
    int depth
    uint32_t pending_count
    uint32_t chains[PENDING_CHAINS]
    Frame frames[MAX_DEPTH]
    Node nodes[MAX_NODES]
    Pending pending[MAX_PENDING]    # the path, and the holds that come back to it


cdef inline void name_node(Worker* worker, Node* node) noexcept nogil:
    node.entry = new_entry(&node.pos, worker.attacker)
    node.key = key_of(&worker.shared.table, &node.entry)
    prefetch(bucket_of(&worker.shared.table, node.key))


cdef inline bint recall(Worker* worker, Node* node) noexcept nogil:
    cdef Entry* entry = &node.entry
    if not look_up(&worker.shared.table, node.key, entry):
        return False
    if is_solved(entry):
        node.numbers = settled(entry.phi == 0, decode(entry.phi + entry.delta))
    else:
        node.numbers = Numbers(decode(entry.phi), decode(entry.delta), 0)
    return True


cdef inline void look_at(Worker* worker, Node* node) noexcept nogil:
    # Outside the search, where there is no path.
    name_node(worker, node)
    if not recall(worker, node):
        node.numbers = examine(&worker.eval, &node.pos, worker.attacker, THREATS)


cdef inline void write_numbers(Entry* entry, Numbers numbers) noexcept nogil:
    entry.phi = encode(numbers.size if numbers.delta == 0 else numbers.phi)
    entry.delta = encode(numbers.size if numbers.phi == 0 else numbers.delta)


cdef inline uint32_t place_of(const Worker* worker, const Node* node) noexcept nogil:
    # Among the pending, or 0. Only a king's step can lead back.
    cdef uint32_t place = worker.chains[node.key % PENDING_CHAINS]
    while place and not is_same(&worker.pending[place].entry, &node.entry):
        place = worker.pending[place].earlier
    return place


cdef inline void drop_pending(Worker* worker, uint32_t first, bint as_facts) noexcept nogil:
    cdef Pending* last
    while worker.pending_count >= first:
        last = &worker.pending[worker.pending_count]
        worker.chains[last.key % PENDING_CHAINS] = last.earlier
        worker.pending_count -= 1
        if as_facts:
            store(&worker.shared.table, last.key, &last.entry)


cdef inline bint update(Worker* worker, Frame* frame, Node* child) noexcept nogil:
    # Whether the path or the table knows the child.
    cdef uint32_t place = place_of(worker, child) if child.pos.reversible_plies else 0
    if not place:
        return recall(worker, child)
    frame.earliest = min(frame.earliest, place)
    child.numbers = settled(child.pos.side != worker.attacker, 1)
    return True


cdef inline void expand(Worker* worker, Frame* frame) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef bint is_known[MAX_MOVES]
    cdef Node* child
    cdef int i
    frame.count = generate(&frame.node.pos, moves)
    for i in range(frame.count):
        child = &frame.children[i]
        child.move = moves[i]
        play(&frame.node.pos, moves[i], &child.pos)
        name_node(worker, child)
    for i in range(2 * frame.count):
        # First what is known, which may spare the examining of the rest.
        child = &frame.children[i % frame.count]
        if i < frame.count:
            is_known[i] = update(worker, frame, child)
            if not is_known[i]:
                continue
        elif not is_known[i - frame.count]:
            child.numbers = examine(&worker.eval, &child.pos, worker.attacker, THREATS)
        if child.numbers.delta == 0:
            frame.children[0], frame.count = child[0], 1
            return


cdef inline void enter(Worker* worker, Node* node, float max_phi, float max_delta) noexcept nogil:
    cdef Frame* frame = &worker.frames[worker.depth]
    cdef Node* children = (frame - 1).children + (frame - 1).count if worker.depth else node + 1
    cdef uint32_t* chain = &worker.chains[node.key % PENDING_CHAINS]
    cdef uint32_t place = worker.pending_count + 1
    worker.pending[place] = Pending(node.entry, chain[0], node.key)
    chain[0] = worker.pending_count = place
    frame[0] = Frame(node, children, 0, max_phi, max_delta, place, place, worker.budget.nodes)
    worker.depth += 1
    if worker.shared.threads > 1:
        store_word(&worker.shared.busy[node.key % BUSY_SLOTS], node.key)
    expand(worker, frame)


cdef inline void leave(Worker* worker, Numbers numbers) noexcept nogil:
    worker.depth -= 1
    cdef Frame* frame = &worker.frames[worker.depth]
    cdef Node* node = frame.node
    cdef Entry* entry = &node.entry
    cdef bint attacks = node.pos.side == worker.attacker
    cdef bint is_held = (numbers.delta if attacks else numbers.phi) == 0
    cdef float to_win = 2 * (node.numbers.phi if attacks else node.numbers.delta)
    entry.work = encode(decode(entry.work) + (worker.budget.nodes - frame.nodes_before + 1))
    write_numbers(entry, numbers)
    node.numbers = numbers
    worker.pending[frame.place].entry = entry[0]
    if worker.shared.threads > 1:
        store_word(&worker.shared.busy[node.key % BUSY_SLOTS], 0)
    if is_held and frame.earliest < frame.place:
        (frame - 1).earliest = min((frame - 1).earliest, frame.earliest)
        # In case it is dropped, the table learns that it is easy to hold.
        write_numbers(entry, Numbers(to_win, 1, 0) if attacks else Numbers(1, to_win, 0))
    else:
        drop_pending(worker, frame.place, is_held)
    store(&worker.shared.table, node.key, entry)


cdef inline bint has_room(const Worker* worker, const Frame* frame) noexcept nogil:
    return (
        worker.depth < MAX_DEPTH and worker.pending_count + 1 < MAX_PENDING
        and frame.children + frame.count + MAX_MOVES <= &worker.nodes[0] + MAX_NODES
    )


cdef inline void descend(Worker* worker, Frame* frame, Numbers numbers) noexcept nogil:
    # Into the child that is easiest to disprove, until another is much easier.
    cdef bint is_hopeful = numbers.phi < numbers.delta
    # Where every move will have to be refuted, threads take one each.
    cdef float crowding = 1 if is_hopeful else CROWDING
    cdef float least = INFINITY, second = INFINITY, delta
    cdef Node* best = NULL
    cdef Node* child
    cdef int i
    for i in range(frame.count):
        child = &frame.children[i]
        delta = child.numbers.delta
        if delta >= frame.max_phi:
            continue
        if worker.shared.threads > 1:
            if load_word(&worker.shared.busy[child.key % BUSY_SLOTS]) == child.key:
                delta *= crowding
        second = min(second, max(least, delta))
        if delta < least:
            best, least = child, delta
    # The hundredth makes sure that a threshold is above its number, whatever the rounding.
    enter(
        worker, best, (best.numbers.phi + (frame.max_delta - numbers.delta)) * 1.01,
        min(frame.max_phi, second * (1.3 if is_hopeful else 12)),
    )


cdef inline int first_solved(Worker* worker) noexcept nogil:
    # The depth of the first position on the path that another thread has solved.
    cdef Entry entry
    cdef int depth
    for depth in range(1, min(worker.depth, 64)):
        entry = worker.frames[depth].node.entry
        if look_up(&worker.shared.table, worker.frames[depth].node.key, &entry):
            if is_solved(&entry):
                return depth
    return MAX_DEPTH


cdef inline Numbers search(
    Worker* worker, const Position* pos, uint64_t nodes, Move* move
) noexcept nogil:
    # Until the position is solved, for at most so many nodes of the budget. A `move` is set if the
    # mover's aim is proved. The position's own entry is not believed, so that there always is one.
    cdef uint64_t end = worker.budget.nodes + nodes
    cdef Node* root = worker.nodes
    cdef Frame* frame
    cdef Tally tally
    cdef Numbers numbers
    cdef bint is_fresh = True
    cdef int wanted_depth = MAX_DEPTH, i
    root.pos, root.numbers = pos[0], Numbers(1, 1, 0)
    name_node(worker, root)
    look_up(&worker.shared.table, root.key, &root.entry)
    enter(worker, root, INFINITY, INFINITY)
    while worker.depth:
        frame, tally = &worker.frames[worker.depth - 1], new_tally()
        for i in range(frame.count):
            if not (is_fresh or is_settled(frame.children[i].numbers)):
                update(worker, frame, &frame.children[i])
            count_child(&tally, frame.children[i].numbers)
        numbers, is_fresh = numbers_of(&tally), False
        if worker.depth <= wanted_depth:
            wanted_depth = MAX_DEPTH
        if (
            is_settled(numbers) or numbers.phi >= frame.max_phi or numbers.delta >= frame.max_delta
            or worker.depth > wanted_depth or load_word(&worker.shared.is_over)
            or worker.budget.nodes >= end or not spend_node(&worker.budget)
        ):
            leave(worker, numbers)
        elif not has_room(worker, frame):
            leave(worker, Numbers(min(4 * numbers.phi, decode(MAX_CODE)), numbers.delta, 0))
        else:
            descend(worker, frame, numbers)
            is_fresh = True
            if worker.shared.threads > 1 and worker.budget.nodes % NODES_PER_GLANCE == 0:
                wanted_depth = first_solved(worker)
    for i in range(worker.frames[0].count):
        if move != NULL and root[1 + i].numbers.delta == 0:
            move[0] = root[1 + i].move
    return root.numbers
