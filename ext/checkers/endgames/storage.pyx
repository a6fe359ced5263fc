"""Mapped files, memory in pages, and the checksums of guard.pxd."""

import os
from array import array

from cpython.buffer cimport PyBuffer_FillInfo
from libc.errno cimport errno
from libc.stdint cimport intptr_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from crownhead.ext.checkers.endgames.guard cimport (
    BLOCK_BYTES, BLOCK_SHIFT, Guard, checksum, is_sound_at,
)
from crownhead.ext.checkers.endgames.memory cimport borrow, reserve_pages


cdef extern from "mapping.h" nogil:
    void* map_file "ch_map_file" (intptr_t file, size_t size, bint is_scattered) noexcept
    void unmap_file "ch_unmap_file" (void* memory, size_t size) noexcept


cdef class Mapping:
    """The first `size` bytes of the file with that descriptor, or on Windows that handle."""

    cdef void* memory
    cdef size_t size

    def __cinit__(self, intptr_t file, size_t size, bint is_scattered):
        self.memory, self.size = map_file(file, size, is_scattered), size
        if not self.memory:
            raise OSError(errno, os.strerror(errno))

    def __dealloc__(self):
        if self.memory:
            unmap_file(self.memory, self.size)

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.memory, self.size, True, flags)


cdef class Pages:
    """Zeroed memory that costs nothing until it is touched."""

    cdef list held
    cdef void* memory
    cdef size_t size

    def __cinit__(self, size_t size):
        self.held, self.size = [], size
        self.memory = reserve_pages(self.held, size)

    def __getbuffer__(self, Py_buffer* buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.memory, self.size, False, flags)


cdef class Guarded:
    """The Guard of `data`. Without `checksums` it has been checked whole."""

    cdef Guard guard
    cdef list held
    cdef char damage

    def __cinit__(self, data, checksums, bytearray alarm):
        cdef size_t blocks = (len(data) + BLOCK_BYTES - 1) >> BLOCK_SHIFT
        self.held = []
        self.guard = Guard(
            <uint8_t*>borrow(self.held, data), len(data), NULL, <char*>calloc(blocks + 1, 1),
            &self.damage, <char*>borrow(self.held, alarm),
        )
        if not self.guard.is_checked:
            raise MemoryError
        if checksums is None:
            memset(self.guard.is_checked, True, blocks)
        else:
            self.guard.checksums = <uint32_t*>borrow(self.held, checksums)

    def __dealloc__(self):
        free(self.guard.is_checked)

    def address(self):
        return <size_t>&self.guard

    @property
    def is_damaged(self):
        """As far as it has been read."""
        return self.damage != 0

    def check(self, size_t start, size_t size):
        """Whether those bytes are sound."""
        cdef bint is_sound
        with nogil:
            is_sound = not size or is_sound_at(&self.guard, start, size)
        return is_sound


def checksum_blocks(data, size_t first):
    """Of consecutive blocks of a file, of which the first has that number."""
    cdef list held = []
    cdef const uint8_t* start = <uint8_t*>borrow(held, data)
    cdef size_t size = len(data), block, blocks = (size + BLOCK_BYTES - 1) >> BLOCK_SHIFT
    found = array("I", bytes(4 * blocks))
    cdef uint32_t* checksums = <uint32_t*>borrow(held, found)
    with nogil:
        for block in range(blocks):
            checksums[block] = checksum(
                start + block * BLOCK_BYTES, min(<size_t>BLOCK_BYTES, size - block * BLOCK_BYTES),
                first + block,
            )
    return found.tobytes()


def checksum_of(data, uint64_t salt):
    """Of any number of bytes."""
    cdef list held = []
    cdef const uint8_t* start = <uint8_t*>borrow(held, data)
    cdef size_t size = len(data)
    cdef bytes rest = bytes(data[size & ~31:]).ljust(32)
    with nogil:
        salt = checksum(start, size, salt)
    return checksum(rest, 32, salt)
