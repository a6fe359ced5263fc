/* A search's `info` lines, as the text of CheckerBoard's status bar. */

#pragma once

#include "interface.h"
#include "text.h"

typedef struct {
    /* The GUI's buffer, and a warning to show in it. */
    char *status;
    const char *warning;
    /* The last `info` line of the best move, and the scores of the others. */
    Text best, others;
} Progress;

void progress_hear(Progress *progress, const char *line);

/* Puts `text` in the status bar. */
void progress_say(Progress *progress, const char *text);

/* Shows the best line, after `remark` if that is not empty. */
void progress_show(Progress *progress, const char *remark);

/* WIN or LOSS if the search has proved it, or else UNKNOWN. */
Result progress_result(const Progress *progress);

/* The best move so far; empty if there is none. */
void progress_best_move(const Progress *progress, Text *move);
