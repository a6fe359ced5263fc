"""Solved problems: for people, as JSON Lines and as PDN."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from textwrap import fill
from typing import Any, NamedTuple

from crownhead import BLACK, Board, Engine, pdn
from crownhead.analysis.problems import Defence, Problem, Slip, Step, solve_problem
from crownhead.apps.analysis.builds import Databases
from crownhead.apps.analysis.inputs import Game, move_number
from crownhead.apps.analysis.worker import Settings
from crownhead.apps.jobs.output import printable
from crownhead.apps.studies.running import Study
from crownhead.apps.studies.wording import numbered, result_for, result_tag
from crownhead.pdn.notation import MARKS

WIDTH = 100
_VERBS = {"win": "wins", "draw": "draws", "loss": "loses", "no win": "does not win", None: "fails"}


class Solved(NamedTuple):
    game: Game
    problem: Problem
    #: The command for the databases that would prove it.
    build: str | None

    @property
    def start(self) -> Board:
        return self.game.record.start()

    @property
    def published(self) -> str | None:
        return result_for(self.game.record.result, self.start.turn)

    @property
    def is_overturned(self) -> bool | None:
        """None unless there is a published result, and a proved one."""
        result = self.problem.result
        return result != self.published if result and self.published else None

    @property
    def title(self) -> str:
        return self.game.record.tags.get("Event", "").strip("? ") or f"Problem {self.game.number}"

    def move_name(self, ply: int, move: str) -> str:
        first = self.start.turn
        return f"{move_number(ply, first, first.other if ply % 2 else first)} {move}"


def why_no_problem(record: pdn.Record) -> str | None:
    start = record.start()
    is_game = record.nodes and start.fen() == start.game.start_fen
    return "this is a whole game, for `analyse` or `puzzles`" if is_game else None


def solve_all(games: Iterable[Game], study: Study) -> Iterator[Solved]:
    sent, awaited = tee(games)
    for answer in study.map(solve, (game.record for game in sent)):
        game, problem = next(awaited), _load(*answer)
        databases = Databases(study.survey(game.record.game).pieces, study.settings.options)
        build = None if problem.result else databases.build_for(game.record.start())
        yield Solved(game, problem, build)


def solve(engine: Engine, settings: Settings, record: pdn.Record) -> Problem:
    """Problems were composed with no limit to their length, so none applies unless it is named."""
    board = record.start()
    has_rule = board.starts_with_count or "DrawPlies" in settings.options
    board.draw_plies = int(engine.options["DrawPlies"]) * has_rule
    cut = next((ply + 1 for ply, node in enumerate(record.nodes) if node.setup), None)
    moves = record.moves[:cut]
    return solve_problem(engine, board, settings.limit, prove=settings.prove, published=moves)


def _load(result: Any, estimate: Any, line: Any, defences: Any, tries: Any, flaw: Any) -> Problem:
    def steps(stored: Iterable[Any]) -> tuple[Step, ...]:
        return tuple(Step(*step) for step in stored)

    others = tuple(Defence(ply, steps(defence)) for ply, defence in defences)
    slips = tuple(Slip(*slip) for slip in tries)
    return Problem(result, estimate, steps(line), others, slips, flaw and Slip(*flaw))


def as_jsonl(solved: Solved) -> str:
    problem = solved.problem

    def steps(line: Sequence[Step]) -> list[dict[str, Any]]:
        names = ("fen", "move", "holds", "slower", "unproved")
        return [{name: getattr(step, name) for name in names} for step in line]

    fields = {
        "index": solved.game.number,
        "name": solved.title,
        "fen": solved.start.fen(count=True),
        "result": problem.result,
        "estimate": problem.estimate,
        "published": solved.published,
        "published_wrong": solved.is_overturned,
        "flaw": problem.flaw and problem.flaw._asdict(),
        "line": steps(problem.line),
        "defences": [{"ply": ply, "line": steps(line)} for ply, line in problem.defences],
        "tries": [slip._asdict() for slip in problem.tries],
        "build": solved.build,
    }
    return f"{json.dumps(fields)}\n"


def as_text(solved: Solved) -> str:
    problem, start = solved.problem, solved.start
    lines = [printable(solved.title), start.fen(count=True), "", str(start), "", *_findings(solved)]
    if solved.build:
        lines.append(f"To settle it, build its endgame: {printable(solved.build)}")
    sections = {
        "Solution, with * for an only move:": list(_score_sheet(solved)),
        "Other defences:": [_defence_text(solved, defence) for defence in problem.defences],
        "Tries:": [_try_text(solved, slip) for slip in problem.tries],
    }
    for heading, rows in sections.items():
        if rows:
            lines += [
                "",
                heading,
                *(
                    fill(row, WIDTH, subsequent_indent=" " * 6, break_on_hyphens=False)
                    for row in rows
                ),
            ]
    return "\n".join(lines) + "\n\n"


def _findings(solved: Solved) -> Iterator[str]:
    problem, start = solved.problem, solved.start
    mover = start.game.player_names[start.turn.value]
    certainty = "proved" if problem.result else "an estimate"
    yield f"{mover} to move {_VERBS[problem.estimate]} ({certainty})."
    if solved.published not in (None, problem.estimate):
        doubt = "is wrong" if solved.is_overturned else "is in doubt"
        yield f"The published result, that {mover} {_VERBS[solved.published]}, {doubt}."
    if flaw := problem.flaw:
        move = solved.move_name(flaw.ply, flaw.line[0])
        yield f"The published solution goes wrong at {move}, which {_VERBS[flaw.result]}."


def _score_sheet(solved: Solved) -> Iterator[str]:
    """A row for each of Black's moves and the reply."""
    first = solved.start.turn
    cells = [("", "")] * (first is not BLACK) + [
        (_starred(solved.problem, ply, step), _duals(solved.problem, ply, step))
        for ply, step in enumerate(solved.problem.line)
    ]
    for place in range(0, len(cells) if solved.problem.line else 0, 2):
        (black, one), (white, other) = [*cells[place : place + 2], ("", "")][:2]
        yield f"{place // 2 + 1:>4}. {black or '...':<12} {white:<12} {one or other}".rstrip()


def _starred(problem: Problem, ply: int, step: Step) -> str:
    return step.move + "*" * (step.is_only and problem.is_solvers(ply))


def _duals(problem: Problem, ply: int, step: Step) -> str:
    """The solver's other good moves, and what is left unproved about them."""
    if not problem.is_solvers(ply):
        return ""
    doubts = step.unproved if problem.result else ()
    duals = [move for move in step.holds[1:] if move not in (*doubts, *step.slower)]
    notes = {"Also": duals, "Slower": step.slower, "Not proved": doubts}
    return " ".join(f"{name}: {', '.join(moves)}." for name, moves in notes.items() if moves)


def _defence_text(solved: Solved, defence: Defence) -> str:
    moves = [_starred(solved.problem, *pair) for pair in enumerate(defence.line, defence.ply)]
    sequel = ", transposing" * _rejoins(solved, defence)
    return f"  {numbered(moves, solved.start.turn, defence.ply)}{sequel}"


def _rejoins(solved: Solved, defence: Defence) -> bool:
    game, last = solved.start.game, defence.line[-1]
    end = Board(game, last.fen)
    end.push(last.move)
    return any(Board(game, step.fen) == end for step in solved.problem.line)


def _try_text(solved: Solved, slip: Slip) -> str:
    answer = f": {' '.join(slip.line[1:])}" if slip.line[1:] else ""
    return f"  {solved.move_name(0, slip.line[0])} {_failure(slip)}{answer}"


def _failure(slip: Slip) -> str:
    return _VERBS[slip.result] + ("" if slip.result else ", by its score")


def as_pdn(solved: Solved) -> str:
    problem, record = solved.problem, solved.game.record
    nodes = _nodes(problem, problem.line, 0)
    for ply, line in problem.defences:
        moves = _nodes(problem, line, ply)
        if _rejoins(solved, Defence(ply, line)):
            moves[-1].comment = f"{moves[-1].comment} Transposes to the solution.".strip()
        nodes[ply].variations += (pdn.Line(moves),)
    for slip in problem.tries:
        failing = pdn.Node(slip.line[0], f"It {_failure(slip)}.", (MARKS["?"],))
        nodes[0].variations += (pdn.Line([failing, *map(pdn.Node, slip.line[1:])]),)
    result = result_tag(problem.result, solved.start.turn) if problem.result else record.result
    tags = record.tags | ({"PublishedResult": record.result} if solved.is_overturned else {})
    comment = " ".join(_findings(solved))
    return pdn.dumps(pdn.Record(tags, record.fen, nodes, result, comment, record.game))


def _nodes(problem: Problem, line: Sequence[Step], first_ply: int) -> list[pdn.Node]:
    nodes = []
    for ply, step in enumerate(line, first_ply):
        only = "Only move. " * (step.is_only and problem.is_solvers(ply))
        nodes.append(pdn.Node(step.move, f"{only}{_duals(problem, ply, step)}".strip()))
    return nodes
