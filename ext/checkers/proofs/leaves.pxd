# The first numbers of a position that the table lacks. Only the rules and the databases can make
# one of them 0.

from libc.math cimport INFINITY

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.probe cimport is_calm, probe_result
from crownhead.ext.checkers.evaluation cimport EvalState
from crownhead.ext.checkers.proofs.guessing cimport Guess, guess
from crownhead.ext.checkers.proofs.table cimport MAX_CODE, decode
from crownhead.ext.checkers.rules cimport MAX_MOVES, Move, Position, generate, play
from crownhead.ext.search.contract cimport DRAWN, UNKNOWN, WON

cdef enum:
    # How many plies are looked through, within the databases, where a capture is only threatened.
    THREATS = 1

cdef struct Numbers:
    # For the mover's aim, which is to win for the attacker and to hold for the defender.
    float phi               # the work to prove it: 0 once proved, infinite once disproved
    float delta             # the work to disprove it
    float size              # of the proof or the disproof, as a tree

cdef struct Tally:
    # The numbers of a position, from those of its children.
    float least_delta
    float total_phi
    float least_size        # of the children that prove it
    float total_size


cdef inline Numbers settled(bint is_proved, float size) noexcept nogil:
    return Numbers(0, INFINITY, size) if is_proved else Numbers(INFINITY, 0, size)


cdef inline bint is_settled(Numbers numbers) noexcept nogil:
    return numbers.phi == 0 or numbers.delta == 0


cdef inline Tally new_tally() noexcept nogil:
    return Tally(INFINITY, 0, INFINITY, 0)


cdef inline void count_child(Tally* tally, Numbers child) noexcept nogil:
    tally.least_delta = min(tally.least_delta, child.delta)
    tally.total_phi += child.phi
    tally.total_size += child.size
    if child.delta == 0:
        tally.least_size = min(tally.least_size, child.size)


cdef inline Numbers numbers_of(const Tally* tally) noexcept nogil:
    if tally.least_delta == 0:
        return settled(True, tally.least_size + 1)
    if tally.total_phi == 0:
        return settled(False, tally.total_size + 1)
    return Numbers(tally.least_delta, min(tally.total_phi, decode(MAX_CODE)), 0)


cdef inline Numbers guessed(EvalState* eval, const Position* pos, int attacker) noexcept nogil:
    cdef Guess work = guess(eval, pos, attacker)
    if pos.side == attacker:
        return Numbers(work.to_win, work.to_hold, 0)
    return Numbers(work.to_hold, work.to_win, 0)


cdef inline Numbers examine(
    EvalState* eval, const Position* pos, int attacker, int threats
) noexcept nogil:
    # Looks through all captures, and within the databases through so many mere threats.
    cdef Move moves[MAX_MOVES]
    cdef Position child
    cdef Tally tally = new_tally()
    cdef int i, result
    if not has_moves(pos):
        return settled(False, 1)
    if not pos.jumpers:
        if count_bits(pos.own | pos.other) > eval.tablebase.max_pieces:
            return guessed(eval, pos, attacker)
        result = probe_result(eval.tablebase, pos)
        if result != UNKNOWN:
            return settled(result >= (WON if pos.side == attacker else DRAWN), 1)
        if is_calm(pos) or not threats:
            return guessed(eval, pos, attacker)
        threats -= 1
    for i in range(generate(pos, moves)):
        play(pos, moves[i], &child)
        count_child(&tally, examine(eval, &child, attacker, threats))
        if tally.least_delta == 0:
            break
    return numbers_of(&tally)
