/* The options that the engine declares, with the user's values. Safe from any thread, so that the
   GUI's questions never wait for a search. */

#pragma once

#include "text.h"

typedef struct {
    char name[64];
    Text value;
    long long max;
    bool is_path;
    /* Whether the running engine has yet to hear the value. */
    bool is_pending;
} Option;

/* Takes in an `option name ...` line of the handshake. */
void options_declare(const char *line);

/* By its name in any letter case. */
bool options_find(const char *name, Option *option);

/* Counting from 0; false past the last. */
bool options_at(int index, Option *option);

/* Keeps a value, for later runs too. False if it will last for this run only. */
bool options_store(const char *name, const char *value, bool is_pending);

/* Hands out each pending option once. */
bool options_take_pending(Option *option);
