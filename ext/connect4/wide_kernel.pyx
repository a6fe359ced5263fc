"""Connect-4 on the boards that need more than 64 bits."""

include "wide.pxi"
include "game.pxi"
