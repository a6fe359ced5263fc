# Proves that a win of the tables is a win in a game too, or that it is not. There a position that
# comes a third time draws, and so does a stretch of too many plies without progress: a capture, a
# man's move or the end of the game.
#
# A search returns plies to progress: at most its limit for a proof, and otherwise a number that the
# winner cannot do better than. What it notes is kept, so a proof is followed at no further cost,
# and a search that ran out of budget goes on where it was.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport lowest_bit, mix
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.lookup cimport NO_DTM, Lookup, dtm_of, keeps_dtm, result_of
from crownhead.ext.checkers.endgames.probe cimport Tablebase, is_surely_in_time
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play, position_key
from crownhead.ext.search.budget cimport Budget, check_limits, spend_node
from crownhead.ext.search.contract cimport DRAWN, LOST, UNKNOWN, WON

cdef enum:
    NOTES = 1 << 20
    MAX_LINE = 128          # plies; at 350 bytes each, a thread's stack of 128 KiB is enough
    NEVER = 1000
    NODES_PER_DTM = 32      # a DTM costs about as much as so many nodes

cdef enum:
    # The goals, as in engine/endgames/worth.py.
    PROGRESS                # the next progress comes in time, and keeps the win
    WIN                     # so does every later one
    MATE                    # and that with only moves that are best by the DTM

cdef struct Note:
    uint64_t key
    uint32_t probed, allowed    # a bit for each of the winner's moves; seven kings have 28
    uint16_t least, most        # bounds on the plies to progress
    uint16_t dtm
    uint8_t is_doubtful         # `least` rests on a missing table, or on MAX_LINE

cdef struct Stretch:
    int goal
    uint64_t salt               # tells its notes from those made under other conditions
    const uint64_t* repeated    # keys of the positions that have come twice
    int repeated_count
    int nearest_repeated        # the least DTM among them: best play from there on meets none

cdef struct Proof:
    Lookup* lookup
    Note* notes
    Budget budget
    int draw_plies
    int ply
    uint64_t doubts
    Move moves[MAX_LINE][MAX_MOVES]


cdef inline Stretch set_goal(const Proof* proof, Stretch stretch, int goal) noexcept nogil:
    stretch.goal = goal
    stretch.salt = mix(stretch.salt + goal, 0 if goal == PROGRESS else proof.draw_plies)
    return stretch


cdef inline void spend_dtm(Proof* proof) noexcept nogil:
    proof.budget.nodes += NODES_PER_DTM
    check_limits(&proof.budget)


cdef inline Note recall(
    Proof* proof, const Stretch* stretch, const Position* pos, uint64_t key, bint winning
) noexcept nogil:
    cdef Note* slot = &proof.notes[key % NOTES]
    cdef Note note = Note(key, 0, 0, 1, NEVER, NO_DTM, False)
    if slot.key == key:
        return slot[0]
    if stretch.goal == MATE or stretch.goal == WIN and not pos.reversible_plies:
        if proof.budget.is_spent:
            return note
        # No stretch of the shortest win is longer than the whole.
        note.dtm = dtm_of(proof.lookup, pos, WON if winning else LOST)
        note.most = note.dtm if note.dtm <= stretch.nearest_repeated else NEVER
        spend_dtm(proof)
        slot[0] = note
    return note


cdef inline bint is_allowed(
    Proof* proof, const Stretch* stretch, Note* note, const Position* child, int index
) noexcept nogil:
    """Whether the winner's move serves the goal."""
    cdef int result
    if not note.probed >> index & 1:
        result = result_of(proof.lookup, child)
        note.is_doubtful |= result == UNKNOWN
        if result == LOST and stretch.goal == MATE:
            result = LOST if keeps_dtm(proof.lookup, child, note.dtm) else DRAWN
            spend_dtm(proof)
        note.probed |= <uint32_t>1 << index
        note.allowed |= <uint32_t>(result == LOST) << index
    return note.allowed >> index & 1


cdef inline int hurry(
    Proof* proof, const Stretch* stretch, const Position* pos, Note* note, int limit
) noexcept nogil:
    cdef Move* moves = proof.moves[proof.ply]
    cdef Position child
    cdef int count = generate(pos, moves), best = NEVER, i
    cdef uint32_t quiet = 0
    if pos.jumpers and stretch.goal == PROGRESS:
        return 1
    for i in range(count):
        play(pos, moves[i], &child)
        if child.reversible_plies and has_moves(&child):
            quiet |= <uint32_t>1 << i
        elif is_allowed(proof, stretch, note, &child, i):
            if start_stretch(proof, stretch.goal, &child, False) == 0:
                return 1
    if quiet and limit == 1:
        return 2
    while quiet and best > limit:
        i = lowest_bit(quiet)
        quiet &= quiet - 1
        play(pos, moves[i], &child)
        if is_allowed(proof, stretch, note, &child, i):
            best = min(best, 1 + search(proof, stretch, &child, False, limit - 1))
    return best


cdef inline int delay(
    Proof* proof, const Stretch* stretch, const Position* pos, int limit
) noexcept nogil:
    cdef Move* moves = proof.moves[proof.ply]
    cdef Position child
    cdef int i, longest = 0
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        if child.reversible_plies:
            longest = max(longest, 1 + search(proof, stretch, &child, True, limit - 1))
        else:
            longest = max(longest, 1 + start_stretch(proof, stretch.goal, &child, True))
        if longest > limit:
            break
    return min(longest, <int>NEVER)


cdef inline int search(
    Proof* proof, const Stretch* stretch, const Position* pos, bint winning, int limit
) noexcept nogil:
    """The winner is the mover if `winning`."""
    cdef uint64_t key = position_key(pos), doubts = proof.doubts
    cdef int i, plies
    if not has_moves(pos):
        return 0
    for i in range(stretch.repeated_count):
        if stretch.repeated[i] == key:
            return NEVER
    if limit <= 0:
        return 1
    key ^= stretch.salt
    cdef Note note = recall(proof, stretch, pos, key, winning)
    if note.most <= limit:
        return note.most
    if note.least > limit:
        proof.doubts += note.is_doubtful
        return note.least
    if (
        not spend_node(&proof.budget) or proof.ply == MAX_LINE - 1
        or stretch.goal == MATE and note.dtm == NO_DTM
    ):
        proof.doubts += 1
        return limit + 1

    proof.ply += 1
    if winning:
        plies = hurry(proof, stretch, pos, &note, limit)
    else:
        plies = delay(proof, stretch, pos, limit)
    proof.ply -= 1
    cdef Note* slot = &proof.notes[key % NOTES]
    if slot.key == key:     # the search may have come back here, and found a shorter proof
        note.most = slot.most
    if plies <= limit:
        note.most = min(plies, note.most)
    elif not proof.budget.is_spent:
        note.least = plies
        note.is_doubtful |= proof.doubts != doubts
    slot[0] = note
    if note.most <= limit:
        return note.most
    proof.doubts += note.is_doubtful
    return plies


cdef inline int deepen(
    Proof* proof, Stretch stretch, int goal, const Position* pos, bint winning, int plies_left
) noexcept nogil:
    """The plies to progress if the goal is proved, and otherwise NEVER."""
    cdef const Tablebase* base = &proof.lookup.library.base
    cdef int last = min(plies_left, <int>MAX_LINE), limit, plies
    if goal != PROGRESS and not stretch.repeated_count and is_surely_in_time(base, pos, plies_left):
        return last
    if goal == WIN and is_surely_in_time(base, pos, proof.draw_plies):
        goal = PROGRESS
    stretch = set_goal(proof, stretch, goal)
    # A short proof is found much sooner under a short limit, unless the DTM leads the way.
    limit = recall(proof, &stretch, pos, position_key(pos) ^ stretch.salt, winning).most
    limit = min(last, limit if limit <= last or goal == MATE else 1)
    while True:
        plies = search(proof, &stretch, pos, winning, limit)
        if plies <= limit:
            return plies
        if plies > last or proof.budget.is_spent:
            proof.doubts += plies <= plies_left and plies != NEVER
            return NEVER
        limit = min(last, max(plies, limit + 2 + limit // 4))


cdef inline int start_stretch(
    Proof* proof, int goal, const Position* pos, bint winning
) noexcept nogil:
    """0 if the goal is proved after a move that made progress, and otherwise NEVER."""
    cdef Stretch stretch = Stretch(goal, 0, NULL, 0, NEVER)
    if goal == PROGRESS or not has_moves(pos):
        return 0
    return NEVER if deepen(proof, stretch, goal, pos, winning, proof.draw_plies) == NEVER else 0
