# Checks a mapped file block by block, each at its first use, so that opening it reads next to none.

from libc.stdint cimport uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport mix
from crownhead.ext.system cimport load_flag, store_flag

cdef enum:
    BLOCK_SHIFT = 12
    BLOCK_BYTES = 1 << BLOCK_SHIFT
    # What `checksum` reads at a time. A guarded size is a multiple of it.
    CHECKSUM_STEP = 32

cdef struct Guard:
    const uint8_t* data
    size_t size
    const uint32_t* checksums
    char* is_checked        # by block
    char* is_damaged
    char* alarm             # shared by the files of a catalogue: one of them is newly damaged


cdef inline uint64_t checksum(const uint8_t* data, size_t size, uint64_t salt) noexcept nogil:
    """Several times as fast as zlib's CRC-32, and needs no GIL. No step loses a bit."""
    cdef uint64_t lanes[4]
    cdef uint64_t word
    cdef size_t step
    cdef int i
    for i in range(4):
        lanes[i] = mix(salt, i)
    for step in range(size // CHECKSUM_STEP):
        for i in range(4):
            memcpy(&word, data + CHECKSUM_STEP * step + 8 * i, 8)
            word = (lanes[i] ^ word) * 0x9FB21C651E98DF25ULL
            lanes[i] = word ^ word >> 29
    return mix(mix(lanes[0], lanes[1]), mix(lanes[2], lanes[3]))


cdef inline bint check_blocks(const Guard* guard, size_t first, size_t last) noexcept nogil:
    cdef size_t block, start
    for block in range(first, last + 1):
        start = block << BLOCK_SHIFT
        if load_flag(guard.is_checked + block):
            continue
        if guard.checksums[block] != <uint32_t>checksum(
            guard.data + start, min(<size_t>BLOCK_BYTES, guard.size - start), block
        ):
            return raise_alarm(guard)
        store_flag(guard.is_checked + block, True)
    return True


cdef inline bint raise_alarm(const Guard* guard) noexcept nogil:
    store_flag(guard.is_damaged, True)
    store_flag(guard.alarm, True)
    return False


cdef inline bint is_sound_at(const Guard* guard, uint64_t offset, uint64_t size) noexcept nogil:
    """Whether so many bytes, at least one, are within the file and as they were written."""
    if offset >= guard.size or size - 1 >= guard.size - offset:
        return raise_alarm(guard)
    cdef size_t first = offset >> BLOCK_SHIFT, last = (offset + size - 1) >> BLOCK_SHIFT
    return (first == last and load_flag(guard.is_checked + first)
            or check_blocks(guard, first, last))


cdef inline bint is_sound(const Guard* guard, const void* start, size_t size) noexcept nogil:
    return not size or is_sound_at(guard, <uintptr_t>start - <uintptr_t>guard.data, size)
