# distutils: define_macros = CELL_WORDS=3
"""kernel.pyx, for the boards that need more than 64 bits."""

include "kernel.pyx"
