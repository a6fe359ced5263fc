# How soon a won ending can be moved on: to a capture, a man's move or the end of the game, with
# the win kept. It needs results alone, so it also guides endings that have no distances.
#
# Each search returns the plies of a proof that it has found within the limit, or NEVER. What it
# notes holds in any game, and is kept: a proof found once is followed at no further cost.

cdef enum:
    PROGRESS_NOTES = 1 << 20
    NEVER = 255

cdef struct ProgressNote:
    uint32_t check
    uint32_t probed, winning        # a bit for each of the winner's moves; seven kings have 28
    uint8_t fails_in, succeeds_in   # plies

cdef struct Progress:
    Lookup* lookup
    ProgressNote* notes
    Budget budget
    uint64_t sure_nodes             # the deadline counts only after so many
    double deadline


cdef inline bint keeps_win(
    Progress* search, ProgressNote* note, const Position* child, int index
) noexcept nogil:
    if not note.probed >> index & 1:
        note.probed |= <uint32_t>1 << index
        note.winning |= <uint32_t>(result_of(search.lookup, child) == LOST) << index
    return note.winning >> index & 1


cdef inline int hurry(
    Progress* search, const Position* pos, ProgressNote* note, int limit
) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef int count = generate(pos, moves), i, plies
    if pos.jumpers:
        return 1
    for i in range(count):
        play(pos, moves[i], &child)
        if not has_moves(&child):
            return 1
        if not child.reversible_plies and keeps_win(search, note, &child, i):
            return 1
    if limit == 1:
        return NEVER
    for i in range(count):
        play(pos, moves[i], &child)
        if child.reversible_plies and keeps_win(search, note, &child, i):
            plies = find_progress(search, &child, False, limit - 1)
            if plies != NEVER:
                return plies + 1
    return NEVER


cdef inline int delay(Progress* search, const Position* pos, int limit) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef int i, plies, longest = 0
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        plies = find_progress(search, &child, True, limit - 1) if child.reversible_plies else 0
        if plies == NEVER:
            return NEVER
        longest = max(longest, plies + 1)
    return longest


cdef int find_progress(
    Progress* search, const Position* pos, bint winning, int limit
) noexcept nogil:
    """The winner is the mover if `winning`. `limit` is below NEVER."""
    if limit <= 0:
        return NEVER if has_moves(pos) else 0
    cdef uint64_t key = position_key(pos)
    cdef uint32_t check = key >> 32 | 1
    cdef ProgressNote* slot = &search.notes[key % PROGRESS_NOTES]
    cdef ProgressNote note = slot[0] if slot.check == check else ProgressNote(check, 0, 0, 0, NEVER)
    if limit >= note.succeeds_in:
        return note.succeeds_in
    if search.budget.nodes == search.sure_nodes:
        search.budget.deadline = search.deadline
    if limit <= note.fails_in or not spend_node(&search.budget):
        return NEVER

    cdef int plies = hurry(search, pos, &note, limit) if winning else delay(search, pos, limit)
    if slot.check == check:     # the search may have come back here, and found a shorter proof
        note.succeeds_in, note.fails_in = slot.succeeds_in, slot.fails_in
    note.succeeds_in = min(plies, note.succeeds_in)
    if note.succeeds_in > limit and not search.budget.is_spent:
        note.fails_in = limit
    slot[0] = note
    return note.succeeds_in if note.succeeds_in <= limit else NEVER
