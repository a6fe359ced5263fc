"""Drop-out expansion: which positions to search next.

A line drops out by its length and by the mistakes that it asks of either side. Both are expressed
as the chance that a game gets there, so that the ways to a transposition add up. Where one move
holds and the others lose, the chance passes down whole, and so narrow defences grow deepest.
"""

from array import array
from collections.abc import Callable, Iterable
from heapq import nlargest
from math import exp

from crownhead.apps.book.graph import Graph, Node, state_of
from crownhead.book.format import MAX_SCORE
from crownhead.book.positions import Key, after, key_of, ordered_moves

# Each choice costs this much, so that even a line without alternatives ends.
SURVIVAL = 0.96
# Round this score, give or take the width, a deep search's draws turn into wins.
EDGE = 24
EDGE_WIDTH = 8
# A position is searched again once the searches have grown by this factor.
OUTGROWN = 2


def _table(function: Callable[[int], float]) -> list[float]:
    return [function(score) for score in range(2 * MAX_SCORE + 1)]


def _own_weight(margin: int) -> float:
    """The book plays its best move. Another matters by its chance of proving to be better."""
    return 0.4 * exp(-margin / 3) + 0.02 * exp(-margin / 20) if margin else 1.0


def _opponent_weight(margin: int) -> float:
    """An opponent mostly finds the best move or one near it, and now and then errs.

    A search a fifth the size plays a move 1, 5 or 14 behind about 0.2, 0.05 or 0.01 times as often
    as the best. Other engines and people agree with it less, so these weights are higher.
    """
    return 0.35 * exp(-margin / 4) + 0.04 * exp(-margin / 20) if margin else 1.0


def _stakes(score: int) -> float:
    """How much a point changes the likely result: most at the edge between a draw and a win."""
    if score >= MAX_SCORE:
        return 0.0
    odds = (exp(-abs(score - edge) / EDGE_WIDTH) for edge in (-EDGE, EDGE))
    return 0.05 + sum(4 * chance / (1 + chance) ** 2 for chance in odds)


_OWN, _OPPONENT, _STAKES = map(_table, (_own_weight, _opponent_weight, _stakes))


class _Frontier:
    """The most urgent positions so far, in memory that the size of the round bounds."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._urgency: dict[int, float] = {}
        self._ways: dict[int, tuple[Node, int | None]] = {}
        #: Anything less urgent is not worth offering.
        self.floor = 0.0

    def offer(self, urgency: float, target: int, node: Node, move: int | None) -> None:
        """The position after that move of `node`, or with None `node` itself."""
        self._urgency[target] = self._urgency.get(target, 0.0) + urgency
        self._ways[target] = node, move
        if len(self._ways) > 16 * self._count:
            kept = self._best(8 * self._count)
            self._urgency = {target: self._urgency[target] for target in kept}
            self._ways = {target: self._ways[target] for target in kept}
            self.floor = self._urgency[kept[-1]]

    def keys(self) -> list[Key]:
        keys = []
        for node, move in map(self._ways.__getitem__, self._best(self._count)):
            state = state_of(node.key)
            if move is not None:
                state = after(state, ordered_moves(state)[move])
            if state.moves():
                keys.append(key_of(state))
        return keys

    def _best(self, count: int) -> list[int]:
        return nlargest(count, self._urgency, key=self._urgency.__getitem__)


def most_urgent(
    graph: Graph, roots: Iterable[tuple[Node, float]], count: int, nodes: int
) -> list[Key]:
    """Up to `count` positions, most urgent first, for games that start at these weighted roots.

    They are new, or have had much less than `nodes` of search.
    """
    order = graph.back_up()
    # The chance of reaching each node when the book has Black, and when it has White.
    chances = [array("d", bytes(8 * len(order))) for _ in range(2)]
    for root, weight in roots:
        for side in chances:
            side[root.place] += weight
    frontier = _Frontier(count)
    for node in reversed(order):
        as_mover, as_other = chances[node.key & 1], chances[~node.key & 1]
        own, other = SURVIVAL * as_mover[node.place], SURVIVAL * as_other[node.place]
        if not own + other or abs(node.value) >= MAX_SCORE:
            continue
        if node.nodes * OUTGROWN <= nodes:
            urgency = (own + other) * _STAKES[abs(node.value)]
            frontier.offer(urgency, state_of(node.key).key(), node, None)
        values, _ = graph.weigh(node)
        own_weights = [_OWN[node.value - value] for value in values]
        # Half the time the opponent knows what the book does, and half what a search here finds.
        found = max(node.scores)
        other_weights = [
            _OPPONENT[node.value - value] + _OPPONENT[found - score]
            for value, score in zip(values, node.scores, strict=True)
        ]
        own /= sum(own_weights)
        other /= sum(other_weights)
        for index, target in enumerate(node.targets):
            own_part, other_part = own * own_weights[index], other * other_weights[index]
            if child := graph.nodes.get(target):
                as_mover[child.place] += own_part
                as_other[child.place] += other_part
            elif (
                urgency := (own_part + other_part) * _STAKES[abs(values[index])]
            ) > frontier.floor:
                frontier.offer(urgency, target, node, index)
    return frontier.keys()
