#include "options.h"

#include <stdio.h>
#include <string.h>

#include "settings.h"

enum { MAX_OPTIONS = 64 };

/* CheckerBoard ends a game a ply sooner than the usual rule does. */
#define CHECKERBOARD_DRAW_PLIES "79"

/* CheckerBoard knows one game, and does not ponder. */
static const char *const HIDDEN[] = {"Game", "Width", "Height", "Ponder"};

static Option options[MAX_OPTIONS];
static int count;
static SRWLOCK lock = SRWLOCK_INIT;

/* `count` if there is no such option. */
static int index_of(const char *name) {
    int index = 0;
    while (index < count && _stricmp(options[index].name, name)) index++;
    return index;
}

static bool read_declaration(const char *line, Option *option) {
    const char *default_value = after_marker(line, " default ");
    if (!default_value || sscanf(line, "option name %63s", option->name) != 1) return false;
    for (size_t index = 0; index < ARRAYSIZE(HIDDEN); index++) {
        if (!strcmp(option->name, HIDDEN[index])) return false;
    }
    option->is_path = strstr(line, " type string ");
    option->max = number_after(line, " max ");
    if (!option->is_path) {
        take_word(default_value, &option->value);
    } else if (strcmp(default_value, "<empty>")) {
        text_set(&option->value, "%s", default_value);
    }
    return true;
}

void options_declare(const char *line) {
    Option option = {0};
    if (!read_declaration(line, &option)) return;
    Text default_value = option.value;
    if (!strcmp(option.name, "DrawPlies")) text_set(&option.value, CHECKERBOARD_DRAW_PLIES);
    settings_load_option(option.name, &option.value);
    option.is_pending = strcmp(option.value.chars, default_value.chars);

    AcquireSRWLockExclusive(&lock);
    int index = index_of(option.name);
    if (index < MAX_OPTIONS) {
        options[index] = option;
        count += index == count;
    }
    ReleaseSRWLockExclusive(&lock);
}

bool options_find(const char *name, Option *option) {
    for (int index = 0; options_at(index, option); index++) {
        if (!_stricmp(option->name, name)) return true;
    }
    return false;
}

bool options_at(int index, Option *option) {
    AcquireSRWLockShared(&lock);
    bool is_found = index < count;
    if (is_found) *option = options[index];
    ReleaseSRWLockShared(&lock);
    return is_found;
}

bool options_store(const char *name, const char *value, bool is_pending) {
    AcquireSRWLockExclusive(&lock);
    int index = index_of(name);
    if (index < count) {
        text_set(&options[index].value, "%s", value);
        options[index].is_pending = is_pending;
    }
    ReleaseSRWLockExclusive(&lock);
    return settings_save_option(name, value);
}

bool options_take_pending(Option *option) {
    AcquireSRWLockExclusive(&lock);
    int index = 0;
    while (index < count && !options[index].is_pending) index++;
    bool is_found = index < count;
    if (is_found) {
        options[index].is_pending = false;
        *option = options[index];
    }
    ReleaseSRWLockExclusive(&lock);
    return is_found;
}
