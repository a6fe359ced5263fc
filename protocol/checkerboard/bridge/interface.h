/* What CheckerBoard expects of an engine's DLL. Ours passes everything on to a `crownhead` process.

   CheckerBoard calls getmove.c and commands.c. They talk to the engine through engine.c, over
   channel.c. The state is in static variables, since the interface has no handle to keep it by. */

#pragma once

#include <windows.h>

/* A cell is a colour and a rank, or 0. The board is indexed [x][y], with Black's back row at 0. */
enum { WHITE = 1, BLACK = 2, MAN = 4, KING = 8 };
typedef int Board[8][8];

/* For the side that has just moved. A match takes DRAW at its word, so doubt must be UNKNOWN. */
typedef enum { DRAW, WIN, LOSS, UNKNOWN } Result;

/* In getmove's `flags`. The clock's unit is 0 for no clock, then 1, 10 and 100 ms. */
enum { EXACT_TIME = 2, CLOCK_UNIT_SHIFT = 2, CLOCK_UNIT_MASK = 3 };

/* The manual promises 1024 bytes for every reply, but most are read into 256 or fewer. */
enum { SHORT_REPLY_SIZE = 200, PATH_REPLY_SIZE = 256, LONG_REPLY_SIZE = 1024 };

enum { MAX_PATH_SQUARES = 12 };

typedef struct {
    int x, y;
} Cell;

typedef struct {
    int jumps, new_piece, old_piece;
    Cell from, to;
    Cell path[MAX_PATH_SQUARES];
    Cell captured[MAX_PATH_SQUARES];
    int captured_pieces[MAX_PATH_SQUARES];
} MoveDescription;

/* Plays a move on `board`. `clock` has the time left in its high half, the increment in its low. */
__declspec(dllexport) int WINAPI getmove(Board board, int color, double seconds,
                                         char status[LONG_REPLY_SIZE], int *play_now, int flags,
                                         int clock, MoveDescription *move);

/* Returns whether the command is known. The reply to one that is not must be "?". */
__declspec(dllexport) int WINAPI enginecommand(const char *command, char *reply);

/* `set gamehist`, for the next getmove: a FEN, then the moves since a capture or a man's move. */
void keep_history(const char *record);
