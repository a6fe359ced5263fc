"""A collection's puzzles: as PDN, as JSON Lines, and as a page to print."""

import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import tee
from string import Template
from typing import NamedTuple

from crownhead import Board, Engine, pdn
from crownhead.analysis.puzzles import MAX_GRADE, Puzzle, find_puzzles
from crownhead.apps.analysis.inputs import Game, move_number
from crownhead.apps.analysis.worker import Settings
from crownhead.apps.jobs.output import printable
from crownhead.apps.studies.running import Study
from crownhead.apps.studies.wording import result_tag
from crownhead.pdn.notation import MARKS

_KEPT_TAGS = ("Site", "Date", "Black", "White", "Red", "Game", "GameType")


class Found(NamedTuple):
    puzzle: Puzzle
    #: Where it comes from.
    game: Game

    @property
    def board(self) -> Board:
        return Board(self.game.record.game, self.puzzle.fen)

    @property
    def task(self) -> str:
        board = self.board
        return f"{board.game.player_names[board.turn.value]} to move and {self.puzzle.goal}"

    @property
    def source(self) -> str:
        game = self.game
        words = [game.title(), *(part for part in game.details() if part != game.record.result)]
        if game.record.nodes:
            number = move_number(self.puzzle.ply, game.record.start().turn, self.board.turn)
            words.append(f"move {number.rstrip('.')}")
        return printable(", ".join(words))

    @property
    def remarks(self) -> str:
        """On the answer."""
        puzzle, played = self.puzzle, self.puzzle.played
        certainty = "Proved." if puzzle.is_proved else "By search, not proved."
        if played is None:
            return certainty
        fate = "Found in the game." if played == puzzle.solution[0] else f"The game went {played}."
        return f"{certainty} {fate}"


def find_all(games: Iterable[Game], study: Study) -> Iterator[list[Found]]:
    """Those of each game that no earlier one had, with either colours."""
    sent, awaited = tee(games)
    seen: set[str] = set()
    for answer in study.map(find, (game.record for game in sent)):
        game, fresh = next(awaited), []
        for found in (Found(Puzzle(*puzzle), game) for puzzle in answer):
            board = found.board
            if seen.isdisjoint(images := board.game.images(board.state.fields())):
                seen.update(images)
                fresh.append(found)
        yield fresh


def find(engine: Engine, settings: Settings, record: pdn.Record) -> list[Puzzle]:
    assert settings.limit.nodes
    return find_puzzles(engine, record, settings.limit.nodes, prove=settings.prove)


def as_jsonl(puzzles: Sequence[Found]) -> str:
    rows = (
        {
            "number": number,
            "fen": puzzle.fen,
            "goal": puzzle.goal,
            "grade": puzzle.grade,
            "proved": puzzle.is_proved,
            "solution": puzzle.solution,
            "tempting": puzzle.tempting,
            "played": puzzle.played,
            "game": game.number,
            "ply": puzzle.ply + 1,
        }
        for number, (puzzle, game) in enumerate(puzzles, 1)
    )
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def as_pdn(puzzles: Sequence[Found]) -> str:
    return "".join(pdn.dumps(_record(*pair)) for pair in enumerate(puzzles, 1))


def _record(number: int, found: Found) -> pdn.Record:
    puzzle, source = found.puzzle, found.game.record
    nodes, tempting = ([*map(pdn.Node, line)] for line in (puzzle.solution, puzzle.tempting))
    tempting[0].nags = (MARKS["?"],)
    nodes[0] = pdn.Node(nodes[0].move, found.remarks, (MARKS["!"],), (pdn.Line(tempting),))
    tags = {"Event": f"Puzzle {number}"}
    tags |= {name: value for name, value in source.tags.items() if name in _KEPT_TAGS and value}
    # CheckerBoard takes a byte of the dash for a quote.
    tags |= {"Source": found.source.replace("\u2013", "-"), "Grade": str(puzzle.grade)}
    result = result_tag(puzzle.goal, found.board.turn)
    return pdn.Record(tags, puzzle.fen, nodes, result, f"{found.task}.", source.game)


def as_page(puzzles: Sequence[Found], title: str) -> str:
    page = files("crownhead.apps.studies").joinpath("static/puzzles.html").read_text("utf-8")
    has_men = any(found.board.game.presentation.board == "draughts" for found in puzzles)
    return Template(page).substitute(
        title=escape(printable(title)),
        direction=" Black moves down the page." * has_men,
        puzzles="\n".join(_figure(*pair) for pair in enumerate(puzzles, 1)),
        answers="\n".join(map(_answer, puzzles)),
    )


def _figure(number: int, found: Found) -> str:
    grade = found.puzzle.grade
    stars = "\u2605" * grade + "\u2606" * (MAX_GRADE - grade)
    return (
        f"<figure>{found.board.svg(style='print')}<figcaption>"
        f'<b>{number}. {found.task}</b> <span role="img" aria-label="Grade {grade}">{stars}</span>'
        f"<small>{escape(found.source)}</small></figcaption></figure>"
    )


def _answer(found: Found) -> str:
    puzzle = found.puzzle

    def line(moves: Sequence[str], mark: str) -> str:
        # Each move has an element, within which no line may break.
        first, *rest = map(escape, [moves[0] + mark, *moves[1:]])
        return ", ".join([f"<b>{first}</b>", *(f"<span>{word}</span>" for word in rest)])

    return (
        f"<li><p>{line(puzzle.solution, '!')}</p><p>Not {line(puzzle.tempting, '?')}</p>"
        f"<small>{escape(found.remarks)}</small></li>"
    )
