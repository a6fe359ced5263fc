# Memory that a list of `views` owns, and that the kernels point into for as long as it lives.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.memoryview cimport PyMemoryView_FromObject
from cpython.pycapsule cimport (
    PyCapsule_GetContext, PyCapsule_GetPointer, PyCapsule_New, PyCapsule_SetContext,
)

from crownhead.ext.system cimport allocate_pages, free_pages


cdef inline void* borrow(list views, source) except NULL:
    """Keeps a buffer, such as a mapped file, in place."""
    cdef Py_buffer buffer
    views.append(PyMemoryView_FromObject(source))
    PyObject_GetBuffer(source, &buffer, PyBUF_SIMPLE)
    cdef void* start = buffer.buf
    PyBuffer_Release(&buffer)
    return start


cdef inline void* reserve(list views, size_t size) except NULL:
    """Zeroed."""
    return borrow(views, bytearray(size or 1))


cdef inline void release_pages(owner) noexcept:
    free_pages(PyCapsule_GetPointer(owner, NULL), <size_t>PyCapsule_GetContext(owner))


cdef inline void* reserve_pages(list views, size_t size) except NULL:
    """For scattered access: in huge pages, each zeroed when it is first touched."""
    cdef void* memory = allocate_pages(size)
    if not memory:
        raise MemoryError
    owner = PyCapsule_New(memory, NULL, release_pages)
    PyCapsule_SetContext(owner, <void*>size)
    views.append(owner)
    return memory
