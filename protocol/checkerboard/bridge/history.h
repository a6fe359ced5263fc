/* The moves since the last capture or man's move, which the GUI sends before each search. */

#pragma once

#include "text.h"

/* `record` is a FEN, then moves. */
void history_keep(const char *record);

/* The `position` command that replays the record, once; false if there is none. */
bool history_take(Text *command);
