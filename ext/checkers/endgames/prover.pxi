# Part of reader.pyx: progress.pxd for Python.

from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve_pages
from crownhead.ext.checkers.endgames.mtc cimport MAX_MTC
from crownhead.ext.checkers.endgames.progress cimport (
    AHEAD, NEVER, NOTES, PROGRESS, SHORT_PLIES, UNCOUNTED, Note, Proof, Stretch, aim, can_wait,
    deepen, delay, fresh_stretch, is_sure, search, start_stretch, stored_mtc,
)
from crownhead.ext.checkers.rules cimport position_key
from crownhead.ext.search.budget cimport new_budget, raise_if_interrupted


cdef int prove_after_move(
    Proof* proof, Stretch game, int goal, const Position* pos, bint winning
) noexcept nogil:
    cdef int plies_left = proof.draw_plies - pos.reversible_plies
    if not (pos.reversible_plies and has_moves(pos)):
        return start_stretch(proof, goal, pos, winning)
    if goal == PROGRESS:
        game = fresh_stretch(0)
    elif not game.repeated_count and is_sure(proof, goal, pos, winning, plies_left):
        return UNCOUNTED
    game.free_limit = SHORT_PLIES if goal <= AHEAD else 0
    return deepen(proof, aim(proof, game, goal, pos, winning), pos, winning, plies_left)


cdef int mtc_agrees(Proof* proof, const Position* pos) noexcept nogil:
    """Whether a stored MTC follows from its successors; -1 if it or one of them is absent."""
    cdef int plies = stored_mtc(proof.lookup.library, pos) if can_wait(pos) else 0
    if plies <= 0 or result_of(proof.lookup, pos) != LOST:
        return -1
    cdef Stretch stretch = aim(proof, fresh_stretch(0), PROGRESS, pos, False)
    proof.doubts, proof.is_cut = 0, False
    cdef bint agrees = delay(proof, &stretch, pos, plies) <= plies and (
        plies == UNSTORED_PLIES or delay(proof, &stretch, pos, plies - 2) > plies - 2
    )
    return -1 if proof.doubts else agrees


cdef class Prover:
    """The searches of progress.pxd and their notes, for the thread that has the Reader.

    Its positions are won or lost in the tables, and the winner is the mover if `winning`.
    """

    cdef Reader reader
    cdef Proof* proof
    cdef Stretch game
    cdef list views, game_views

    def __cinit__(self, Reader reader not None):
        self.reader, self.views = reader, []
        self.proof = <Proof*>reserve(self.views, sizeof(Proof))
        self.proof.lookup = &reader.lookup
        self.set_game(0, [], bytearray(1))
        self.proof.notes = <Note*>reserve_pages(self.views, NOTES * sizeof(Note))

    cdef void grant(self, uint64_t nodes, double seconds) noexcept:
        self.proof.budget = new_budget(self.proof.budget.flags, seconds, nodes)
        self.proof.budget.is_spent = not nodes
        self.proof.doubts, self.proof.is_cut = 0, False

    def set_game(self, int draw_plies, list repeated, flags):
        """`repeated` has the fields of each position that has come twice, and is not a draw."""
        cdef Position pos
        self.game_views = []
        cdef uint64_t* keys = <uint64_t*>reserve(self.game_views, 8 * len(repeated))
        self.proof.draw_plies = draw_plies
        self.proof.budget.flags = <const char*>borrow(self.game_views, flags)
        self.game = Stretch(PROGRESS, 0, keys, len(repeated), NEVER, NEVER, 0)
        for index, fields in enumerate(repeated):
            pack(fields, &pos)
            keys[index] = position_key(&pos)
            self.game.salt ^= keys[index]
            wdl = self.reader.wdl(fields)
            mtc = self.mtc(fields, wdl == WON) if wdl else None
            self.game.nearest_mtc = min(self.game.nearest_mtc, mtc or 0)
            self.game.nearest_dtm = min(self.game.nearest_dtm, self.reader.dtm(fields) or 0)

    def mtc(self, tuple fields, bint winning):
        """The plies to progress, rounded up to even for the winner and to odd for the loser.

        No rule counts here. None where that would take a long search, for want of a file.
        """
        cdef Position pos
        cdef int plies
        pack(fields, &pos)
        self.grant(0, 0)
        cdef Stretch stretch = aim(self.proof, fresh_stretch(SHORT_PLIES), PROGRESS, &pos, winning)
        with nogil:
            plies = deepen(self.proof, stretch, &pos, winning, MAX_MTC)
        return None if plies == NEVER else plies

    def next_in_line(self, tuple fields, bint winning):
        """The index of a move that makes progress soonest, or puts it off longest; or None."""
        cdef Move moves[MAX_MOVES]
        cdef Position pos, child
        cdef int i, limit, plies = self.mtc(fields, winning) or 0
        cdef bint is_in_time
        pack(fields, &pos)
        cdef Stretch stretch = aim(self.proof, fresh_stretch(SHORT_PLIES), PROGRESS, &pos, winning)
        # The loser's best leaves the winner more than a turn less would allow.
        limit = plies - (1 if winning else 3)
        for i in range(generate(&pos, moves) if plies else 0):
            play(&pos, moves[i], &child)
            if winning and result_of(&self.reader.lookup, &child) != LOST:
                continue
            is_in_time = limit >= 0 and (
                not child.reversible_plies
                or search(self.proof, &stretch, &child, not winning, limit) <= limit
            )
            if is_in_time == winning:
                return i
        return None

    def check(self, tuple material, uint64_t first, uint64_t stop):
        """As `Reader.check`, for the plies to progress."""
        cdef Grid grid
        cdef Position pos
        cdef uint64_t entry, compared = 0
        cdef int verdict = -1
        init_grid(&grid, material, -1, self.reader.views, self.reader.groups)
        self.grant(0, 0)
        with nogil:
            for entry in range(first, stop):
                if position_at(&grid, entry, &pos):
                    verdict = mtc_agrees(self.proof, &pos)
                    compared += verdict >= 0
                    if verdict == 0:
                        break
        return compared, unpack(&pos) if verdict == 0 else None

    def prove(self, tuple fields, bint winning, int goal, uint64_t nodes, double seconds):
        """Whether a goal holds after a move, or None if that is not known.

        With that, a proof's plies to progress or None, the nodes used, and whether the budget ran
        out.
        """
        cdef Proof* proof = self.proof
        cdef Position pos
        cdef int plies
        pack(fields, &pos)
        self.grant(nodes, seconds)
        with nogil:
            plies = prove_after_move(proof, self.game, goal, &pos, winning)
        raise_if_interrupted()
        holds = True if plies != NEVER else None if proof.doubts or proof.is_cut else False
        return holds, plies if plies < UNCOUNTED else None, proof.budget.nodes, proof.is_cut
