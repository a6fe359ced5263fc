"""A position in a book, a book's size and its coverage: as fields for JSON, and for people."""

from collections.abc import Iterable
from statistics import median
from typing import Any

from rich.console import Console
from rich.filesize import decimal
from rich.table import Table

from crownhead import Board
from crownhead.apps.jobs.output import printable
from crownhead.book import Book, BookMove
from crownhead.book.format import BookFile
from crownhead.openings import three_move

LINE_PLIES = 8
BAR_WIDTH = 40


def describe(book: Book, board: Board) -> dict[str, Any]:
    moves = book.moves(board)
    scores = {move.move: int(move.score) for move in book.moves(board, rough=True)[len(moves) :]}
    others = scores or ({} if moves else dict.fromkeys(board.legal_moves))
    return {
        "fen": board.fen(count=board.starts_with_count),
        "opening": board.game.opening_name(board),
        "moves": [_describe_move(book, board, move) for move in moves],
        "other_moves": [{"move": move, "score": score} for move, score in others.items()],
    }


def _describe_move(book: Book, board: Board, move: BookMove) -> dict[str, Any]:
    later = board.copy()
    later.push(move.move)
    return {
        "move": move.move,
        "score": int(move.score),
        "depth": move.depth,
        "nodes": move.nodes,
        "games": move.games.total,
        **move.games._asdict(),
        "opening": board.game.opening_name(later),
        "line": book.line(later),
    }


def print_position(board: Board, description: dict[str, Any]) -> None:
    moves, opening = description["moves"], description["opening"]
    others = description["other_moves"]
    is_absent = all(move["score"] is None for move in others) and not moves
    print(board, end="\n\n")
    print(f"{opening + ': ' if opening else ''}{board.turn.name.title()} to move")
    print(f"FEN: {description['fen']}", end="\n\n")
    if not moves:
        print("This position is not in the book." if is_absent else "The book has no move here.")
    else:
        _print_moves(board, moves, opening)
    if others and is_absent:
        print(f"Legal moves: {', '.join(move['move'] for move in others)}")
    elif others:
        scores = ", ".join(f"{move['move']} {move['score']:+d}" for move in others)
        print(f"\nThe other legal moves have only rough scores: {scores}")


def _print_moves(board: Board, moves: list[dict[str, Any]], opening: str | None) -> None:
    if board.starts_with_count:
        print("The book's scores are for a count of 0 plies without progress.")
    columns = {"Score": [f"{move['score']:+d}" for move in moves]}
    for group in (["depth", "nodes"], ["games", "wins", "draws", "losses"]):
        if any(move[group[0]] for move in moves):
            columns |= {name.title(): [f"{move[name]:,}" for move in moves] for name in group}
    table = Table("Move", box=None, pad_edge=False)
    for title in columns:
        table.add_column(title, justify="right")
    table.add_column("Then")
    for move, *cells in zip(moves, *columns.values(), strict=True):
        name = f"({move['opening']})" if move["opening"] != opening else ""
        line = move["line"][:LINE_PLIES] + ["..."] * (len(move["line"]) > LINE_PLIES)
        table.add_row(move["move"], *cells, " ".join([*line, name]).strip())
    # Wide enough that no number is ever cut short.
    console = Console(width=200, highlight=False)
    with console.capture() as captured:
        console.print(table)
    print(*map(str.rstrip, captured.get().splitlines()), sep="\n")


def summarise_book(book: Book) -> dict[str, Any]:
    file = BookFile(book.path)
    nodes = {entry.nodes for entry in file if entry.nodes}
    ballots = [ballot.board() for ballot in three_move(barred=True)]
    lines = [board.ply() + len(book.line(board)) for board in ballots if board in book]
    return {
        "file": str(book.path),
        "bytes": book.path.stat().st_size,
        "positions": file.positions,
        "searched": file.searched,
        "least_nodes": min(nodes, default=0),
        "most_nodes": max(nodes, default=0),
        "ballots": len(lines),
        "main_line_plies": [min(lines), median(lines), max(lines)] if lines else [],
    }


def print_book(summary: dict[str, Any]) -> None:
    size = f"{summary['positions']:,} positions, {decimal(summary['bytes'])}"
    print(f"{printable(summary['file'])}: {size}")
    if summary["searched"]:
        ends = dict.fromkeys(f"{summary[end]:,}" for end in ("least_nodes", "most_nodes"))
        print(f"Searched: {summary['searched']:,}, with {' to '.join(ends)} nodes each")
    print(f"Three-move ballots: {summary['ballots']} of {len(three_move(barred=True))}")
    if summary["ballots"]:
        least, middle, most = summary["main_line_plies"]
        print(f"Their main lines end at ply {least} to {most}; the median is {middle:g}")


def plies_in_book(book: Book, start: Board, moves: Iterable[str]) -> int:
    """How many of the moves are played with the position after each still in the book."""
    board, plies = start.copy(), 0
    for move in moves:
        board.push(move)
        if board not in book:
            break
        plies += 1
    return plies


def summarise_games(plies: list[int]) -> dict[str, Any]:
    """`staying[n]` is the number of games that are still in the book after ply n."""
    staying = [sum(reached >= ply for reached in plies) for ply in range(max(plies) + 1)]
    mean = round(sum(plies) / len(plies), 2)
    return {"games": len(plies), "median": median(plies), "mean": mean, "staying": staying}


def print_coverage(summary: dict[str, Any]) -> None:
    print("Ply  Games still in the book")
    for ply, games in enumerate(summary["staying"]):
        share = games / summary["games"]
        print(f"{ply:3}  {games:7,} {share:4.0%} {'#' * round(BAR_WIDTH * share)}".rstrip())
    print(f"Median: ply {summary['median']:g}. Mean: ply {summary['mean']:.1f}.")
