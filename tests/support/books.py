"""Small books with scores made up for a test."""

from crownhead import Board
from crownhead.apps.book.graph import Graph
from crownhead.book import Book, Tally
from crownhead.book.format import Entry, pack_book
from crownhead.book.positions import key_of, ordered_moves

NODES = 500_000


def board_after(line, fen=None):
    board = Board(Book.game, fen)
    for move in line.split():
        board.push(move)
    return board


def entry(line, scores, *, others=-200, nodes=NODES, games=None, fen=None):
    """The position after `line`, where the moves not in `scores` score `others`."""
    state = board_after(line, fen).state
    legal = ordered_moves(state)
    assert set(scores) | set(games or ()) <= set(legal)
    tallies = tuple(Tally(*games.get(move, ())) for move in legal) if games else ()
    values = tuple(scores.get(move, others) for move in legal)
    return Entry(key_of(state), values, 15 if nodes else 0, nodes, tallies)


def graph_of(*entries):
    graph = Graph()
    for each in entries:
        graph.add(each)
    return graph


def write_book(path, entries, evaluation=0):
    path.write_bytes(pack_book(entries, evaluation))


def book_of(path, *entries):
    path.write_bytes(graph_of(*entries).pack())
    return Book(path)


def scores_in(book, line, fen=None):
    return [(move.move, move.score) for move in book.moves(board_after(line, fen))]
