/* CheckerBoard's commands. They come from any of its threads, and none waits for a search. */

#include <string.h>

#include "dialogs.h"
#include "engine.h"
#include "interface.h"
#include "settings.h"

#define ENGLISH_CHECKERS "21"
#define USUAL_DLL_NAME "crownhead64"
#define HELP_FILE "crownhead.htm"

/* Match titles cut a name there. */
enum { MAX_NAME_LENGTH = 30 };

static void tell_name(Text *reply) {
    Text name;
    engine_name(&name);
    if (!*name.chars) {
        text_set(&name, "Crownhead (not running)");
    } else if (_stricmp(settings_dll_name(), USUAL_DLL_NAME)) {
        /* A match between two copies has to tell them apart. */
        text_add(&name, " %s", settings_dll_name());
    }
    text_set(reply, "%.*s", MAX_NAME_LENGTH, name.chars);
}

static void tell_about(Text *reply) {
    Text trouble = {0};
    Option option;
    if (engine_try_to_hold()) {
        text_set(&trouble, "%s", engine_prepare() ? engine_warning() : engine_failure());
        engine_release();
    }
    tell_name(reply);
    text_add(reply, "\nAn engine for English checkers, under the MIT licence.\n\n");
    if (*trouble.chars) text_add(reply, "%s\n\n", trouble.chars);
    for (int index = 0; options_at(index, &option); index++) {
        text_add(reply, "%s = %s\n", option.name, option.value.chars);
    }
    text_add(reply, "\nChange any option with the engine command: set NAME VALUE");
}

static void evaluate(const char *fen, Text *reply) {
    Text command;
    if (!engine_try_to_hold()) {
        text_set(reply, "The engine is searching.");
        return;
    }
    text_set(&command, "position fen %s", fen);
    if (!engine_prepare() || !engine_ask(command.chars, reply) || !engine_ask("eval", reply)) {
        text_set(reply, "%s", engine_failure());
    }
    engine_release();
}

static bool get(const char *name, Text *reply) {
    if (!_stricmp(name, "gametype")) {
        text_set(reply, ENGLISH_CHECKERS);
    } else if (!_stricmp(name, "protocolversion")) {
        text_set(reply, "2");
    } else if (!_stricmp(name, "cpus")) {
        text_set(reply, "%lu", GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
    } else {
        return dialogs_get(name, reply);
    }
    return true;
}

static bool set(const char *name, const char *value, Text *reply) {
    if (!_stricmp(name, "gamehist")) {
        keep_history(value);
        return true;
    }
    if (!_stricmp(name, "gametype")) return !strcmp(value, ENGLISH_CHECKERS);
    return dialogs_set(name, value, reply);
}

/* Returns the size of the buffer that the GUI has for this reply; 0 for an unknown command. */
static size_t obey(const char *command, Text *reply) {
    Text verb, name;
    const char *rest = take_word(command, &verb), *value = take_word(rest, &name);
    if (!_stricmp(verb.chars, "get")) return get(name.chars, reply) ? PATH_REPLY_SIZE : 0;
    if (!_stricmp(verb.chars, "set")) return set(name.chars, value, reply) ? SHORT_REPLY_SIZE : 0;
    if (!_stricmp(verb.chars, "name")) {
        tell_name(reply);
        return SHORT_REPLY_SIZE;
    }
    if (!_stricmp(verb.chars, "help")) {
        text_set(reply, HELP_FILE);
        return SHORT_REPLY_SIZE;
    }
    if (!_stricmp(verb.chars, "about")) {
        tell_about(reply);
        return LONG_REPLY_SIZE;
    }
    if (!_stricmp(verb.chars, "staticevaluation")) {
        evaluate(rest, reply);
        return LONG_REPLY_SIZE;
    }
    return 0;
}

int WINAPI enginecommand(const char *command, char *reply) {
    Text decoded, answer = {0};
    text_from_gui(&decoded, command);
    engine_meet();
    size_t size = obey(decoded.chars, &answer);
    text_to_gui(size ? answer.chars : "?", reply, size ? size : SHORT_REPLY_SIZE);
    return size != 0;
}
