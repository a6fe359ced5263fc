/* One move: the position and the time go to the engine, and its move onto the board. */

#include "board.h"
#include "engine.h"

/* The level "infinite" is 8,600,000 seconds. */
#define INFINITE_SECONDS 1e6
/* What an exact time keeps back for the way there and back: this much, or half of a short one. */
#define EXACT_MARGIN_MS 25.0

static Text history;
static SRWLOCK history_lock = SRWLOCK_INIT;

void keep_history(const char *record) {
    Text fen;
    const char *moves = take_word(record, &fen);
    AcquireSRWLockExclusive(&history_lock);
    text_set(&history, "position fen %s moves %s", fen.chars, moves);
    ReleaseSRWLockExclusive(&history_lock);
}

static bool send_board(Board board, int color) {
    Text fen, command, answer;
    board_to_fen(board, color, &fen);
    text_set(&command, "position fen %s", fen.chars);
    return engine_ask(command.chars, &answer);
}

static bool engine_has_board(Board board, int color) {
    Text answer, fen;
    board_to_fen(board, color, &fen);
    if (!engine_ask("fen", &answer)) return false;
    /* A count of plies without progress may follow. */
    const char *rest = after_marker(answer.chars, fen.chars);
    return rest && (*rest == '\n' || *rest == ':');
}

/* With its history if that leads to the board, so that the engine sees repetitions. */
static bool send_position(Board board, int color) {
    AcquireSRWLockExclusive(&history_lock);
    Text command = history, answer;
    history = (Text){0};
    ReleaseSRWLockExclusive(&history_lock);
    return (*command.chars && engine_ask(command.chars, &answer) &&
            engine_has_board(board, color)) ||
           send_board(board, color);
}

/* Writes the `go` command, and returns the most seconds that it may take. */
static double plan_search(double seconds, int flags, unsigned clock, Text *go) {
    static const unsigned UNIT_MS[] = {0, 1, 10, 100};
    unsigned unit = UNIT_MS[flags >> CLOCK_UNIT_SHIFT & CLOCK_UNIT_MASK];
    if (unit) {
        unsigned left = unit * (clock >> 16), increment = unit * (clock & 0xFFFF);
        text_set(go, "go btime %u wtime %u binc %u winc %u", left, left, increment, increment);
        return left / 1000.0;
    }
    if (seconds >= INFINITE_SECONDS) {
        text_set(go, "go infinite");
        return 1000 * INFINITE_SECONDS;
    }
    double ms = seconds > 0 ? 1000 * seconds : 0;
    if (flags & EXACT_TIME) ms -= min(EXACT_MARGIN_MS, ms / 2);
    text_set(go, "go movetime %.0f", max(ms, 1.0));
    return ms / 1000;
}

/* A score of 0 proves nothing, so only the endgame databases can claim a draw. */
static bool is_database_draw(Board board, int color) {
    Option pieces;
    Text answer;
    return options_find("EgdbPieces", &pieces) && board_count_pieces(board) <= pieces.max &&
           send_board(board, color) && engine_ask("probe", &answer) &&
           after_prefix(answer.chars, "probe draw");
}

static Result report_failure(Progress *progress, const char *cause) {
    Text text;
    text_set(&text, "Crownhead has not moved: %s", cause);
    progress_say(progress, text.chars);
    return UNKNOWN;
}

static Result play(Board board, int color, const char *go, double seconds, Progress *progress,
                   const volatile int *play_now, MoveDescription *description) {
    Text move;
    if (!engine_prepare() || !send_position(board, color)) {
        return report_failure(progress, engine_failure());
    }
    if (!engine_search(go, seconds, progress, &move)) {
        /* A user who has asked for a move at once gets the best so far. */
        progress_best_move(progress, &move);
        if (!(play_now && *play_now) || !board_play(board, color, move.chars, description)) {
            return report_failure(progress, engine_failure());
        }
        progress_show(progress, engine_failure());
        return UNKNOWN;
    }
    if (!board_play(board, color, move.chars, description)) {
        return report_failure(progress, "the engine's move does not fit the board");
    }
    Result result = progress_result(progress);
    if (result == UNKNOWN && is_database_draw(board, color ^ (WHITE | BLACK))) {
        progress_show(progress, "database draw");
        return DRAW;
    }
    return result;
}

int WINAPI getmove(Board board, int color, double seconds, char status[LONG_REPLY_SIZE],
                   int *play_now, int flags, int clock, MoveDescription *move) {
    Text go;
    seconds = plan_search(seconds, flags, (unsigned)clock, &go);
    engine_hold(play_now);
    Progress progress = {.status = status, .warning = engine_warning()};
    progress_say(&progress, "thinking");
    Result result = play(board, color, go.chars, seconds, &progress, play_now, move);
    engine_release();
    return result;
}
