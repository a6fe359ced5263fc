# Whether a won ending can be moved on in time: to a capture, a man's move or the end of the game,
# with the win kept. It needs results alone, so it also guides endings that have no distances.

cdef enum:
    PROGRESS_NOTES = 1 << 17
    NEVER = 30000
    # So near the limit, a search costs less than the probe that would spare it.
    UNPROBED_PLIES = 3

cdef struct ProgressNote:
    uint32_t check
    int16_t fails_in, succeeds_in   # plies

cdef struct Progress:
    Lookup* lookup
    ProgressNote* notes
    Budget budget


cdef inline bint winner_progresses(
    Progress* search, const Position* pos, const Move* moves, int count, int plies
) noexcept nogil:
    cdef Position child
    cdef int i
    for i in range(count):
        play(pos, moves[i], &child)
        if not child.reversible_plies and result_of(search.lookup, &child) == LOST:
            return True
    for i in range(count):
        play(pos, moves[i], &child)
        if not child.reversible_plies:
            continue
        if plies <= UNPROBED_PLIES:
            if (progresses(search, &child, False, plies - 1)
                    and result_of(search.lookup, &child) == LOST):
                return True
        elif (result_of(search.lookup, &child) == LOST
              and progresses(search, &child, False, plies - 1)):
            return True
    return False


cdef inline bint loser_gives_way(
    Progress* search, const Position* pos, const Move* moves, int count, int plies
) noexcept nogil:
    cdef Position child
    cdef int i
    for i in range(count):
        play(pos, moves[i], &child)
        if child.reversible_plies and not progresses(search, &child, True, plies - 1):
            return False
    return True


cdef bint progresses(Progress* search, const Position* pos, bint winning, int plies) noexcept nogil:
    """Whether the winner, who is the mover if `winning`, forces progress within `plies`."""
    cdef Move moves[MAX_MOVES]
    if plies <= 0:
        return not winning and not has_moves(pos)
    cdef uint64_t key = position_key(pos)
    cdef uint32_t check = <uint32_t>(key >> 32) << 2 | 2 | winning
    cdef ProgressNote* slot = &search.notes[key % PROGRESS_NOTES]
    cdef ProgressNote note = slot[0] if slot.check == check else ProgressNote(check, 0, NEVER)
    if plies <= note.fails_in or plies >= note.succeeds_in:
        return plies >= note.succeeds_in
    if not spend_node(&search.budget):
        return False

    cdef int count = generate(pos, moves)
    cdef bint success = (
        winner_progresses(search, pos, moves, count, plies) if winning
        else loser_gives_way(search, pos, moves, count, plies)
    )
    if search.budget.is_spent:
        return False
    if success:
        note.succeeds_in = plies
    else:
        note.fails_in = plies
    slot[0] = note
    return success
