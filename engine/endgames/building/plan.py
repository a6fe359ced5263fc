"""What a build has to do, and which of it can be done at any moment."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from heapq import heappop, heappush
from typing import NamedTuple

from crownhead.endgames.building.parts import Extent, Piece, captured_into, parts_of, pieces_of
from crownhead.endgames.building.tasks import Join, Solve
from crownhead.endgames.building.workshop import blocks_name, packed_name
from crownhead.endgames.material import Material, with_successors

#: The kinds of file that each ending lacks.
Wanted = Mapping[Material, tuple[str, ...]]

# Up to so many pieces, all that a build has to keep at once is a few gigabytes.
_PIECES_IN_ONE_CAMPAIGN = 7


class Step(NamedTuple):
    """A task that waits for the steps at `after`, and reads `pieces` of other parts.

    An ending's first step has no task, and waits for what its captures read. Its last keeps that.
    """

    task: Solve | Join | None
    after: set[int]
    pieces: set[Piece]


def campaigns(wanted: Wanted) -> list[Wanted]:
    """The build as so many builds: one for each large balance of the sides, such as 5 against 3.

    Each solves again what its captures lead to. That takes a twentieth longer, and half the disk.
    """
    balances = {e.sides for e in wanted if e.pieces > _PIECES_IN_ONE_CAMPAIGN}
    found, left = [], dict(wanted)
    for sides in sorted(balances, key=lambda sides: (-sum(sides), sides)):
        reached = with_successors(ending for ending in left if ending.sides == sides)
        found.append({ending: left.pop(ending) for ending in reached if ending in left})
    return [campaign for campaign in (*found, left) if campaign]


def plan_steps(wanted: Wanted, at_hand: Set[str]) -> list[Step]:
    """In the order in which one worker takes them, given the workshop's files.

    The databases leave out most positions, so an ending that is built is still solved again if it
    is read. That is quicker than finding those positions by search.
    """
    read: set[Piece] = set()
    backwards = []
    for ending in reversed(_just_in_time(wanted)):
        kinds = wanted.get(ending, ())
        solves = list(_needed_parts(ending, kinds, read, at_hand))
        captures = {p for m in captured_into(ending) for p in pieces_of(m)} if solves else set()
        read |= captures
        if solves or kinds:
            backwards.append((Join(ending, kinds), solves[::-1], captures))
    steps: list[Step] = []
    writers: dict[Piece, int] = {}

    def add(task: Solve | Join | None, after: Iterable[int], pieces: set[Piece]) -> int:
        steps.append(Step(task, {*after, *(writers[p] for p in pieces if p in writers)}, pieces))
        return len(steps) - 1

    for join, solves, captures in reversed(backwards):
        first = add(None, (), captures)
        for solve in solves:
            writers |= dict.fromkeys(solve.read, add(solve, [first], solve.part.reads()))
        add(join, range(first, len(steps)), captures)
    return steps


def spent_by(join: Join) -> list[str]:
    pieces = [piece for material in join.ending.slices for piece in pieces_of(material)]
    return [packed_name(piece, kind) for piece in pieces for kind in join.kinds]


def _needed_parts(
    ending: Material, kinds: tuple[str, ...], read: set[Piece], at_hand: Set[str]
) -> Iterator[Solve]:
    """The last to be solved first. Adds what they read to `read`."""
    for part in reversed(parts_of(ending)):
        kept = [piece._replace(extent=extent) for piece in part.pieces for extent in Extent]
        lacking = tuple(p for p in kept if p in read and blocks_name(p) not in at_hand)
        unpacked = tuple(
            kind for kind in kinds if any(packed_name(p, kind) not in at_hand for p in part.pieces)
        )
        if lacking or unpacked:
            read |= part.reads()
            yield Solve(part, lacking, unpacked)


def _just_in_time(endings: Iterable[Material]) -> list[Material]:
    """Each ending just before the first that needs it, so that its blocks are not kept long."""
    order: dict[Material, None] = {}

    def visit(ending: Material) -> None:
        if ending not in order:
            for successor in _by_men(ending.successors()):
                visit(successor)
            order[ending] = None

    for ending in _by_men(endings):
        visit(ending)
    return list(order)


def _by_men(endings: Iterable[Material]) -> list[Material]:
    return sorted(endings, key=lambda e: (-e.pieces, e.sides, e.men, e.other_men))


class Agenda:
    """Hands out the steps whose turn has come, the earliest first."""

    def __init__(self, steps: list[Step]) -> None:
        self._steps = steps
        self._awaited = [len(step.after) for step in steps]
        self._followers = defaultdict(list)
        for number, step in enumerate(steps):
            for earlier in step.after:
                self._followers[earlier].append(number)
        self._readers = Counter(piece for step in steps for piece in step.pieces)
        self._ready = [number for number, count in enumerate(self._awaited) if not count]

    def peek(self) -> int | None:
        """The next step that has a task, if any can start."""
        while self._ready and self._steps[self._ready[0]].task is None:
            self.finish(self.take())
        return self._ready[0] if self._ready else None

    def take(self) -> int:
        return heappop(self._ready)

    def finish(self, number: int) -> list[Piece]:
        """Returns the pieces that nothing reads any more."""
        for follower in self._followers[number]:
            self._awaited[follower] -= 1
            if not self._awaited[follower]:
                heappush(self._ready, follower)
        self._readers.subtract(self._steps[number].pieces)
        return [piece for piece in self._steps[number].pieces if not self._readers[piece]]
