"""The exact Connect-4 solver, for the boards that fit 64 bits."""

include "narrow.pxi"
include "solver.pxi"
