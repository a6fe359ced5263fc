"""How well each player played."""

from collections.abc import Iterable
from dataclasses import dataclass

from crownhead.analysis.position import PositionAnalysis
from crownhead.analysis.verdicts import Verdict
from crownhead.pdn import Record


@dataclass(slots=True)
class PlayerSummary:
    """Forced and balloted moves count among `moves`, and in nothing else."""

    name: str
    games: int = 0
    moves: int = 0
    forced: int = 0
    #: Choices that were the engine's too.
    best: int = 0
    only: int = 0
    inaccuracies: int = 0
    mistakes: int = 0
    blunders: int = 0
    total_loss: int = 0
    balloted: int = 0
    #: Only moves that were hard to find.
    finds: int = 0
    total_cost: float = 0.0

    @property
    def choices(self) -> int:
        return self.moves - self.forced - self.balloted

    @property
    def average_loss(self) -> float:
        return self.total_loss / self.choices if self.choices else 0.0

    @property
    def average_cost(self) -> float:
        return self.total_cost / self.choices if self.choices else 0.0

    def add(self, position: PositionAnalysis) -> None:
        self.moves += 1
        self.forced += position.forced
        self.balloted += position.balloted
        if position.forced or position.balloted:
            return
        self.best += position.played == position.best
        self.only += position.verdict is Verdict.ONLY
        self.inaccuracies += position.verdict is Verdict.INACCURACY
        self.mistakes += position.verdict is Verdict.MISTAKE
        self.blunders += position.verdict is Verdict.BLUNDER
        self.total_loss += position.loss
        self.finds += position.is_hard
        self.total_cost += position.cost


class Summary:
    """Adds up games by the players' names."""

    def __init__(self) -> None:
        self._players: dict[str, PlayerSummary] = {}

    @property
    def players(self) -> list[PlayerSummary]:
        """Those with the most games first."""
        return sorted(self._players.values(), key=lambda player: -player.games)

    def add_game(self, record: Record, positions: Iterable[PositionAnalysis]) -> None:
        if not record.nodes:
            return
        names = player_names(record)
        for name in dict.fromkeys(names):
            self._players.setdefault(name, PlayerSummary(name)).games += 1
        for position in positions:
            self._players[names[position.turn.value]].add(position)


def summarise(record: Record, positions: Iterable[PositionAnalysis]) -> list[PlayerSummary]:
    """The players of one game."""
    summary = Summary()
    summary.add_game(record, positions)
    return summary.players


def player_names(record: Record) -> tuple[str, str]:
    """The names in the tags, or else the colours; with the colours, if the names are the same."""
    first, second = record.players
    colors = record.start().game.player_names
    if first and first == second:
        return f"{first} ({colors[0]})", f"{second} ({colors[1]})"
    return first or colors[0], second or colors[1]
