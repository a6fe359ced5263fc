# Whether a won ending can be moved on in time: to a capture, a man's move or the end of the game,
# with the win kept. It needs results alone, so it also guides endings that have no distances.

cdef enum:
    PROGRESS_NOTES = 1 << 17
    NEVER = 30000

cdef struct ProgressNote:
    uint32_t check
    int16_t fails_in, succeeds_in   # plies

cdef struct Progress:
    Lookup* lookup
    ProgressNote* notes
    int64_t nodes_left
    double deadline


cdef bint progresses(Progress* search, const Position* pos, bint winning, int plies) noexcept nogil:
    """Whether the winner, who is the mover if `winning`, forces progress within `plies`."""
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef int count = generate(pos, moves), i
    if not count or plies <= 0:
        return not count
    cdef uint64_t key = position_key(pos)
    cdef ProgressNote* slot = &search.notes[key % PROGRESS_NOTES]
    cdef ProgressNote note = slot[0]
    if note.check != <uint32_t>(key >> 32 | 1):
        note = ProgressNote(key >> 32 | 1, 0, NEVER)
    if plies <= note.fails_in or plies >= note.succeeds_in:
        return plies >= note.succeeds_in
    search.nodes_left -= 1
    if search.nodes_left % 128 == 0 and now() > search.deadline:
        search.nodes_left = -1

    cdef bint success = not winning
    for i in range(count):
        play(pos, moves[i], &child)
        if winning and result_of(search.lookup, &child) != LOST:
            continue
        success = not child.reversible_plies or progresses(search, &child, not winning, plies - 1)
        if search.nodes_left < 0:
            return False
        if success == winning:
            break
    if success:
        note.succeeds_in = plies
    else:
        note.fails_in = plies
    slot[0] = note
    return success
