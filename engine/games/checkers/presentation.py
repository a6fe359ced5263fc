"""Checkers for people: its rules, its classic endings, and its board in a terminal."""

import re
from collections.abc import Iterator

from rich.text import Text

from crownhead.board import Board
from crownhead.games.checkers.fen import START_FEN
from crownhead.games.checkers.moves import CheckersMove, read_squares, square_at
from crownhead.games.presentation import (
    LABEL_STYLE,
    PIECE_STYLES,
    Presentation,
    Rule,
    Start,
    either,
    player_name,
    stack,
)
from crownhead.move import Color

_LIGHT, _DARK, _LAST_MOVE = "on #d7d7af", "on #5f875f", "on #87af5f"

_RULES = (
    Rule(
        "The aim",
        "Black moves first, and play is on the dark squares. You win when the other side has no "
        "pieces left, or cannot move.",
        START_FEN,
    ),
    Rule(
        "Moving",
        "A man steps one square diagonally forwards, to an empty square.",
        "B:W26,28:B11",
        ("11-15", "11-16"),
    ),
    Rule(
        "Capturing",
        "Jump an enemy piece to the empty square behind it. If you can capture you must, though "
        "you may choose which way.",
        "B:W15,29:B11,5",
        ("11x18",),
    ),
    Rule(
        "Jumping on",
        "A piece that can jump again goes on in the same move, until it has no jump left.",
        "B:W7,15,23:B3",
        ("3x10x19x26",),
    ),
    Rule(
        "Kings",
        "A man that reaches the far row is crowned, which ends the move. A king steps and jumps "
        "backwards too.",
        "B:WK4:BK18",
        ("18-14", "18-15", "18-22", "18-23"),
    ),
    Rule(
        "Draws",
        "The game is drawn when a position comes up for the third time, or after 40 moves each "
        "without a capture or a man's move.",
        "B:WK32:BK1",
        ("1-5", "32-28"),
    ),
)
_STARTS = {
    "ballot": Start("A drawn three-move ballot"),
    "eight-men": Start("Eight men a side", "B:W25-32:B1-8"),
    "first-position": Start("First Position", "W:WK19,K23:B12,K28", "win"),
    "second-position": Start("Second Position", "B:WK8,12,13:BK1,3,6", "win"),
    "third-position": Start("Third Position", "B:WK14,K22:B5,K13,K21", "win"),
    "fourth-position": Start("Fourth Position", "B:W30,K31,K32:BK20,21,K22,K23", "win"),
    "fifth-position": Start("Fifth Position", "B:W19,20,21,22,23:B6,11,12,13,14", "draw"),
    "three-against-two": Start("Three kings against two", "W:WK5,K13,K17:BK1,K6", "win"),
    "paynes-draw": Start("Payne's Draw", "W:WK22,K26:B13,K14,K15", "draw"),
    "barkers-triangle": Start("Barker's Triangle", "W:W11,K15,K22:BK4,5,23,28", "draw"),
    "drinkwaters-draw": Start("Drinkwater's Draw", "W:W14,16,28:B4,K18,21", "draw"),
}


class CheckersPresentation(Presentation):
    title = "Checkers"
    board = "draughts"
    how_to_type = "Type a move by its square numbers, such as 11-15 or 11 15."
    rules = _RULES
    starts = _STARTS

    def draw(self, board: Board, flipped: bool) -> Text:
        return stack(_rows(board, flipped))

    def compulsion(self, board: Board) -> str | None:
        if jumps := list(self.captures(board)):
            mover = player_name(board, board.turn)
            return f"Captures are compulsory: {mover} must play {either(jumps)}."
        return None

    def ending(self, board: Board, winner: Color | None) -> str:
        lacks = "no move" if self.piece_counts(board)[board.turn.value] else "no pieces"
        return f"{player_name(board, board.turn)} has {lacks} left."

    def captures(self, board: Board) -> dict[str, tuple[int, ...]]:
        moves = map(CheckersMove, board.legal_moves)
        return {move: move.captured for move in moves if move.is_capture}

    def moves_from(self, board: Board, typed: str) -> list[str] | None:
        if not re.fullmatch("[0-9]{1,2}", typed):
            return None
        return [move for move in board.legal_moves if read_squares(move)[0] == int(typed)]

    def tidy(self, typed: str) -> str:
        return re.sub(r"(?<=[0-9])[ ,]+(?=[0-9])", "-", typed).replace(" ", "")


def _rows(board: Board, flipped: bool) -> Iterator[Text]:
    pieces = board.piece_map()
    last_move = read_squares(board.peek()) if board.ply() else ()
    order = range(7, -1, -1) if flipped else range(8)
    for row in order:
        numbers, men = Text(), Text()
        for column in order:
            square = square_at(row, column) if (row + column) % 2 else None
            ground = _LAST_MOVE if square in last_move else _DARK if square else _LIGHT
            numbers.append(f"{square or '':<5}", f"{LABEL_STYLE} {ground}")
            if symbol := pieces.get(square):
                style = PIECE_STYLES[symbol in "wW"]
                piece = "(K)" if symbol.isupper() else "( )"
                men.append(" ", ground).append(piece, style).append(" ", ground)
            else:
                men.append(" " * 5, ground)
        yield from (numbers, men)


presentation = CheckersPresentation()
