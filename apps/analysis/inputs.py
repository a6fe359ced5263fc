"""The games and positions that a command line names."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import typer

from crownhead import Board, CrownheadError, Engine, pdn
from crownhead.analysis import PositionAnalysis
from crownhead.analysis.summary import player_names
from crownhead.apps.arguments import read_ranges
from crownhead.apps.jobs.output import tell
from crownhead.files.text import source_name
from crownhead.games import DEFAULT_GAME
from crownhead.move import WHITE, Color
from crownhead.options import OptionValue
from crownhead.pdn.given import given_board
from crownhead.pdn.notation import HYPHENS
from crownhead.pdn.positions import game_of


@dataclass(slots=True)
class Game:
    """A record, its number in the whole input, and its analysis once that is done."""

    number: int
    record: pdn.Record
    positions: list[PositionAnalysis] = field(default_factory=list)
    #: For each position, the command that would build the databases that settle it.
    builds: list[str | None] = field(default_factory=list)

    @property
    def players(self) -> tuple[str, str]:
        return player_names(self.record)

    def title(self) -> str:
        if self.record.nodes:
            return " \u2013 ".join(self.players)
        return self.record.tags.get("Event") or f"Position {self.number}"

    def details(self) -> list[str]:
        """Where and when it was played, and how it ended."""
        tags = self.record.tags
        names = ("Event", "Site", "Date") if self.record.nodes else ("Site", "Date")
        values = [*(tags.get(name, "") for name in names), self.record.result]
        return [value for value in values if value.strip("?.*- ")]

    def move_number(self, place: int) -> str:
        """`12.` or `12...`, for the move in `positions[place]`."""
        return move_number(place, self.positions[0].turn, self.positions[place].turn)

    def move_name(self, place: int) -> str:
        """As `12... 23-19?`."""
        mark = self.positions[place].mark
        return f"{self.move_number(place)} {self.record.nodes[place].move}{mark}"

    def build_advice(self) -> str | None:
        """For the deciding move, or else for the last position that more databases would settle.

        Once a move is proved to have decided the game, there is nothing left to settle.
        """
        places = [place for place, build in enumerate(self.builds) if build]
        if not places or any(p.decisive and p.is_proved for p in self.positions):
            return None
        place = max(places, key=lambda place: (self.positions[place].decisive, place))
        subject = self.move_name(place) if self.record.nodes else "this position"
        return f"To settle {subject}, build its endgame: {self.builds[place]}"


def move_number(ply: int, first: Color, mover: Color) -> str:
    """`12.` or `12...`, after so many plies of a record in which `first` began."""
    number = (ply + (first is WHITE)) // 2 + 1
    return f"{number}..." if mover is WHITE else f"{number}."


class Inputs:
    """Positions given outright, then the records of each file. Raises CrownheadError."""

    def __init__(
        self,
        files: Sequence[str],
        fens: Sequence[str] = (),
        options: Mapping[str, OptionValue] | None = None,
        selection: str | None = None,
        lines: Sequence[str] = (),
    ) -> None:
        """`options` give the game and its first position, where the input does not.

        `lines` of moves are games, which start from the one of `fens` if there is one.
        """
        names = ("Game", "Width", "Height", "Seed")
        shaping = {name: value for name, value in (options or {}).items() if name in names}
        self.errors: list[str] = []
        self._files = files
        self._start = Engine(shaping).new_board()
        starts = [_given_position(fen, shaping) for fen in fens]
        if lines and len(starts) > 1:
            raise CrownheadError("--moves start from one position, so give only one --fen")
        start = starts[0] if starts else self._start
        self._given = [_given_game(start, line) for line in lines] or [
            pdn.Record(fen=board.fen(count=True), game=board.game.name) for board in starts
        ]
        self._ranges = None if selection is None else read_ranges(selection, "--records", 1)

    def __iter__(self) -> Iterator[Game]:
        last = max(numbers.stop for numbers in self._ranges) - 1 if self._ranges else None
        for number, record in enumerate(islice(self._records(), last), 1):
            if not self._ranges or any(number in numbers for numbers in self._ranges):
                yield Game(number, record)

    def sound_games(
        self, objection: Callable[[pdn.Record], str | None] = lambda record: None
    ) -> Iterator[Game]:
        """The others are named, and kept in `errors`. It ends the command if there is none."""
        is_empty = True
        for game in self:
            fault = game.record.error
            if not fault and (cause := objection(game.record)):
                fault = f"record {game.number}: {cause}"
            if fault:
                self.errors.append(fault)
                tell(f"error: {fault}")
            else:
                is_empty = False
                yield game
        if is_empty:
            cause = "there is no game or position to analyse in the input"
            raise typer.Exit(1) if self.errors else CrownheadError(cause)

    def count(self, size: Callable[[Game], int]) -> int | None:
        """The sizes of the sound games in all; None if an input cannot be read twice."""
        if not all(name != "-" and Path(name).is_file() for name in self._files):
            return None
        return sum(size(game) for game in self if not game.record.error)

    def _records(self) -> Iterator[pdn.Record]:
        yield from self._given
        for file in self._files:
            for record in pdn.read_games(file, self._start):
                if record.error:
                    record.error = f"{source_name(file)}: {record.error}"
                yield record


def _given_position(fen: str, shaping: Mapping[str, OptionValue]) -> Board:
    fen = fen.translate(HYPHENS)
    engine = Engine({"Game": game_of(fen) or DEFAULT_GAME, **shaping})
    return engine.new_board(None if fen == "startpos" else fen)


def _given_game(start: Board, moves: str) -> pdn.Record:
    if not moves.strip():
        raise CrownheadError('--moves takes a line of moves, such as "11-15 23-19"')
    return pdn.Record.from_board(given_board(start.fen(count=True), moves, start.game.name))
