/* Loads a CheckerBoard engine's DLL, and makes the calls that ../checkerboard.py asks for.

   Request                                  Answer, in UTF-8
   (none)                                   ready
   command TEXT                             reply RESULT TEXT
   getmove CELLS COLOR SECONDS FLAGS CLOCK  status TEXT, as it changes; then moved CELLS
   stop                                     (none): sets `playnow`. Once that is set, by either
                                            side, a status is headed `stopped`

   CELLS is a hexadecimal digit for each of the board's 64 cells, in the order of memory.
   The process ends with its input. */

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>

#include "../../checkerboard/bridge/interface.h"
#include "registry.h"

/* Engines overrun the sizes that the manual gives, so the buffers are far larger. */
enum { TEXT_SIZE = 1 << 14, CELL_COUNT = 64, STACK_BYTES = 16 << 20 };
enum { MIN_POLL_MS = 2, MAX_POLL_MS = 200 };

typedef void (*AnyFunction)(void);
typedef int(WINAPI *GetMove)(Board, int, double, char *, volatile int *, int, int, void *);
typedef int(WINAPI *EngineCommand)(char *, char *);

static GetMove engine_getmove;
static EngineCommand engine_command;
static HANDLE answers;
static volatile int must_stop;
static struct {
    Board board;
    int color;
    double seconds;
    unsigned flags, clock;
    volatile int play_now;
    char status[TEXT_SIZE];
    MoveDescription move;
} search;

static void write_line(HANDLE stream, const char *text) {
    char line[TEXT_SIZE + 64];
    DWORD written;
    WriteFile(stream, line, (DWORD)sprintf(line, "%s\n", text), &written, NULL);
}

static void recode(char text[TEXT_SIZE], UINT from, UINT to) {
    wchar_t wide[TEXT_SIZE] = {0};
    MultiByteToWideChar(from, 0, text, -1, wide, TEXT_SIZE - 1);
    WideCharToMultiByte(to, 0, wide, -1, text, TEXT_SIZE - 1, NULL, NULL);
}

static void answer(const char *heading, const char *engine_text) {
    char line[TEXT_SIZE] = {0};
    sprintf(line, "%s %.*s", heading, TEXT_SIZE / 4, engine_text);
    for (char *end = line; (end = strpbrk(end, "\r\n"));) *end = ' ';
    recode(line, CP_ACP, CP_UTF8);
    write_line(answers, line);
}

static int give_up(const char *format, unsigned long code) {
    char cause[128];
    sprintf(cause, format, code);
    write_line(GetStdHandle(STD_ERROR_HANDLE), cause);
    TerminateProcess(GetCurrentProcess(), 1);
    return 1;
}

/* Left to the system, a crash would open a dialog or a debugger, and wait. */
static LONG WINAPI report_crash(EXCEPTION_POINTERS *crash) {
    return give_up("\nthe DLL raised exception 0x%08lX", crash->ExceptionRecord->ExceptionCode);
}

static DWORD WINAPI think(void *unused) {
    (void)unused;
    engine_getmove(search.board, search.color, search.seconds, search.status, &search.play_now,
                   (int)search.flags, (int)search.clock, &search.move);
    return 0;
}

/* Each search has a thread of its own, as in CheckerBoard. This one passes its status on. */
static DWORD WINAPI watch_search(void *unused) {
    char shown[LONG_REPLY_SIZE] = "", cells[CELL_COUNT + 1] = "";
    HANDLE thread =
        CreateThread(NULL, STACK_BYTES, think, unused, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    for (DWORD polls = 0, waiting = WAIT_TIMEOUT; waiting == WAIT_TIMEOUT; polls++) {
        waiting = WaitForSingleObject(thread, min(MIN_POLL_MS + polls, MAX_POLL_MS));
        /* Some engines clear the flag as they start. */
        if (must_stop) search.play_now = 1;
        if (strncmp(shown, search.status, sizeof shown - 1)) {
            memcpy(shown, search.status, sizeof shown - 1);
            answer(search.play_now ? "stopped" : "status", shown);
        }
    }
    CloseHandle(thread);
    for (int index = 0; index < CELL_COUNT; index++) {
        unsigned cell = (unsigned)search.board[index / 8][index % 8];
        cells[index] = cell < 16 ? "0123456789abcdef"[cell] : '?';
    }
    answer("moved", cells);
    return 0;
}

static void start_search(const char *request) {
    memset(&search, 0, sizeof search);
    must_stop = 0;
    for (int index = 0; index < CELL_COUNT; index++) {
        sscanf(request + index, "%1x", (unsigned *)&search.board[index / 8][index % 8]);
    }
    sscanf(request + CELL_COUNT, "%d %lf %u %u", &search.color, &search.seconds, &search.flags,
           &search.clock);
    CloseHandle(CreateThread(NULL, 0, watch_search, NULL, 0, NULL));
}

static void pass_command(char *command) {
    char reply[TEXT_SIZE] = {0};
    answer(engine_command(command, reply) ? "reply 1" : "reply 0", reply);
}

/* Engines print to standard output, so the answers take that stream away from them. */
static void take_standard_output(void) {
    answers = (HANDLE)_get_osfhandle(_dup(1));
    _dup2(_open("NUL", _O_WRONLY), 1);
    SetStdHandle(STD_OUTPUT_HANDLE, (HANDLE)_get_osfhandle(1));
}

static void load(const wchar_t *path) {
    wchar_t full_path[TEXT_SIZE];
    GetFullPathNameW(path, TEXT_SIZE, full_path, NULL);
    HMODULE dll = LoadLibraryExW(full_path, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!dll && GetLastError() == ERROR_MOD_NOT_FOUND) give_up("it needs another DLL", 0);
    if (!dll) give_up("it cannot be loaded (error %lu)", GetLastError());
    engine_getmove = (GetMove)(AnyFunction)GetProcAddress(dll, "getmove");
    engine_command = (EngineCommand)(AnyFunction)GetProcAddress(dll, "enginecommand");
    if (!engine_getmove || !engine_command) give_up("it lacks getmove or enginecommand", 0);
    keep_settings_in_memory(dll);
}

int wmain(int count, wchar_t **arguments) {
    static char line[TEXT_SIZE];
    if (count != 2) return give_up("usage: host64 ENGINE.dll", 0);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetUnhandledExceptionFilter(report_crash);
    take_standard_output();
    load(arguments[1]);
    write_line(answers, "ready");
    while (fgets(line, sizeof line, stdin) && strcmp(line, "quit\n")) {
        line[strcspn(line, "\n")] = '\0';
        recode(line, CP_UTF8, CP_ACP);
        if (!strncmp(line, "command ", 8)) pass_command(line + 8);
        if (!strncmp(line, "getmove ", 8)) start_search(line + 8);
        if (!strcmp(line, "stop")) search.play_now = must_stop = 1;
    }
    return 0;
}
