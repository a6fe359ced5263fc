/* What it takes to run a native Linux or macOS program from under Wine. */

#pragma once

#include <windows.h>

#include "text.h"

/* Whether this is Wine, and `program` is named by a Unix path. */
bool wine_is_native(const char *program);

/* The start of a command line, to be followed by a native program and its arguments. */
void wine_native_command(Text *command);

/* Leaves the path alone if it cannot be converted. */
void wine_to_unix_path(Text *path);

/* Two connected sockets, of which only `theirs` can be inherited. Wine's pipes do not reach a
   native child, but its sockets are real ones. */
bool wine_socket_pair(HANDLE *ours, HANDLE *theirs);
