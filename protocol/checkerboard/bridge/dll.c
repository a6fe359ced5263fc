/* A CheckerBoard engine that passes everything on to `crownhead`, running as a process of its own.

   CheckerBoard calls getmove.c and commands.c. They talk to the engine through engine.c, over
   channel.c. The state is in static variables, since the interface has no handle to keep it by. */

#include "engine.h"
#include "settings.h"

BOOL WINAPI DllMain(HINSTANCE dll, DWORD reason, void *unused) {
    (void)unused;
    if (reason == DLL_PROCESS_ATTACH) settings_locate(dll);
    if (reason == DLL_PROCESS_DETACH) engine_end();
    return TRUE;
}
