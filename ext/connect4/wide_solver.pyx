# distutils: define_macros = CELL_WORDS=3
"""solver.pyx, for the boards that need more than 64 bits."""

include "solver.pyx"
