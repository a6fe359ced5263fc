# Playing for a win. Among lines that draw with best play, the side that presses prefers those in
# which its opponent may go wrong. Scores here are that side's.

cdef enum:
    FULL_BOARD = 24
    BARE_ENDING = 4
    # Contempt fades to nothing at this score, beyond which a game is all but decided.
    CLEAR_LEAD = 70
    # A database draw counts for up to so much, and for half of that if it looks like this lead.
    MAX_GRADE = 20
    HALF_GRADE_LEAD = 40


cdef inline int draw_grade(int looks) noexcept nogil:
    # A draw that looks like a win is hard to hold. The presser has the databases and holds any, so
    # none counts below 0, and no unknown line is ever risked to avoid one.
    looks = max(looks, 0)
    return MAX_GRADE * looks // (looks + HALF_GRADE_LEAD)


cdef inline int level_bonus(int contempt, int pieces) noexcept nogil:
    # What a level position with so many pieces is worth.
    return contempt * max(pieces - BARE_ENDING, 0) // (FULL_BOARD - BARE_ENDING)


cdef inline int with_contempt(int score, int bonus) noexcept nogil:
    return score + bonus * max(CLEAR_LEAD - max(score, -score), 0) // CLEAR_LEAD


cdef inline int without_contempt(int score, int bonus) noexcept nogil:
    if not -CLEAR_LEAD < score < CLEAR_LEAD:
        return score
    return (score - bonus) * CLEAR_LEAD // (CLEAR_LEAD + (bonus if score < bonus else -bonus))
