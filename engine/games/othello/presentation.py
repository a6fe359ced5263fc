"""Othello for people: its rules, and its board in a terminal."""

from collections.abc import Iterator

from rich.text import Text

from crownhead.board import Board
from crownhead.games.othello import DISC
from crownhead.games.presentation import LABEL_STYLE, PIECE_STYLES, Presentation, Rule, stack
from crownhead.move import Color

_FELT, _OTHER_FELT = "on #008700", "on #005f00"


def _picture(middle_rows: str) -> str:
    return f"{middle_rows.replace(' ', ''):-^64} X"


_RULES = (
    Rule(
        "Placing a disc",
        "Black moves first. Place a disc so that a straight line of enemy discs lies between it "
        "and another of yours.",
        _picture("---OX--- ---XO---"),
        ("f5",),
    ),
    Rule(
        "Turning",
        "Every line that you enclose turns to your colour: across, up, down and diagonally.",
        _picture("---OX--- ---XXX--"),
        last_move="f5",
    ),
    Rule(
        "The end",
        "If you have no move you must pass. When neither side can move, the one with more discs "
        "wins.",
        _picture("XXXXXXXX OXXXXOXX OOXXOXXX OXOOXXOX OXOXOXOX OOXOXOOX OXXXOOXX OOOOOOOX"),
    ),
)


class OthelloPresentation(Presentation):
    title = "Othello"
    board = "othello"
    how_to_type = "Type a square, such as f5."
    rules = _RULES
    score_of_a_man = 10 * DISC
    counts_moves_to_win = False

    def draw(self, board: Board, flipped: bool) -> Text:
        return stack(_rows(board))

    def ending(self, board: Board, winner: Color | None) -> str:
        fewer, more = sorted(self.piece_counts(board))
        return f"Neither side can move, with {more} discs to {fewer}."


def _rows(board: Board) -> Iterator[Text]:
    pieces, legal = board.piece_map(), board.legal_moves
    last_move = board.peek() if board.ply() else None
    yield Text("  " + "".join(f"{file:^5}" for file in "abcdefgh"))
    for rank in range(1, 9):
        line, gap = Text(f"{rank} "), Text("  ")
        for column, file in enumerate("abcdefgh"):
            square = f"{file}{rank}"
            ground = _FELT if (rank + column) % 2 else _OTHER_FELT
            line.append(" ", ground)
            if symbol := pieces.get(square):
                style = PIECE_STYLES[symbol == "O"]
                line.append("(*)" if square == last_move else "( )", style)
            else:
                line.append(f"{square if square in legal else '':<3}", f"{LABEL_STYLE} {ground}")
            line.append(" ", ground)
            gap.append(" " * 5, ground)
        yield from (line, gap)
    discs = list(pieces.values())
    yield Text(f"  Black {discs.count('X')}, White {discs.count('O')}")


presentation = OthelloPresentation()
