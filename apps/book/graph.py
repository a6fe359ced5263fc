"""A book in memory: its positions, the moves between them, and the values that they back up."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from operator import add, attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from crownhead.book import Book
from crownhead.book.format import MAX_GAMES, MAX_SCORE, BookFile, Entry, pack_book
from crownhead.book.moves import Tally
from crownhead.book.positions import Key, after, fields_of, is_position, ordered_moves, seen_from

if TYPE_CHECKING:
    from crownhead.ext.search.interface import State

# What a search one choice further down is worth here. Below 1, since separate searches share no
# table, and since a position that several paths lead to is counted along each.
EFFORT_DISCOUNT = 0.8


def state_of(key: Key) -> State:
    state: State = Book.game.kernel.State(fields_of(key))
    return state


class Node:
    """An Entry, and for each move the hash of the position that it leads to."""

    __slots__ = (
        *("key", "scores", "depth", "nodes", "games", "value", "reach", "effort"),
        *("targets", "place"),
    )

    def __init__(self, entry: Entry, state: State) -> None:
        self.key = entry.key
        self.scores = array("h", entry.scores)
        self.depth, self.nodes, self.games = entry.depth, entry.nodes, entry.games
        self.value, self.reach, self.effort = entry.value, entry.reach, entry.effort
        self.targets = array("Q", [after(state, move).key() for move in ordered_moves(state)])
        #: Where it stands in the last order that `back_up` gave.
        self.place = 0

    def entry(self) -> Entry:
        backed_up = self.value, self.reach, self.effort
        return Entry(self.key, self.scores, self.depth, self.nodes, self.games, *backed_up)


class Graph:
    """Moves are not linked but looked up, so every transposition is merged as soon as it exists."""

    def __init__(self) -> None:
        #: By the kernel's hash, which is never written to a file.
        self.nodes: dict[int, Node] = {}
        self.searched = 0
        #: The fingerprint of the first evaluation that was met, and whether there were others.
        self.evaluation = 0
        self.is_mixed = False

    def note_evaluation(self, fingerprint: int) -> None:
        """0 stands for an unknown one."""
        self.evaluation = self.evaluation or fingerprint
        self.is_mixed |= fingerprint not in (0, self.evaluation)

    def load(self, path: Path) -> None:
        """Add the entries of a book file. Raises DataFileError."""
        file = BookFile(path)
        self.note_evaluation(file.evaluation)
        for entry in file:
            if not is_position(entry.key) or min(entry.scores) < -MAX_SCORE:
                raise file.damaged("it holds an impossible position or score")
            if len(self.add(entry).targets) != len(entry.scores):
                raise file.damaged("its moves do not fit their positions")

    def add(self, entry: Entry) -> Node:
        """Where the position is there already, the larger search stays and the games add up."""
        state = state_of(entry.key)
        node = Node(entry, state)
        old = self.nodes.get(state.key())
        if old:
            games = _add_games(old.games, node.games)
            node = node if node.nodes > old.nodes else old
            node.games = games
        self.nodes[state.key()] = node
        self.searched += bool(node.nodes) - bool(old and old.nodes)
        return node

    def pack(self) -> bytes:
        return pack_book(self.entries(), self.evaluation)

    def entries(self) -> Iterator[Entry]:
        """Backed up, and in the order of their keys."""
        return map(Node.entry, sorted(self.back_up(), key=attrgetter("key")))

    def back_up(self) -> list[Node]:
        """Bring every value up to date by negamax. Each node comes after those below it."""
        order = self._order()
        max_effort = sum(node.nodes for node in order)
        for node in order:
            values, below = self.weigh(node)
            node.value = max(values)
            node.reach, effort = node.depth, 0
            for index, child in below:
                effort += child.effort
                if values[index] == node.value:
                    node.reach = max(node.reach, child.reach + 1)
            node.effort = min(node.nodes + int(EFFORT_DISCOUNT * effort), max_effort)
        return order

    def weigh(self, node: Node) -> tuple[list[int], list[tuple[int, Node]]]:
        """The value of each move, and the index and child of each that has one to back it up."""
        values, below = node.scores.tolist(), []
        for index, child in enumerate(map(self.nodes.get, node.targets)):
            # A glance at a position does not overrule the search of the one before it.
            if child is None or (node.nodes and not child.nodes):
                continue
            # A move that closes a cycle keeps its own score: the search knows about repetition.
            if child.place < node.place:
                values[index] = seen_from(node.key, child.key, child.value)
                below.append((index, child))
        return values, below

    def _order(self) -> list[Node]:
        """Depth first, from roots in key order, so that cycles are always cut at the same move."""
        unseen, entered = -2, -1
        roots = sorted(self.nodes.values(), key=attrgetter("key"))
        for node in roots:
            node.place = unseen
        order: list[Node] = []
        look_up = self.nodes.get
        stack = roots
        while stack:
            node = stack[-1]
            if node.place == unseen:
                node.place = entered
                stack += [c for c in map(look_up, node.targets) if c and c.place == unseen]
            elif stack.pop().place == entered:
                node.place = len(order)
                order.append(node)
        return order


def _add_games(some: Sequence[Tally], more: Sequence[Tally]) -> Sequence[Tally]:
    if not (some and more):
        return some or more
    return [
        Tally(*(min(count, MAX_GAMES) for count in map(add, first, second)))
        for first, second in zip(some, more, strict=True)
    ]
