# A position's value for the mover, in one byte that orders as the mover would choose:
#
#   0 to 126     a loss in 2 * value plies
#   127          a draw
#   128 to 254   a win in 2 * (254 - value) + 1 plies
#   255          not a position. It orders last, so an illegal move is never chosen.

from libc.stdint cimport uint8_t

cdef enum:
    VALUE_LOST = 0
    VALUE_LOSS = 126
    VALUE_DRAW = 127
    VALUE_WIN = 128
    VALUE_WON = 254
    NO_VALUE = 255


cdef inline uint8_t lower(uint8_t a, uint8_t b) noexcept nogil:
    return a if a < b else b


cdef inline uint8_t higher(uint8_t a, uint8_t b) noexcept nogil:
    return a if a > b else b


cdef inline uint8_t back_up(uint8_t successor) noexcept nogil:
    """The value of moving to `successor`; a loss at once for NO_VALUE. Free of branches."""
    cdef uint8_t reverse = 255 - successor
    return higher(lower(reverse, VALUE_LOSS), higher(reverse, 1) - 1)


cdef inline int plies_of(uint8_t value) noexcept nogil:
    """The plies to the end of a game that is won or lost."""
    return 2 * value if value < VALUE_DRAW else 2 * (VALUE_WON - value) + 1
