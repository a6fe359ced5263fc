# Dot products in the processor's vectors: see vectors.h.

from libc.stdint cimport int16_t, int32_t


cdef extern from "vectors.h" nogil:
    enum:
        SHORTS "CH_SHORTS"
        SUMS "CH_SUMS"
    ctypedef struct Sums "ch_sums":
        pass
    Sums no_sums "ch_no_sums" () noexcept
    Sums add_products "ch_add_products" (Sums sums, const int16_t* a, const int16_t* b) noexcept
    void store_totals "ch_store_totals" (int32_t* totals, const Sums* sums) noexcept
