"""Growing a book, in rounds: back up, choose the most urgent positions, search them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crownhead import Board
from crownhead.apps.book.dropout import OUTGROWN, most_urgent
from crownhead.apps.book.graph import Graph, state_of
from crownhead.apps.book.main_lines import first_shallow
from crownhead.apps.book.study import Method, study_all
from crownhead.apps.jobs.executor import Workers
from crownhead.book import Book
from crownhead.book.positions import Key, key_of, settle
from crownhead.openings import three_move

# How often games start so, beside a ballot of the deck.
FREE_OPENING_WEIGHT = 20.0
BARRED_WEIGHT = 0.3

# Choosing walks the whole book, so a round adds a share of it, and the cost for each position stays
# the same at any size. Small rounds choose better; many workers need large ones to keep busy.
SMALLEST_ROUND = 48
SMALLEST_SHARE = 1 / 16
LARGEST_SHARE = 1 / 4
SHARE_PER_WORKER = 1 / 256
SEARCHES_PER_WORKER = 4


class Root(NamedTuple):
    """A position to grow below. The moves that led to it are put in the book too."""

    board: Board
    weight: float = 1.0


def usual_roots() -> list[Root]:
    """The free opening, and every three-move ballot."""
    return [Root(Board(Book.game), FREE_OPENING_WEIGHT)] + [
        Root(ballot.board(), BARRED_WEIGHT if ballot.kind == "barred" else 1.0)
        for ballot in three_move(barred=True)
    ]


def grow(
    graph: Graph,
    roots: Sequence[Root],
    method: Method,
    workers: Workers,
    positions: int | None,
    main_plies: int | None = None,
) -> Iterator[None]:
    """Yields after each search, until `positions` are searched or nothing is left to search.

    With `main_plies` it searches only the roots' main lines, up to that ply.
    """
    paths = [_path(root.board) for root in roots]
    steps = sorted((ply, key) for path in paths for ply, key in enumerate(path))
    on_the_way = dict.fromkeys(key for _, key in steps)
    due = [key for key in on_the_way if _is_due(graph, key, 0 if main_plies else method.nodes)]
    while positions is None or graph.searched < positions:
        count = _round_size(len(graph.nodes), workers.slots)
        if not due and main_plies:
            due = first_shallow(graph, (root.board for root in roots), main_plies, method.nodes)
        elif not due:
            ends = (graph.nodes.get(state_of(path[-1]).key()) for path in paths)
            weighted = [(end, root.weight) for end, root in zip(ends, roots, strict=True) if end]
            due = most_urgent(graph, weighted, count, method.nodes)
        if not due:
            return
        room = len(due) if positions is None else positions - graph.searched
        for entry in study_all(due[:room], method, workers):
            graph.add(entry)
            yield
        due = due[room:]


def _path(board: Board) -> list[Key]:
    """The next position with a choice, from the start of the board's game and after each move."""
    state, path = board.state.copy(), []
    for _ in range(board.ply() + 1):
        settled = state.copy()
        settle(settled)
        path.append(key_of(settled))
        state.pop()
    return path[::-1]


def _is_due(graph: Graph, key: Key, nodes: int) -> bool:
    state = state_of(key)
    node = graph.nodes.get(state.key())
    return node.nodes * OUTGROWN <= nodes if node else bool(state.moves())


def _round_size(positions: int, workers: int) -> int:
    share = min(max(workers * SHARE_PER_WORKER, SMALLEST_SHARE), LARGEST_SHARE)
    return max(int(share * positions), SEARCHES_PER_WORKER * workers, SMALLEST_ROUND)
