/* `get` and `set`: the controls of CheckerBoard's dialogs, and any option by the engine's name for
   it. Each returns false for a name that the engine has no use for. */

#pragma once

#include "text.h"

bool dialogs_get(const char *name, Text *reply);

/* The reply is the new value, or why it was refused. */
bool dialogs_set(const char *name, const char *value, Text *reply);
