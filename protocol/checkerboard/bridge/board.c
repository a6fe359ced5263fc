#include "board.h"

#include <stdlib.h>
#include <string.h>

enum { SQUARES = 32 };

static Cell cell_of(int square) {
    int y = (square - 1) / 4;
    return (Cell){6 - 2 * ((square - 1) % 4) + y % 2, y};
}

static int *piece_at(Board board, Cell cell) {
    return &board[cell.x][cell.y];
}

static void add_pieces(Board board, int color, Text *fen) {
    const char *separator = "";
    for (int square = 1; square <= SQUARES; square++) {
        int piece = *piece_at(board, cell_of(square));
        if (piece & color) {
            text_add(fen, "%s%s%d", separator, piece & KING ? "K" : "", square);
            separator = ",";
        }
    }
}

void board_to_fen(Board board, int color, Text *fen) {
    text_set(fen, "%c:W", color == BLACK ? 'B' : 'W');
    add_pieces(board, WHITE, fen);
    text_add(fen, ":B");
    add_pieces(board, BLACK, fen);
}

/* The number of squares in the move, or 0 if it is not one. */
static int read_path(const char *move, Cell path[MAX_PATH_SQUARES]) {
    for (int count = 1; count <= MAX_PATH_SQUARES; count++) {
        char *end;
        long square = strtol(move, &end, 10);
        if (square < 1 || square > SQUARES) break;
        path[count - 1] = cell_of(square);
        if (*end != '-' && *end != 'x') return count;
        move = end + 1;
    }
    return 0;
}

bool board_play(Board board, int color, const char *move, MoveDescription *description) {
    MoveDescription played = {0};
    int count = read_path(move, played.path);
    if (count < 2) return false;
    played.from = played.path[0];
    played.to = played.path[count - 1];
    played.old_piece = played.new_piece = *piece_at(board, played.from);
    if (!(played.old_piece & color)) return false;
    if (played.to.y == (color == BLACK ? 7 : 0)) played.new_piece = color | KING;

    played.jumps = strchr(move, 'x') ? count - 1 : 0;
    for (int jump = 0; jump < played.jumps; jump++) {
        Cell start = played.path[jump], end = played.path[jump + 1];
        played.captured[jump] = (Cell){(start.x + end.x) / 2, (start.y + end.y) / 2};
        played.captured_pieces[jump] = *piece_at(board, played.captured[jump]);
        *piece_at(board, played.captured[jump]) = 0;
    }
    *piece_at(board, played.from) = 0;
    *piece_at(board, played.to) = played.new_piece;
    if (description) *description = played;
    return true;
}

int board_count_pieces(Board board) {
    int count = 0;
    for (int square = 1; square <= SQUARES; square++) {
        count += *piece_at(board, cell_of(square)) != 0;
    }
    return count;
}
