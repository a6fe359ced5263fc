#include "history.h"

#include <windows.h>

static Text position;
static SRWLOCK lock = SRWLOCK_INIT;

void history_keep(const char *record) {
    Text fen;
    const char *moves = take_word(record, &fen);
    AcquireSRWLockExclusive(&lock);
    text_set(&position, "position fen %s moves %s", fen.chars, moves);
    ReleaseSRWLockExclusive(&lock);
}

bool history_take(Text *command) {
    AcquireSRWLockExclusive(&lock);
    *command = position;
    position.chars[0] = 0;
    ReleaseSRWLockExclusive(&lock);
    return *command->chars;
}
