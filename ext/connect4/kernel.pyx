"""Connect-4 on the boards that fit 64 bits."""

include "narrow.pxi"
include "game.pxi"
