/* Stands in for CheckerBoard: loads the DLL that it is given, and calls it as lines on standard
   input say. It declares the interface afresh, so as not to share a mistake with the bridge.

   command TEXT    answers with enginecommand's result, and its reply with | for a line break
   getmove COLOR SECONDS FLAGS CLOCK CELL...    starts a search on a thread of its own
   status          answers with the status text as it is now
   playnow         interrupts the search
   wait            answers with the result, the 64 cells and the 67 numbers of the move
   unload          frees the DLL */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { CELLS = 64, MOVE_NUMBERS = 67, TEXT_BYTES = 1024 };

typedef int WINAPI GetMove(int *, int, double, char *, int *, int, int, int *);
typedef int WINAPI EngineCommand(const char *, char *);

static GetMove *getmove;
static EngineCommand *enginecommand;
static HANDLE thread;
static struct {
    int cells[CELLS], color, play_now, flags, clock, move[MOVE_NUMBERS], result;
    double seconds;
    char status[TEXT_BYTES];
} search;

static DWORD WINAPI run_search(void *unused) {
    search.result = getmove(search.cells, search.color, search.seconds, search.status,
                            &search.play_now, search.flags, search.clock, search.move);
    return 0;
}

static void start_search(char *numbers) {
    memset(&search, 0, sizeof search);
    search.color = strtol(numbers, &numbers, 10);
    search.seconds = strtod(numbers, &numbers);
    search.flags = strtol(numbers, &numbers, 10);
    search.clock = (int)strtoul(numbers, &numbers, 10);
    for (int cell = 0; cell < CELLS; cell++) search.cells[cell] = strtol(numbers, &numbers, 10);
    thread = CreateThread(NULL, 0, run_search, NULL, 0, NULL);
}

static void finish_search(void) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    printf("%d", search.result);
    for (int cell = 0; cell < CELLS; cell++) printf(" %d", search.cells[cell]);
    for (int index = 0; index < MOVE_NUMBERS; index++) printf(" %d", search.move[index]);
}

static void send_command(const char *command) {
    char reply[TEXT_BYTES] = "";
    int result = enginecommand(command, reply);
    for (char *end = reply; (end = strchr(end, '\n'));) *end = '|';
    printf("%d %s", result, reply);
}

int wmain(int count, wchar_t **arguments) {
    HMODULE dll = LoadLibraryW(arguments[1]);
    getmove = (GetMove *)GetProcAddress(dll, "getmove");
    enginecommand = (EngineCommand *)GetProcAddress(dll, "enginecommand");
    if (!getmove || !enginecommand) return 1;

    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\r\n")] = 0;
        if (!strncmp(line, "command ", 8)) send_command(line + 8);
        if (!strncmp(line, "getmove ", 8)) start_search(line + 8);
        if (!strcmp(line, "status")) printf("%s", search.status);
        if (!strcmp(line, "playnow")) search.play_now = 1;
        if (!strcmp(line, "wait")) finish_search();
        if (!strcmp(line, "unload")) FreeLibrary(dll);
        printf("\n");
        fflush(stdout);
    }
    return 0;
}
