"""The exact Connect-4 solver, for the boards that need more than 64 bits."""

include "wide.pxi"
include "solver.pxi"
