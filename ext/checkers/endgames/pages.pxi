from crownhead.ext.system cimport allocate_pages, free_pages


cdef class Pages:
    """Zeroed memory for scattered access: in huge pages, each cleared when it is first touched."""

    cdef uint8_t* memory
    cdef size_t size

    def __cinit__(self, size_t size):
        self.memory, self.size = <uint8_t*>allocate_pages(size), size
        if not self.memory:
            raise MemoryError

    def __dealloc__(self):
        free_pages(self.memory, self.size)
