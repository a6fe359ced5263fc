#include "dialogs.h"

#include <stdlib.h>
#include <string.h>

#include "engine.h"

/* The list of piece counts calls this one "No limit". */
enum { ALL_PIECES = 24 };

enum { BOOK_OFF, BOOK_ANY_MOVES, BOOK_GOOD_MOVES, BOOK_BEST_MOVES };
static const char *const BOOK_NAMES[] = {"off", "all kinds of moves", "good moves", "best moves"};
/* What a "good" book move may give up, where a man is 100. The other two kinds are the extremes. */
enum { GOOD_VARIETY = 8 };

/* During a search the value is kept for the next one, unchecked. */
static bool change(const Option *option, const char *value, Text *reply) {
    bool is_idle = engine_try_to_hold(), is_refused = false;
    if (is_idle) {
        is_refused = !engine_prepare() || !engine_set_option(option, value);
        if (is_refused) text_set(reply, "%s", engine_failure());
        engine_release();
    }
    if (is_refused) return false;
    bool is_saved = options_store(option->name, value, !is_idle);
    text_set(reply, "%s = %s%s%s", option->name, value, is_idle ? "" : " from the next move",
             is_saved ? "" : ", but the registry will not keep it");
    return true;
}

static long long number_of(const Option *option) {
    return atoll(option->value.chars);
}

static void change_number(const Option *option, long long number, Text *reply) {
    Text value;
    text_set(&value, "%lld", number);
    change(option, value.chars, reply);
}

static void get_all_scores(const Option *lines, Text *reply) {
    text_set(reply, "%d", number_of(lines) > 1);
}

static void set_all_scores(const Option *lines, const char *value, Text *reply) {
    change_number(lines, atoi(value) ? lines->max : 1, reply);
}

static void get_databases_on(const Option *pieces, Text *reply) {
    text_set(reply, "%d", number_of(pieces) > 0);
}

static void set_databases_on(const Option *pieces, const char *value, Text *reply) {
    long long when_on = number_of(pieces) ? number_of(pieces) : pieces->max;
    change_number(pieces, atoi(value) ? when_on : 0, reply);
}

static void get_most_pieces(const Option *pieces, Text *reply) {
    long long most = number_of(pieces);
    text_set(reply, "%lld", most && most < pieces->max ? most : ALL_PIECES);
}

static void set_most_pieces(const Option *pieces, const char *value, Text *reply) {
    change_number(pieces, min(atoll(value), pieces->max), reply);
}

/* The dialog's "Check" button tries a folder without keeping it. */
static void check_folder(const Option *path, const char *folder, Text *reply) {
    if (!engine_try_to_hold()) {
        text_set(reply, "The engine is searching.");
        return;
    }
    bool is_good = engine_prepare() && engine_set_option(path, folder);
    const char *trouble = is_good ? engine_warning() : engine_failure();
    text_set(reply, "%s", *trouble ? trouble : "The engine accepts this folder.");
    engine_set_option(path, path->value.chars);
    engine_release();
}

static void get_book(const Option *own_book, Text *reply) {
    Option variety;
    int kind = BOOK_GOOD_MOVES;
    if (_stricmp(own_book->value.chars, "true")) {
        kind = BOOK_OFF;
    } else if (options_find("BookVariety", &variety)) {
        if (number_of(&variety) == variety.max) kind = BOOK_ANY_MOVES;
        if (number_of(&variety) == 0) kind = BOOK_BEST_MOVES;
    }
    text_set(reply, "%d", kind);
}

static void set_book(const Option *own_book, const char *value, Text *reply) {
    Option variety;
    int kind = value[0] - '0';
    if (kind < BOOK_OFF || kind > BOOK_BEST_MOVES || value[1]) {
        text_set(reply, "book must be 0, 1, 2 or 3");
        return;
    }
    if (kind != BOOK_OFF && options_find("BookVariety", &variety)) {
        long long amounts[] = {0, variety.max, GOOD_VARIETY, 0};
        change_number(&variety, amounts[kind], reply);
    }
    if (change(own_book, kind == BOOK_OFF ? "false" : "true", reply)) {
        text_set(reply, "book: %s", BOOK_NAMES[kind]);
    }
}

/* A control is offered only if the engine declares its option. NULL passes a value as it is. */
typedef struct {
    const char *name, *option;
    void (*get)(const Option *option, Text *reply);
    void (*set)(const Option *option, const char *value, Text *reply);
} Control;

static const Control CONTROLS[] = {
    {"hashsize", "Hash", NULL, NULL},
    {"searchthreads", "Threads", NULL, NULL},
    {"allscores", "MultiPV", get_all_scores, set_all_scores},
    {"book", "OwnBook", get_book, set_book},
    {"bookfile", "BookFile", NULL, NULL},
    {"dbpath", "EgdbPath", NULL, NULL},
    {"check_wld_dir", "EgdbPath", NULL, check_folder},
    {"enable_wld", "EgdbPieces", get_databases_on, set_databases_on},
    {"max_dbpieces", "EgdbPieces", get_most_pieces, set_most_pieces},
};

static Control control_named(const char *name) {
    for (size_t index = 0; index < ARRAYSIZE(CONTROLS); index++) {
        if (!_stricmp(name, CONTROLS[index].name)) return CONTROLS[index];
    }
    return (Control){name, name, NULL, NULL};
}

bool dialogs_get(const char *name, Text *reply) {
    Control control = control_named(name);
    Option option;
    if (!options_find(control.option, &option)) return false;
    *reply = option.value;
    if (control.get) control.get(&option, reply);
    return true;
}

/* A relative path starts from the GUI's current folder, which is not the engine's and may change.
   One that begins with ~ or / is for the engine to read. */
static void make_absolute(Text *path) {
    Text bare;
    wchar_t wide[TEXT_SIZE], full[TEXT_SIZE] = {0};
    const char *start = path->chars + strspn(path->chars, " \"");
    text_set(&bare, "%.*s", (int)strcspn(start, "\""), start);
    if (!*bare.chars || strchr("~/", *start) || !_stricmp(start, "<empty>")) return;
    text_to_wide(bare.chars, wide);
    GetFullPathNameW(wide, TEXT_SIZE, full, NULL);
    if (*full) text_from_wide(path, full);
}

bool dialogs_set(const char *name, const char *value, Text *reply) {
    Control control = control_named(name);
    Option option;
    if (!options_find(control.option, &option)) return false;
    Text text;
    text_set(&text, "%s", value);
    if (option.is_path) make_absolute(&text);
    if (control.set) {
        control.set(&option, text.chars, reply);
    } else {
        change(&option, text.chars, reply);
    }
    return true;
}
