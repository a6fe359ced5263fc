# Time, memory, and values shared between threads.

from libc.stdint cimport uint64_t


cdef extern from "platform.h" nogil:
    double now "ch_now" () noexcept
    void* allocate_pages "ch_allocate_pages" (size_t size) noexcept
    void free_pages "ch_free_pages" (void* memory, size_t size) noexcept
    void prefetch "ch_prefetch" (const void* address) noexcept
    uint64_t load_word "ch_load_word" (const uint64_t* address) noexcept
    void store_word "ch_store_word" (uint64_t* address, uint64_t value) noexcept
    bint load_flag "ch_load_flag" (const char* address) noexcept
    void store_flag "ch_store_flag" (char* address, char value) noexcept


# The bytes of `SearchControl.flags`, by which Python steers a running search or solver.
cdef enum:
    STOP_FLAG = 0
    PONDER_FLAG = 1
