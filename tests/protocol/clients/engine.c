/* A CheckerBoard engine that knows only 11-15, and misbehaves as its option `fault` asks. */

#include <stdio.h>
#include <string.h>
#include <windows.h>

static char fault[256];

static HKEY settings(void) {
    HKEY key;
    RegCreateKeyA(HKEY_CURRENT_USER, "Software\\Crownhead\\Test engine", &key);
    return key;
}

__declspec(dllexport) int WINAPI enginecommand(const char *command, char *reply) {
    DWORD size = 256;
    printf("moved chatter with no end of line");
    fflush(stdout);
    if (!strcmp(command, "name")) return sprintf(reply, "Test\nengine");
    if (!strcmp(command, "get fault") || sscanf(command, "set fault %s", fault)) return 1;
    if (!strncmp(command, "set dbpath ", 11)) {
        return !RegSetValueExA(settings(), "dbpath", 0, REG_SZ, command + 11, strlen(command) - 10);
    }
    if (!strcmp(command, "get dbpath")) {
        RegQueryValueExA(settings(), "dbpath", NULL, NULL, reply, &size);
        return 1;
    }
    strcpy(reply, "?");
    return 0;
}

__declspec(dllexport) int WINAPI getmove(int board[8][8], int color, double seconds, char *status,
                                         volatile int *play_now, int flags, int clock, void *move) {
    if (color == 1) { /* the search that is thrown away */
        board[6][4] = board[7][5];
        board[7][5] = 0;
        return 3;
    }
    *play_now = 0;
    sprintf(status, "depth %d value=%.0f nodes %u", flags, seconds, (unsigned)clock);
    if (!strcmp(fault, "crash")) *(volatile int *)0 = 0;
    if (!strcmp(fault, "hang")) Sleep(INFINITE);
    while (seconds > 1e6 && !*play_now) Sleep(1);
    board[3][3] = board[2][2];
    board[2][2] = strcmp(fault, "illegal") ? 0 : 6;
    return 3;
}
