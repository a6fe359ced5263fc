"""Deepening the lines that the book plays against itself, so that they last at long time limits."""

from collections.abc import Iterable

from crownhead import Board
from crownhead.apps.book.dropout import EDGE, EDGE_WIDTH
from crownhead.apps.book.graph import Graph
from crownhead.book.positions import Key, key_of, ordered_moves

# A lost game has no end of main lines: whichever defence is deepened looks the worst.
DECIDED = EDGE + 2 * EDGE_WIDTH


def first_shallow(graph: Graph, starts: Iterable[Board], last_ply: int, nodes: int) -> list[Key]:
    """On each start's main line, the first position with less than `nodes` of search behind it.

    A deeper search may change the line, so the later ones have to wait.
    """
    graph.back_up()
    found = (_first_shallow(graph, start.copy(), last_ply, nodes) for start in starts)
    return list(dict.fromkeys(key for key in found if key is not None))


def _first_shallow(graph: Graph, board: Board, last_ply: int, nodes: int) -> Key | None:
    # The book has a forced capture, or a move with a rough score, only with the position after it.
    needs_next = False
    while (board.ply() < last_ply or needs_next) and (moves := ordered_moves(board.state)):
        if len(moves) == 1 and not board.state.is_quiet():
            board.push(moves[0])
            needs_next = True
            continue
        node = graph.nodes.get(board.state.key())
        if node is None or not node.nodes or node.effort < nodes:
            return key_of(board.state)
        if abs(node.value) >= DECIDED:
            break
        values, below = graph.weigh(node)
        # Ties are broken as in play.
        efforts = {index: child.effort for index, child in below}
        searched = node.scores.index(max(node.scores))
        efforts[searched] = max(efforts.get(searched, 0), node.nodes)
        best = max(
            range(len(moves)),
            key=lambda index: (values[index], node.scores[index], efforts.get(index, 0)),
        )
        needs_next = best not in efforts
        board.push(moves[best])
    return None
