"""Coloured boards. They are drawn in ASCII, so that every terminal and font can show them."""

from collections.abc import Callable, Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from crownhead import Board
from crownhead.games.cards import table as cards
from crownhead.games.checkers.moves import read_squares, square_at

_LIGHT, _DARK, _LAST_MOVE = "on #d7d7af", "on #5f875f", "on #87af5f"
_FELT, _OTHER_FELT = "on #008700", "on #005f00"
_FRAME = "on #005faf"
_BLACK_PIECE, _WHITE_PIECE = "bold #ffd75f on #1c1c1c", "bold #875f00 on #ffffff"
_LABEL = "#ffffff"
_STONES = {"X": "bold #ffffff on #d70000", "O": "bold #000000 on #ffd700", None: "on #00005f"}
_PLAYER_STYLES = ("cyan", "magenta")


def draw(board: Board, *, flipped: bool) -> RenderableType:
    """Only checkers can be `flipped`, which puts Black at the bottom."""
    if board.game.name == "cards":
        return _draw_cards(board)
    rows: Callable[[Board, bool], Iterator[Text]] = _ROWS[board.game.name]
    return Text("\n", no_wrap=True, overflow="crop").join(rows(board, flipped))


def _checkers_rows(board: Board, flipped: bool) -> Iterator[Text]:
    pieces = board.piece_map()
    last_move = read_squares(board.peek()) if board.ply() else ()
    order = range(7, -1, -1) if flipped else range(8)
    for row in order:
        numbers, men = Text(), Text()
        for column in order:
            square = square_at(row, column) if (row + column) % 2 else None
            ground = _LAST_MOVE if square in last_move else _DARK if square else _LIGHT
            numbers.append(f"{square or '':<5}", f"{_LABEL} {ground}")
            if symbol := pieces.get(square):
                style = _BLACK_PIECE if symbol in "bB" else _WHITE_PIECE
                piece = "(K)" if symbol.isupper() else "( )"
                men.append(" ", ground).append(piece, style).append(" ", ground)
            else:
                men.append(" " * 5, ground)
        yield from (numbers, men)


def _othello_rows(board: Board, flipped: bool) -> Iterator[Text]:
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
                style = _BLACK_PIECE if symbol == "X" else _WHITE_PIECE
                line.append("(*)" if square == last_move else "( )", style)
            else:
                line.append(f"{square if square in legal else '':<3}", f"{_LABEL} {ground}")
            line.append(" ", ground)
            gap.append(" " * 5, ground)
        yield from (line, gap)
    discs = list(pieces.values())
    yield Text(f"  Black {discs.count('X')}, White {discs.count('O')}")


def _connect4_rows(board: Board, flipped: bool) -> Iterator[Text]:
    pieces = board.piece_map()
    width, height, _ = board.game.settings
    last_column = int(board.peek()) if board.ply() else None
    latest = max((cell for cell in pieces if cell[0] == last_column), default=None)
    columns = range(1, width + 1)
    gap = Text(" " * (4 * width + 1), _FRAME)
    for row in range(height, 0, -1):
        line = Text(" ", _FRAME)
        for column in columns:
            symbol = pieces.get((column, row))
            stone = "(*)" if (column, row) == latest else "( )" if symbol else "   "
            line.append(stone, _STONES[symbol]).append(" ")
        yield from (gap, line)
    yield Text(" " + "".join(f"{column:^3} " for column in columns), f"bold {_LABEL} {_FRAME}")


_ROWS = {"checkers": _checkers_rows, "othello": _othello_rows, "connect4": _connect4_rows}


def _draw_cards(board: Board) -> Group:
    first, second, turn = cards.unpack(board.state.fields())
    title = f"Turn {min(turn, cards.LAST_TURN)} of {cards.LAST_TURN}; a card is health/attack"
    grid = Table("", "Life", "Points", title=title, title_justify="left", show_lines=True)
    for lane in range(1, cards.LANES + 1):
        grid.add_column(f"Lane {lane}", justify="center")
    hands = []
    players = zip(board.game.player_names, (first, second), _PLAYER_STYLES, strict=True)
    for name, player, style in players:
        lanes = (Text(str(each), "bold") if each else "" for each in player.lanes)
        grid.add_row(name, str(player.life), str(player.points), *lanes, style=style)
        hands.append(Text(f"{name} holds (deck: {' '.join(player.deck) or 'empty'})", style))
        for letter in player.hand:
            card = cards.CARDS[letter]
            line = f"  {letter} {card.name:<10} {card.fighter!s:>4}, costs {card.cost}"
            hands.append(Text(line, style if card.cost <= player.points else "dim"))
    return Group(grid, *hands)
