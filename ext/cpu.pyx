"""What the processor can do."""

cdef extern from "platform.h":
    bint ch_has_avx2()


def has_avx2():
    return ch_has_avx2()
