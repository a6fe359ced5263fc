"""A game as the page holds it, to and from a PDN record.

The tree is a flat list of steps, the root first and every parent before its children. A step's
`level` is 0 if it continues its parent's line and 1 if it starts a variation. It is more where PDN
has a variation on the first move of another.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.play.web.questions import MAX_PLIES, Json, Question, check_game

MAX_STEPS = 20_000
# A position with no more than these tags is nobody's game or problem.
_BARE_TAGS = {"FEN", "GameType"}


class Step(NamedTuple):
    parent: int = -1
    move: str = ""
    level: int = 0
    comment: str = ""
    nags: Sequence[int] = ()
    #: A variation's comment and set-up before its first move.
    intro: str = ""
    start: str = ""
    #: A position that is set up after the move.
    setup: str = ""
    #: Where a game ended. Whatever is played after that is a variation.
    result: str = ""


def read_steps(entry: Question) -> list[Step]:
    """Raises CrownheadError unless the steps make a tree within the limits."""
    defaults = {name: value for name, value in Step._field_defaults.items() if name != "nags"}
    steps = [
        Step(
            nags=step.get_list("nags", int),
            **{name: step.get(name, defaults[name]) for name in defaults},
        )
        for step in entry.parts("steps")
    ]
    return _checked(steps or [Step()])


def _checked(steps: list[Step]) -> list[Step]:
    if len(steps) > MAX_STEPS:
        raise CrownheadError(f"a game on the page has at most {MAX_STEPS:,} moves in all")
    plies, depths = [0], [0]
    for index, step in enumerate(steps[1:], 1):
        if not 0 <= step.parent < index or step.level < 0:
            raise CrownheadError("the steps do not make a tree")
        plies.append(plies[step.parent] + 1)
        depths.append(depths[step.parent] + step.level)
    if max(plies) > MAX_PLIES:
        raise CrownheadError(f"a game on the page has at most {MAX_PLIES:,} plies")
    if max(depths) > pdn.MAX_NESTING:
        raise CrownheadError(f"variations are nested at most {pdn.MAX_NESTING} deep")
    return steps


def main_line(steps: Sequence[Step]) -> list[Step]:
    """From the root."""
    places = [0]
    for index, step in enumerate(steps[1:], 1):
        if step.parent == places[-1] and not step.level:
            places.append(index)
    return [steps[place] for place in places]


def result_of(steps: Sequence[Step]) -> str:
    return next((step.result for step in reversed(main_line(steps)) if step.result), "*")


def entry_of(record: pdn.Record, *, has_ended: bool = True) -> Json:
    """Raises CrownheadError for a record that the page cannot show."""
    game, fen = check_game(record.game), record.start().fen(count=True)
    steps = [Step(comment=record.comment)]
    nodes = list(record.nodes)
    tries = _take_tries(nodes)
    end = _add_line(steps, 0, pdn.Line(nodes), 0)
    for line in tries:
        _add_line(steps, end, line, 1)
    if has_ended and (nodes or record.tags.keys() - _BARE_TAGS):
        steps[end] = steps[end]._replace(result=record.result)
    fields = [
        {name: value for name, value in step._asdict().items() if value or name == "parent"}
        for step in _checked(steps)
    ]
    return {"kind": "game", "game": game, "fen": fen, "tags": record.tags, "steps": fields}


def _repeat(node: pdn.Node) -> pdn.Node:
    """PDN has no variation after a game's last move, except one that starts by repeating it."""
    return pdn.Node(node.move, setup=node.setup)


def _take_tries(nodes: list[pdn.Node]) -> list[pdn.Line]:
    """Remove from the last move the variations that go on from it, and return their rest."""
    if not nodes:
        return []
    last, tries = nodes[-1], list[pdn.Line]()
    kept = list(last.variations)
    while kept and (rest := kept[-1].nodes[1:]) and kept[-1] == pdn.Line([_repeat(last), *rest]):
        tries.insert(0, pdn.Line(kept.pop().nodes[1:]))
    nodes[-1] = pdn.Node(last.move, last.comment, last.nags, tuple(kept), last.setup)
    return tries


def _add_line(steps: list[Step], parent: int, line: pdn.Line, level: int, start: str = "") -> int:
    """Returns the place of its last step. `start` is that of the line which it replaces."""
    intro, start = line.comment, line.setup or start
    for node in line.nodes or [pdn.Node("")] * bool(start):
        place, setup = len(steps), node.setup or ""
        steps.append(Step(parent, node.move, level, node.comment, node.nags, intro, start, setup))
        for variation in node.variations:
            _add_line(steps, parent, variation, level + 1, start)
        parent, level, intro, start = place, 0, "", ""
    return parent


def records_of(entry: Question) -> list[pdn.Record]:
    """The game. What was tried in a problem that has no moves follows it as a second record."""
    steps, tags = read_steps(entry), entry.texts("tags")
    children = defaultdict[int, list[int]](list)
    for index, step in enumerate(steps[1:], 1):
        children[step.parent].append(index)
    start = Board(entry.game(), entry.get("fen", "") or None)
    fen, game = start.fen(count=True), start.game.name
    nodes = _nodes_after(0, steps, children)
    record = pdn.Record(tags, fen, nodes, result_of(steps), steps[0].comment, game)
    if not nodes or len(main_line(steps)) > 1:
        return [record]
    record.nodes = []
    event = ": ".join(filter(None, (tags.get("Event"), "analysis")))
    return [record, pdn.Record({"Event": event}, fen, nodes, "*", steps[1].intro, game)]


def _node(step: Step) -> pdn.Node:
    return pdn.Node(step.move, step.comment, tuple(step.nags), (), step.setup or None)


def _nodes_after(place: int, steps: list[Step], children: dict[int, list[int]]) -> list[pdn.Node]:
    """The line that goes on from a step, with all its variations."""
    nodes: list[pdn.Node] = []
    while places := children[place]:
        if nodes and steps[places[0]].level:
            for line in _variations(places, steps, children):
                line.nodes.insert(0, _repeat(nodes[-1]))
                line.nodes[0].comment, line.comment = line.comment, ""
                nodes[-1].variations += (line,)
            break
        place = places[0]
        nodes.append(_node(steps[place]))
        nodes[-1].variations = tuple(_variations(places[1:], steps, children))
    return nodes


def _variations(
    places: list[int], steps: list[Step], children: dict[int, list[int]]
) -> list[pdn.Line]:
    """Of siblings. Each is a variation on the nearest one before it of a lower level, if any."""
    lines: list[pdn.Line] = []
    owners: list[tuple[Step, pdn.Node]] = []
    for place in places:
        step, node = steps[place], _node(steps[place])
        while owners and owners[-1][0].level >= step.level:
            owners.pop()
        nodes = [node, *_nodes_after(place, steps, children)] if step.move else []
        is_inherited = bool(owners) and owners[-1][0].start == step.start
        line = pdn.Line(nodes, step.intro, None if is_inherited else step.start or None)
        if owners:
            owners[-1][1].variations += (line,)
        else:
            lines.append(line)
        owners.append((step, node))
    return lines
