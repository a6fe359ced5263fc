#include "engine.h"

#include <string.h>

#include "channel.h"
#include "wine.h"

enum {
    /* How often `play_now` is looked at. */
    POLL_MS = 10,
    /* Enough for a cold start, or to clear a large table. */
    ANSWER_MS = 20000,
    /* CheckerBoard waits about a second for a search that it has aborted. */
    STOP_MS = 900,
    OVERRUN_MS = 5000,
};

#define ERROR_PREFIX "info string error: "
/* The end of an error about a damaged file, which the engine plays on without. */
#define LEFT_OUT "; left out"

static SRWLOCK hold = SRWLOCK_INIT, name_lock = SRWLOCK_INIT;
static const volatile int *hurry;
static Channel channel;
static bool was_prepared;
static Text reported_name, failure, warning;
/* The last line that was not the protocol's, such as the end of a traceback. */
static Text last_words;

void engine_hold(const volatile int *play_now) {
    AcquireSRWLockExclusive(&hold);
    hurry = play_now;
}

bool engine_try_to_hold(void) {
    return TryAcquireSRWLockExclusive(&hold);
}

void engine_release(void) {
    hurry = NULL;
    ReleaseSRWLockExclusive(&hold);
}

static bool drop(const char *cause) {
    text_set(&failure, "%s%s%s", cause, *last_words.chars ? ": " : "", last_words.chars);
    channel_close(&channel);
    return false;
}

typedef struct {
    ULONGLONG deadline;
    /* A search is told to stop at the deadline or by `play_now`, and then has STOP_MS more. */
    bool is_search, is_hurried;
} Wait;

static bool receive(Wait *wait, Text *line) {
    for (;;) {
        ULONGLONG now = GetTickCount64();
        bool is_late = now > wait->deadline;
        if (!wait->is_hurried && (is_late || (hurry && *hurry))) {
            if (wait->is_search) channel_send(&channel, "stop");
            *wait = (Wait){now + STOP_MS, wait->is_search, true};
        } else if (is_late) {
            return drop("the engine does not answer");
        }
        Reception reception = channel_receive(&channel, POLL_MS, line);
        if (reception == ENDED) return drop("the engine has quit");
        if (reception == LINE) return true;
    }
}

static void note_stray(const Text *line) {
    if (*line->chars) last_words = *line;
}

/* Whether the line is a refusal, whose cause is then the failure. */
static bool note_refusal(const Text *line) {
    const char *error = after_prefix(line->chars, ERROR_PREFIX);
    if (!error) return false;
    bool is_refusal = !strstr(error, LEFT_OUT);
    text_set(is_refusal ? &failure : &warning, "%s", error);
    return is_refusal;
}

static bool shake_hands(void) {
    Wait wait = {.deadline = GetTickCount64() + ANSWER_MS};
    Text line;
    channel_send(&channel, "uci");
    while (receive(&wait, &line)) {
        const char *name = after_prefix(line.chars, "id name ");
        if (!strcmp(line.chars, "uciok")) return true;
        if (name) {
            AcquireSRWLockExclusive(&name_lock);
            text_set(&reported_name, "%s", name);
            ReleaseSRWLockExclusive(&name_lock);
        } else if (after_prefix(line.chars, "option ")) {
            options_declare(line.chars);
        } else if (!after_prefix(line.chars, "id ")) {
            note_stray(&line);
        }
    }
    return false;
}

static bool start(void) {
    Launch launch;
    Text cause;
    last_words = warning = (Text){0};
    settings_read_launch(&launch);
    if (channel_open(&channel, &launch, &cause)) {
        if (shake_hands()) return true;
        cause = failure;
    }
    text_set(&failure, "cannot start %s (%s). Correct %s.ini, or install the bridge again",
             launch.program.chars, cause.chars, settings_dll_name());
    return false;
}

bool engine_ask(const char *command, Text *answer) {
    if (!channel.to_engine) return false;
    Wait wait = {.deadline = GetTickCount64() + ANSWER_MS};
    Text line;
    bool is_accepted = true;
    *answer = (Text){0};
    channel_send(&channel, command);
    channel_send(&channel, "isready");
    while (receive(&wait, &line)) {
        if (!strcmp(line.chars, "readyok")) {
            last_words = (Text){0};
            return is_accepted;
        }
        if (note_refusal(&line)) {
            is_accepted = false;
        } else if (!after_prefix(line.chars, "info ")) {
            text_add(answer, "%s\n", line.chars);
            note_stray(&line);
        }
    }
    return false;
}

bool engine_set_option(const Option *option, const char *value) {
    Text converted, command, answer;
    text_set(&converted, "%s", *value ? value : "<empty>");
    if (option->is_path && channel.is_native) wine_to_unix_path(&converted);
    text_set(&command, "setoption name %s value %s", option->name, converted.chars);
    /* Whatever trouble the old value made is over. */
    if (after_prefix(warning.chars, option->name) ||
        (option->is_path && strstr(warning.chars, LEFT_OUT))) {
        warning = (Text){0};
    }
    return engine_ask(command.chars, &answer);
}

bool engine_prepare(void) {
    Text answer;
    Option option;
    was_prepared = true;
    /* This finds out an engine that has died since the last move. */
    engine_ask("", &answer);
    if (!channel.to_engine && !start()) return false;
    while (channel.to_engine && options_take_pending(&option)) {
        if (!engine_set_option(&option, option.value.chars)) {
            text_set(&warning, "%s is not set: %s", option.name, failure.chars);
        }
    }
    return channel.to_engine;
}

bool engine_search(const char *go, double seconds, Progress *progress, Text *move) {
    Wait wait = {GetTickCount64() + (ULONGLONG)(1000 * seconds) + OVERRUN_MS, true, false};
    Text line;
    text_set(&failure, "there is no legal move");
    channel_send(&channel, go);
    while (receive(&wait, &line)) {
        const char *rest = after_prefix(line.chars, "bestmove ");
        if (rest) {
            take_word(rest, move);
            return strcmp(move->chars, "(none)");
        }
        if (note_refusal(&line)) continue;
        if (after_prefix(line.chars, "info ")) {
            progress_hear(progress, line.chars);
        } else {
            note_stray(&line);
        }
    }
    return false;
}

void engine_meet(void) {
    if (!engine_try_to_hold()) return;
    if (!was_prepared) engine_prepare();
    engine_release();
}

const char *engine_failure(void) {
    return failure.chars;
}

const char *engine_warning(void) {
    return warning.chars;
}

void engine_name(Text *name) {
    AcquireSRWLockShared(&name_lock);
    *name = reported_name;
    ReleaseSRWLockShared(&name_lock);
}

BOOL WINAPI DllMain(HINSTANCE dll, DWORD reason, void *unused) {
    (void)unused;
    if (reason == DLL_PROCESS_ATTACH) settings_locate(dll);
    if (reason == DLL_PROCESS_DETACH) channel_close(&channel);
    return TRUE;
}
