# Proves that a win of the tables is a win in a game too, or that it is not. There a position that
# comes a third time draws, and so does a stretch of too many plies without progress: a capture, a
# man's move or the end of the game.
#
# A search returns plies to progress: at most its limit for a proof, and otherwise a number that the
# winner cannot do better than. The stored counts (MTC) end it within a few plies, so it needs a
# budget only for what they do not say: where the game has repeated itself, where a later stretch
# may be too long, and where a file is missing. What it notes is kept, so a proof is followed at no
# further cost, and a search that ran out of budget goes on where it was.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport lowest_bit, mix
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.index cimport Place, place_of
from crownhead.ext.checkers.endgames.lookup cimport (
    NO_DTM, Library, Lookup, dtm_of, keeps_dtm, result_of,
)
from crownhead.ext.checkers.endgames.mtc cimport MAX_MTC, NO_MTC, UNSTORED_PLIES, MtcTable, read_mtc
from crownhead.ext.checkers.endgames.mtc_code cimport is_stored_parity
from crownhead.ext.checkers.endgames.stretches cimport (
    Stretches, longest_ahead, longest_to_mate, losers_material,
)
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, empty_squares, generate, play, position_key,
)
from crownhead.ext.checkers.squares cimport step_down, step_up
from crownhead.ext.search.budget cimport Budget, check_limits
from crownhead.ext.search.contract cimport DRAWN, LOST, UNKNOWN, WON

cdef enum:
    NOTES = 1 << 20
    MAX_LINE = 128          # plies; at 350 bytes each, a thread's stack of 128 KiB is enough
    SHORT_PLIES = UNSTORED_PLIES + 1    # what the MTC leaves to a search
    NEVER = 1000
    UNCOUNTED = NEVER - 1   # for a goal that holds by a bound, with no way shown
    NODES_PER_DTM = 32      # a DTM costs about as much as so many nodes

cdef enum:
    # The goals, as in engine/endgames/worth.py.
    PROGRESS                # the next progress comes in time, and keeps the win
    AHEAD                   # so does the one after it and its captures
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
    # The least DTM and MTC among them: best play from there on meets none.
    int nearest_dtm, nearest_mtc
    int free_limit              # a search of up to so many plies is small, and needs no budget

cdef struct Proof:
    Lookup* lookup
    Note* notes
    Budget budget
    bint is_cut                 # for want of budget
    int draw_plies
    int ply
    uint64_t doubts
    Move moves[MAX_LINE][MAX_MOVES]


cdef inline Stretch fresh_stretch(int free_limit) noexcept nogil:
    return Stretch(PROGRESS, 0, NULL, 0, NEVER, NEVER, free_limit)


cdef inline bint spend(Proof* proof, int nodes, bint is_free) noexcept nogil:
    """Whether the search may go on."""
    if not is_free:
        check_limits(&proof.budget)
        proof.is_cut |= proof.budget.is_spent
    proof.budget.nodes += 0 if proof.is_cut else nodes
    return not proof.is_cut


cdef inline bint has_mtc(const Library* library, const Position* pos, bint winning) noexcept nogil:
    """Or needs none, since a side without a king has only moves that make progress."""
    if not (pos.own & pos.kings and pos.other & pos.kings):
        return True
    return library.mtc_tables[losers_material(pos, winning)] != NULL


cdef inline int stored_mtc(const Library* library, const Position* lost) noexcept nogil:
    """As `read_mtc`; 0 without a table, or for the other parity."""
    cdef const MtcTable* table = library.mtc_tables[losers_material(lost, False)]
    if not (table and is_stored_parity(lost.other & lost.kings, 1 - lost.side)):
        return 0
    cdef Place place = place_of(
        &library.base.numbering, lost.side, lost.own, lost.other, lost.kings
    )
    return read_mtc(table, &place)


cdef inline void note_mtc(
    Proof* proof, const Stretch* stretch, const Position* lost, Note* note
) noexcept nogil:
    cdef int plies = stored_mtc(proof.lookup.library, lost)
    if plies == NO_MTC:
        spend(proof, 1, False)      # nothing else would end a search through a damaged file
    if plies > UNSTORED_PLIES:
        note.least = plies - 1
    if stretch.goal == PROGRESS and 0 < plies <= stretch.nearest_mtc:
        note.most = plies


cdef inline Note recall(
    Proof* proof, const Stretch* stretch, const Position* pos, uint64_t key, bint winning
) noexcept nogil:
    cdef Note* slot = &proof.notes[key % NOTES]
    cdef Note note = Note(key, 0, 0, 1, NEVER, NO_DTM, False)
    if slot.key == key:
        return slot[0]
    if not winning:
        note_mtc(proof, stretch, pos, &note)
    if stretch.goal == MATE and spend(proof, NODES_PER_DTM, False):
        # No stretch of the shortest win is longer than the whole.
        note.dtm = dtm_of(proof.lookup, pos, WON if winning else LOST)
        note.most = note.dtm if note.dtm <= stretch.nearest_dtm else NEVER
    if not proof.is_cut:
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
            proof.budget.nodes += NODES_PER_DTM
        note.probed |= <uint32_t>1 << index
        note.allowed |= <uint32_t>(result == LOST) << index
    return note.allowed >> index & 1


cdef inline bint can_wait(const Position* pos) noexcept nogil:
    """Whether the mover has a move that makes no progress."""
    cdef uint64_t kings = pos.own & pos.kings
    return not pos.jumpers and (step_up(kings) | step_down(kings)) & empty_squares(pos) != 0


cdef inline int hurry(
    Proof* proof, const Stretch* stretch, const Position* pos, Note* note, int limit
) noexcept nogil:
    cdef Move* moves = proof.moves[proof.ply]
    cdef Position child
    cdef int count = generate(pos, moves), best = NEVER, i, least
    cdef uint32_t quiet = 0
    for i in range(count):
        play(pos, moves[i], &child)
        if child.reversible_plies and has_moves(&child):
            least = 2 + can_wait(&child)
            if least > limit:
                best = min(best, least)
            else:
                quiet |= <uint32_t>1 << i
        elif is_allowed(proof, stretch, note, &child, i):
            if start_stretch(proof, stretch.goal, &child, False) == 0:
                return 1
    while quiet and best > limit and not proof.is_cut:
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
    if stretch.goal == PROGRESS and not can_wait(pos):
        return 1
    key ^= stretch.salt
    cdef Note note = recall(proof, stretch, pos, key, winning)
    if note.most <= limit:
        return note.most
    if note.least > limit:
        proof.doubts += note.is_doubtful
        return note.least
    if (
        not spend(proof, 1, limit <= stretch.free_limit) or proof.ply == MAX_LINE - 1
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
    elif proof.is_cut:
        plies = limit + 1
    else:
        note.least = plies
        note.is_doubtful |= proof.doubts != doubts
    slot[0] = note
    if note.most <= limit:
        return note.most
    proof.doubts += note.is_doubtful
    return plies


cdef inline bint is_sure(
    const Proof* proof, int goal, const Position* pos, bint winning, int plies
) noexcept nogil:
    """Whether the build has shown that no stretch from here on needs more plies for the goal."""
    cdef const Stretches* stretches = proof.lookup.library.base.stretches
    if goal == MATE:
        return longest_to_mate(stretches, pos, winning) <= plies
    return longest_ahead(stretches, pos, winning) <= plies


cdef inline Stretch aim(
    const Proof* proof, Stretch stretch, int goal, const Position* pos, bint winning
) noexcept nogil:
    if goal != MATE and is_sure(proof, goal, pos, winning, proof.draw_plies):
        goal = PROGRESS
    if goal == PROGRESS and has_mtc(proof.lookup.library, pos, winning):
        stretch.free_limit = max(stretch.free_limit, stretch.nearest_mtc)
    stretch.goal = goal
    stretch.salt = mix(stretch.salt + goal, 0 if goal == PROGRESS else proof.draw_plies)
    return stretch


cdef inline int deepen(
    Proof* proof, Stretch stretch, const Position* pos, bint winning, int plies_left
) noexcept nogil:
    """The plies to progress if the goal is proved, and otherwise NEVER.

    As the MTC does, it counts in pairs: to an even number for the winner, and an odd for the loser.
    """
    cdef int last = min(plies_left, <int>MAX_MTC), plies
    cdef int limit = recall(proof, &stretch, pos, position_key(pos) ^ stretch.salt, winning).most
    # An earlier proof is taken as it is, unless the shortest is to be had for nothing. A short
    # one is found much sooner under a short limit, unless the DTM leads the way.
    if limit <= stretch.free_limit or limit > last and stretch.goal != MATE:
        limit = 1
    while True:
        limit = min(limit, last)
        limit += limit & 1 == winning
        plies = search(proof, &stretch, pos, winning, limit)
        if last < plies <= limit:
            # Whether the last ply of a pair is needed shows only at the far end of every line.
            stretch.free_limit = min(stretch.free_limit, <int>SHORT_PLIES)
            limit = last
            plies = search(proof, &stretch, pos, winning, limit)
        if plies <= limit:
            return min(limit, last) if limit <= stretch.free_limit else plies
        if plies > last or proof.is_cut:
            proof.doubts += plies <= plies_left and plies != NEVER
            return NEVER
        limit = plies if plies <= stretch.free_limit else max(plies, limit + 1 + limit // 4)


cdef inline int start_stretch(
    Proof* proof, int goal, const Position* pos, bint winning
) noexcept nogil:
    """0 if the goal is proved after a move that made progress, and otherwise NEVER."""
    if goal == PROGRESS or not has_moves(pos):
        return 0
    if is_sure(proof, goal, pos, winning, proof.draw_plies):
        return 0
    cdef Stretch stretch = aim(
        proof, fresh_stretch(2 * (goal == AHEAD)),
        PROGRESS if goal == AHEAD and not pos.jumpers else goal, pos, winning,
    )
    # Where the MTC leads, a generous limit is the quickest to prove.
    cdef int limit = min(proof.draw_plies, <int>MAX_MTC)
    limit -= limit & 1 == winning
    if SHORT_PLIES < limit <= stretch.free_limit:
        if search(proof, &stretch, pos, winning, limit) <= limit:
            return 0
    return NEVER if deepen(proof, stretch, pos, winning, proof.draw_plies) == NEVER else 0
