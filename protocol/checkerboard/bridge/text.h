/* Bounded strings. All text is UTF-8 inside the bridge, and CheckerBoard's is in the code page. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Room for 250 king moves of game history, and for any line that the engine sends. */
enum { TEXT_SIZE = 2048 };

/* A string that is cut short where it would overflow. `{0}` is an empty one. */
typedef struct {
    char chars[TEXT_SIZE];
} Text;

#define PRINTF_LIKE __attribute__((format(__MINGW_PRINTF_FORMAT, 2, 3)))

PRINTF_LIKE void text_set(Text *text, const char *format, ...);
PRINTF_LIKE void text_add(Text *text, const char *format, ...);

/* What follows `prefix` if `string` starts with it, or NULL. */
const char *after_prefix(const char *string, const char *prefix);

/* What follows the first `marker` in `string`, or NULL. */
const char *after_marker(const char *string, const char *marker);

/* The number after `marker`, or 0. */
long long number_after(const char *string, const char *marker);

/* Moves the first word of `string` to `word`, and returns the rest with no leading space. */
const char *take_word(const char *string, Text *word);

void text_from_wide(Text *text, const wchar_t *wide);
void text_to_wide(const char *string, wchar_t wide[TEXT_SIZE]);
void text_from_gui(Text *text, const char *string);

/* `buffer` is a whole string at every moment, as the GUI may be reading it. */
void text_to_gui(const char *string, char *buffer, size_t size);
