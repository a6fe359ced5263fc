# Memory that Python owns and the kernels point into.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer

from crownhead.ext.checkers.endgames.index cimport binomial, list_groups


cdef class View:
    """Keeps a buffer, such as a mapped file, in place for as long as it lives."""

    cdef Py_buffer buffer

    def __cinit__(self, source):
        PyObject_GetBuffer(source, &self.buffer, PyBUF_SIMPLE)

    def __dealloc__(self):
        PyBuffer_Release(&self.buffer)


cdef void* borrow(list views, source) except NULL:
    cdef View view = View(source)
    views.append(view)
    return view.buffer.buf


cdef void* reserve(list views, size_t size) except NULL:
    """Zeroed memory that lasts as long as `views`."""
    return borrow(views, bytearray(size or 1))


cdef const uint64_t* reserve_groups(list views, int colour, int size, int squares) except NULL:
    cdef uint64_t* groups = <uint64_t*>reserve(views, 8 * binomial(squares, size))
    list_groups(groups, colour, size, squares)
    return groups
