#include "channel.h"

#include <string.h>

#include "wine.h"

enum { PIPE_BYTES = 1 << 16 };

/* The engine's output needs a named pipe, since a read from a nameless one cannot time out. */
static bool make_pipes(Channel *channel, STARTUPINFOW *child) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    if (!CreatePipe(&child->hStdInput, &channel->to_engine, &inherited, PIPE_BYTES)) return false;
    SetHandleInformation(channel->to_engine, HANDLE_FLAG_INHERIT, 0);

    Text name;
    LARGE_INTEGER now;
    QueryPerformanceCounter(&now);
    text_set(&name, "\\\\.\\pipe\\crownhead-%lu-%lld", GetCurrentThreadId(), now.QuadPart);
    HANDLE pipe = CreateNamedPipeA(
        name.chars, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, 0, PIPE_BYTES, 0, NULL);
    if (pipe == INVALID_HANDLE_VALUE) return false;
    channel->from_engine = pipe;
    pipe = CreateFileA(name.chars, GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0, &inherited,
                       OPEN_EXISTING, 0, NULL);
    if (pipe == INVALID_HANDLE_VALUE) return false;
    child->hStdOutput = child->hStdError = pipe;
    return true;
}

static bool make_sockets(Channel *channel, STARTUPINFOW *child) {
    if (!wine_socket_pair(&channel->to_engine, &child->hStdInput)) return false;
    channel->from_engine = channel->to_engine;
    child->hStdOutput = child->hStdError = child->hStdInput;
    return true;
}

static void close_ends(HANDLE one, HANDLE other) {
    if (one) CloseHandle(one);
    if (other && other != one) CloseHandle(other);
}

static bool start_process(Channel *channel, const Launch *launch, STARTUPINFOW *child) {
    Text command = {0};
    if (channel->is_native) wine_native_command(&command);
    text_add(&command, "\"%s\" %s", launch->program.chars, launch->arguments.chars);
    wchar_t wide_command[TEXT_SIZE], folder[TEXT_SIZE];
    text_to_wide(command.chars, wide_command);
    text_to_wide(launch->folder.chars, folder);

    /* With CREATE_NO_WINDOW, Wine withholds the socket from a native child. */
    DWORD flags = channel->is_native ? DETACHED_PROCESS : CREATE_NO_WINDOW;
    PROCESS_INFORMATION started = {0};
    if (!CreateProcessW(NULL, wide_command, NULL, NULL, TRUE, flags, NULL, folder, child,
                        &started)) {
        return false;
    }
    if (started.hThread) CloseHandle(started.hThread);
    channel->process = started.hProcess;
    return true;
}

static void describe_last_error(Text *cause) {
    wchar_t message[TEXT_SIZE] = {0};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                   GetLastError(), 0, message, TEXT_SIZE - 1, NULL);
    message[wcscspn(message, L".\r\n")] = 0;
    text_from_wide(cause, message);
}

bool channel_open(Channel *channel, const Launch *launch, Text *cause) {
    *channel = (Channel){.is_native = wine_is_native(launch->program.chars)};
    STARTUPINFOW child = {.cb = sizeof child, .dwFlags = STARTF_USESTDHANDLES};
    bool is_open = (channel->is_native ? make_sockets : make_pipes)(channel, &child) &&
                   start_process(channel, launch, &child);
    if (!is_open) {
        describe_last_error(cause);
        channel_close(channel);
    }
    /* Once the engine alone holds its ends, its death is an end of file here. */
    close_ends(child.hStdInput, child.hStdOutput);
    return is_open;
}

void channel_close(Channel *channel) {
    if (channel->process) {
        TerminateProcess(channel->process, 1);
        CloseHandle(channel->process);
    } else if (channel->is_native) {
        channel_send(channel, "quit");
    }
    close_ends(channel->to_engine, channel->from_engine);
    *channel = (Channel){0};
}

/* Waits for a read or write, or gives it up. None is ever left pending, because the thread that
   began it may end. Returns the error, or 0. */
static DWORD complete(HANDLE file, BOOL is_done, OVERLAPPED *transfer, DWORD wait_ms,
                      DWORD *count) {
    DWORD error = is_done ? 0 : GetLastError();
    if (error == ERROR_IO_PENDING) {
        if (WaitForSingleObject(transfer->hEvent, wait_ms) == WAIT_TIMEOUT) CancelIo(file);
        error = GetOverlappedResult(file, transfer, count, TRUE) ? 0 : GetLastError();
    }
    CloseHandle(transfer->hEvent);
    return error;
}

static OVERLAPPED new_transfer(void) {
    return (OVERLAPPED){.hEvent = CreateEventA(NULL, TRUE, FALSE, NULL)};
}

void channel_send(Channel *channel, const char *line) {
    if (!channel->to_engine) return;
    /* A line break inside a user's text must not start another command. */
    char bytes[TEXT_SIZE];
    DWORD length = 0, count;
    for (; line[length] && length < TEXT_SIZE - 1; length++) {
        bytes[length] = strchr("\r\n", line[length]) ? ' ' : line[length];
    }
    bytes[length++] = '\n';
    OVERLAPPED transfer = new_transfer();
    BOOL is_done = WriteFile(channel->to_engine, bytes, length, &count, &transfer);
    complete(channel->to_engine, is_done, &transfer, 1000, &count);
}

/* A line that fills the buffer comes in pieces. */
static bool take_line(Channel *channel, Text *line) {
    char *end = memchr(channel->unread, '\n', channel->unread_length);
    if (!end && channel->unread_length < sizeof channel->unread) return false;
    size_t length = end ? (size_t)(end - channel->unread) + 1 : channel->unread_length;
    text_set(line, "%.*s", (int)length, channel->unread);
    line->chars[strcspn(line->chars, "\r\n")] = 0;
    channel->unread_length -= length;
    memmove(channel->unread, channel->unread + length, channel->unread_length);
    return true;
}

Reception channel_receive(Channel *channel, DWORD wait_ms, Text *line) {
    while (!take_line(channel, line)) {
        DWORD room = (DWORD)(sizeof channel->unread - channel->unread_length), count = 0;
        OVERLAPPED transfer = new_transfer();
        BOOL is_done = ReadFile(channel->from_engine, channel->unread + channel->unread_length,
                                room, &count, &transfer);
        DWORD error = complete(channel->from_engine, is_done, &transfer, wait_ms, &count);
        if (error == ERROR_OPERATION_ABORTED) return SILENCE;
        if (error || !count) return ENDED;
        channel->unread_length += count;
    }
    return LINE;
}
