/* CheckerBoard's array of cells, in the notation of the protocol. */

#pragma once

#include "interface.h"
#include "text.h"

/* Exactly as the engine would write it, so that two can be compared. */
void board_to_fen(Board board, int color, Text *fen);

/* Plays `11-15` or `10x19x26`, and describes it. False, with no change, if it does not fit. */
bool board_play(Board board, int color, const char *move, MoveDescription *description);

int board_count_pieces(Board board);
