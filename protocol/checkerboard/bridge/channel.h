/* The engine's process, and lines to and from it: by pipes, or to a native one by a socket. */

#pragma once

#include "settings.h"

typedef struct {
    /* A socket is both. They are NULL while the channel is closed. */
    HANDLE to_engine, from_engine;
    /* Wine gives none for a native process. */
    HANDLE process;
    bool is_native;
    char unread[TEXT_SIZE];
    size_t unread_length;
} Channel;

typedef enum { LINE, SILENCE, ENDED } Reception;

/* On failure, `cause` says why. */
bool channel_open(Channel *channel, const Launch *launch, Text *cause);
void channel_close(Channel *channel);

/* A failure is left for `channel_receive` to find, after the engine's last words. */
void channel_send(Channel *channel, const char *line);
Reception channel_receive(Channel *channel, DWORD wait_ms, Text *line);
