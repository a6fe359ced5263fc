/* What outlasts a run. Both kinds go by the DLL's file name, so each copy has its own.

   Which program to start is in NAME.ini beside the DLL, which the installer writes. The options
   are in the user's registry, since CheckerBoard's folder is seldom the user's to write in. */

#pragma once

#include <windows.h>

#include "text.h"

typedef struct {
    Text program, arguments;
    /* The DLL's folder, which the engine runs in. */
    Text folder;
} Launch;

void settings_locate(HMODULE dll);

/* Without a settings file, the program is `crownhead` on the PATH. */
void settings_read_launch(Launch *launch);

/* Without its folder or `.dll`. */
const char *settings_dll_name(void);

/* Leaves `value` alone if the option has never been saved. */
void settings_load_option(const char *name, Text *value);
bool settings_save_option(const char *name, const char *value);
