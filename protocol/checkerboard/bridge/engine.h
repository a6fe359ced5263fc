/* The conversation with the engine, in UCI. No wait is endless: an engine that dies or falls silent
   is dropped, `engine_failure` says why, and `engine_prepare` starts another. */

#pragma once

#include "options.h"
#include "progress.h"

/* A thread must hold the engine to call the functions after these. Once `*play_now` is set, the
   holder's waits are cut short. */
void engine_hold(const volatile int *play_now);
bool engine_try_to_hold(void);
void engine_release(void);

/* Starts the engine unless it is running, and sends it the pending options. */
bool engine_prepare(void);

/* Sends a command, and gathers what the engine says to it, a line each. False also for an error. */
bool engine_ask(const char *command, Text *answer);

bool engine_set_option(const Option *option, const char *value);

/* Sends a `go` that should end within `seconds`, passes on each `info` line, and gives the move. */
bool engine_search(const char *go, double seconds, Progress *progress, Text *move);

/* Why the last call failed. */
const char *engine_failure(void);

/* A trouble that the engine lives with, such as a saved option that it refuses; or "". */
const char *engine_warning(void);

/* These need no hold. The name is empty until an engine has given one. */
void engine_name(Text *name);

/* Prepares it once, for its name and options. One that fails is tried again only when the user
   asks for something, as the GUI repeats its questions at every move. */
void engine_meet(void);
