# The format of the plies to progress (MTC): to a capture, a man's move or the end of the game, when
# the winner hurries and the loser resists.
#
# Few positions are stored: the lost ones with FIRST_STORED_PLY - 1 plies or more, and of those the
# half in which the winner has an even number of kings on odd rows, as it has at every other turn.
# A value counts pairs of plies: n stands for 2n or 2n + 1.
#
# Entries are numbered [own men][other men][other kings][own kings], and coded in blocks: a value,
# then a gap and a value in turn. A gap is the step to the next entry, and a value is coded as its
# change, zigzag, plus 1. Both are in Elias gamma code, lowest bit first.
#
# A slice has three sections: each block's first entry, in 64 bits; the offsets of its code and of
# the end, likewise; and the code. Its summary has the longest losses by POSTS.

from libc.stdint cimport uint64_t

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.squares cimport row

cdef enum:
    FIRST_STORED_PLY = 9
    MAX_BLOCK_BYTES = 256
    # A gap and a value then take 56 bits at most, which one unaligned word holds.
    GAP_BITS = 19
    CHANGE_BITS = 10
    # The squares on which the loser's rearmost man can stand, and then NO_MAN.
    POSTS = 29
    NO_MAN = 28


cdef inline bint is_stored_parity(uint64_t kings, int colour) noexcept nogil:
    """Of the winner's kings, whose rows count from its own back row."""
    cdef uint64_t odd_rows = row(1) | row(3) | row(5) | row(7)
    return not count_bits(kings & (~odd_rows if colour else odd_rows)) & 1
