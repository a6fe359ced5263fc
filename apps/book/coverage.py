"""How far a book reaches: along real games, and from each ballot."""

from collections import Counter
from collections.abc import Iterable
from statistics import median
from typing import Any

from crownhead import Board
from crownhead.book import Book
from crownhead.book.format import BookFile
from crownhead.openings import three_move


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
    leaving = Counter(plies)
    staying = [len(plies)]
    for ply in range(max(plies)):
        staying.append(staying[-1] - leaving[ply])
    mean = round(sum(plies) / len(plies), 2)
    return {"games": len(plies), "median": median(plies), "mean": mean, "staying": staying}


def summarise_book(book: Book) -> dict[str, Any]:
    file = BookFile(book.path)
    nodes = Counter(entry.nodes for entry in file if entry.nodes)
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
