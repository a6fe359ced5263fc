/* Engines save each option in the registry as it is set. There it would outlast a match, change
   the user's own CheckerBoard, and reach another entry of the same DLL. */

#pragma once

#include <windows.h>

/* From now on the values that `dll` saves are seen by it alone, and end with the process. */
void keep_settings_in_memory(HMODULE dll);
