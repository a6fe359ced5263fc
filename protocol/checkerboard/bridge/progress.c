#include "progress.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* As in engine/score.py. */
    MIN_PROVED_SCORE = 10000,
    /* CheckerBoard appends to the status when it makes a comment of it. */
    STATUS_SIZE = LONG_REPLY_SIZE - 128,
};

static Result result_of(const char *line) {
    long long mate = number_after(line, " score mate "), score = number_after(line, " score cp ");
    if (mate > 0 || score >= MIN_PROVED_SCORE) return WIN;
    return mate < 0 || score <= -MIN_PROVED_SCORE ? LOSS : UNKNOWN;
}

static bool is_lower_bound(const char *line) {
    return strstr(line, " lowerbound ");
}

static void add_score(const char *line, Text *text) {
    Result result = result_of(line);
    long long mate = number_after(line, " score mate ");
    if (is_lower_bound(line)) text_add(text, "at least ");
    if (result == UNKNOWN) {
        text_add(text, "%+lld", number_after(line, " score cp "));
    } else {
        text_add(text, "%s", result == WIN ? "win" : "loss");
        if (mate) text_add(text, " in %lld", llabs(mate));
    }
}

static const char *pv_of(const char *line) {
    const char *pv = after_marker(line, " pv ");
    return pv ? pv : "";
}

void progress_hear(Progress *progress, const char *line) {
    if (after_prefix(line, "info string ") || !*pv_of(line)) return;
    if (number_after(line, " multipv ") <= 1) {
        text_set(&progress->best, "%s", line);
        progress->others = (Text){0};
    } else {
        Text move;
        take_word(pv_of(line), &move);
        text_add(&progress->others, ", %s ", move.chars);
        add_score(line, &progress->others);
    }
    progress_show(progress, number_after(line, " nodes ") ? "" : "book");
}

void progress_say(Progress *progress, const char *text) {
    Text status = {0};
    if (*progress->warning) text_set(&status, "%s. ", progress->warning);
    text_add(&status, "%s", text);
    /* The status goes into PDN comments, which a brace would end. */
    for (char *brace = status.chars; (brace = strpbrk(brace, "{}"));) {
        *brace = *brace == '{' ? '(' : ')';
    }
    text_to_gui(status.chars, progress->status, STATUS_SIZE);
}

void progress_show(Progress *progress, const char *remark) {
    const char *line = progress->best.chars;
    Text text, move;
    progress_best_move(progress, &move);
    text_set(&text, "%s%s%s ", remark, *remark ? ": " : "", move.chars);
    add_score(line, &text);
    text_add(&text, "%s; depth %lld/%lld, %.2f s, %lld kN/s; pv %s", progress->others.chars,
             number_after(line, " depth "), number_after(line, " seldepth "),
             (double)number_after(line, " time ") / 1000, number_after(line, " nps ") / 1000,
             pv_of(line));
    progress_say(progress, text.chars);
}

Result progress_result(const Progress *progress) {
    Result result = result_of(progress->best.chars);
    return result == LOSS && is_lower_bound(progress->best.chars) ? UNKNOWN : result;
}

void progress_best_move(const Progress *progress, Text *move) {
    take_word(pv_of(progress->best.chars), move);
}
