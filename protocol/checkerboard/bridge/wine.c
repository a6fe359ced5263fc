#include <winsock2.h>

#include "wine.h"

#include <ctype.h>

typedef void (*AnyFunction)(void);

static AnyFunction wine_function(const char *name) {
    return (AnyFunction)GetProcAddress(GetModuleHandleA("kernel32"), name);
}

bool wine_is_native(const char *program) {
    return program[0] == '/' && wine_function("wine_get_dos_file_name");
}

/* A dying engine says why on standard error, which Wine does not pass on, so a shell redirects it.
   The shell then lingers, since closing a socket with unread input can lose what was last sent. */
void wine_native_command(Text *command) {
    wchar_t *(*convert)(const char *) =
        (wchar_t *(*)(const char *))wine_function("wine_get_dos_file_name");
    wchar_t *converted = convert("/bin/sh");
    Text shell;
    text_from_wide(&shell, converted ? converted : L"sh");
    HeapFree(GetProcessHeap(), 0, converted);
    text_set(command, "\"%s\" -c \"exec 2>&1; \\\"$@\\\" || sleep 1\" sh ", shell.chars);
}

void wine_to_unix_path(Text *path) {
    if (!isalpha((unsigned char)path->chars[0]) || path->chars[1] != ':') return;
    char *(*convert)(const wchar_t *) =
        (char *(*)(const wchar_t *))wine_function("wine_get_unix_file_name");
    wchar_t wide[TEXT_SIZE];
    text_to_wide(path->chars, wide);
    char *converted = convert(wide);
    if (converted) text_set(path, "%s", converted);
    HeapFree(GetProcessHeap(), 0, converted);
}

static bool is_connected_to(SOCKET accepted, SOCKET caller) {
    struct sockaddr_in peer, own;
    int size = sizeof peer;
    return !getpeername(accepted, (struct sockaddr *)&peer, &size) &&
           !getsockname(caller, (struct sockaddr *)&own, &size) && peer.sin_port == own.sin_port &&
           peer.sin_addr.s_addr == own.sin_addr.s_addr;
}

static void prepare_end(SOCKET end, DWORD inheritance) {
    /* Short lines would otherwise wait 40 ms for each other. */
    BOOL yes = TRUE;
    setsockopt(end, IPPROTO_TCP, TCP_NODELAY, (const char *)&yes, sizeof yes);
    SetHandleInformation((HANDLE)end, HANDLE_FLAG_INHERIT, inheritance);
}

bool wine_socket_pair(HANDLE *ours, HANDLE *theirs) {
    WSADATA unused;
    if (WSAStartup(MAKEWORD(2, 2), &unused)) return false;
    struct sockaddr_in loopback = {.sin_family = AF_INET};
    loopback.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    struct sockaddr *address = (struct sockaddr *)&loopback;
    int size = sizeof loopback;

    SOCKET listener = socket(AF_INET, SOCK_STREAM, 0), caller = socket(AF_INET, SOCK_STREAM, 0);
    bool has_called = !bind(listener, address, size) && !getsockname(listener, address, &size) &&
                      !listen(listener, 1) && !connect(caller, address, size);
    SOCKET accepted = has_called ? accept(listener, NULL, NULL) : INVALID_SOCKET;
    closesocket(listener);
    /* Another program could have called first. */
    if (!is_connected_to(accepted, caller)) {
        closesocket(accepted);
        closesocket(caller);
        return false;
    }
    prepare_end(accepted, 0);
    prepare_end(caller, HANDLE_FLAG_INHERIT);
    *ours = (HANDLE)accepted;
    *theirs = (HANDLE)caller;
    return true;
}
