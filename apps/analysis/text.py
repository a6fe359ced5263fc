"""Analysis for people at a terminal."""

from __future__ import annotations

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from crownhead import Board
from crownhead.analysis import Candidate, PositionAnalysis, Summary, Verdict, turning_points
from crownhead.analysis.summary import PlayerSummary, summarise
from crownhead.apps.analysis.formats import Writer
from crownhead.apps.analysis.inputs import Game
from crownhead.apps.jobs.output import printable

LINE_PLIES = 6
LONE_LINE_PLIES = 10
WIDEST_NAME = 32

_STYLES = {
    Verdict.ONLY: "cyan",
    Verdict.INACCURACY: "yellow",
    Verdict.MISTAKE: "dark_orange",
    Verdict.BLUNDER: "bold red",
}
_MOVE_ROW = "{:>6} {:<12} {:>10} {:>5}  {:<10}  {:<10} {:>10}  {}"
_PLAYER_ROW = "{}  {:>5}  {:>6}  {:>4}  {:>4}  {:>12}  {:>8}  {:>8}  {:>9}"


class TextWriter(Writer):
    def start(self) -> None:
        self._games = 0

    def write_game(self, game: Game) -> None:
        self._write_heading(game)
        if not game.record.nodes:
            self._write_lone_position(game, game.positions[0])
            return
        self._games += 1
        columns = ("", "Played", "Score", "Loss", "Verdict", "Best", "Score", "Line")
        self._line(_MOVE_ROW.format(*columns), "dim")
        for place in range(len(game.positions)):
            self._write_move(game, place)
        self._line()
        if points := [_turning_point(game, place) for place in turning_points(game.positions)]:
            self._line(f"Turning points: {', '.join(points)}")
            self._line()
        self._write_players(summarise(game.record, game.positions))
        self._line()

    def finish(self, summary: Summary, errors: list[str]) -> None:
        if self._games > 1:
            self._line(f"All {self._games} games", "bold")
            self._write_players(summary.players)

    def _write_heading(self, game: Game) -> None:
        name = f"Game {game.number}: {game.title()}" if game.record.nodes else game.title()
        self._line(printable(", ".join([name, *game.details()])), "bold")

    def _write_move(self, game: Game, place: int) -> None:
        position = game.positions[place]
        best, played = position.best, position.played
        assert best is not None
        assert played is not None
        verdict = "forced" if position.forced else position.verdict if position.mark else ""
        row = _MOVE_ROW.format(
            game.move_number(place),
            played.move + position.mark,
            played.describe(),
            f"{position.loss / 100:.2f}" if position.loss else "",
            verdict,
            *((best.move, best.describe()) if best != played else ("", "")),
            " ".join(best.pv[:LINE_PLIES]),
        )
        self._line(row, _STYLES[position.verdict] if position.mark else "")
        if len(position.moves) > 1:
            moves = ", ".join(f"{c.move} {c.describe()}" for c in position.moves)
            self._line(f"{'':9}{moves}", "dim")

    def _write_lone_position(self, game: Game, position: PositionAnalysis) -> None:
        board = Board(game.record.game, position.fen)
        self._line(f"{position.fen}\n\n{board}\n")
        mover = board.game.player_names[position.turn.value]
        if position.best is None:
            self._line(f"The game is over: a {position.result} for {mover}.\n")
            return
        note = "forced, " if position.forced else "the only move, " if position.mark else ""
        self._line(f"{mover} to move. Best: {position.best.move} ({note}depth {position.depth})")
        for candidate in position.moves or [position.best]:
            self._line(_candidate_row(candidate))
        self._line()

    def _write_players(self, players: list[PlayerSummary]) -> None:
        names = [printable(player.name) for player in players]
        width = min(max(map(cell_len, ["Player", *names])), WIDEST_NAME)
        columns = ("Games", "Moves", "Best", "Only", "Inaccuracies", "Mistakes", "Blunders")
        self._line(_PLAYER_ROW.format("Player".ljust(width), *columns, "Avg. loss"), "dim")
        for name, player in zip(names, players, strict=True):
            row = _PLAYER_ROW.format(
                set_cell_size(name, width),
                player.games,
                player.moves,
                f"{player.best / player.choices:.0%}" if player.choices else "",
                player.only,
                player.inaccuracies,
                player.mistakes,
                player.blunders,
                f"{player.average_loss / 100:.2f}",
            )
            self._line(row)

    def _line(self, text: str = "", style: str = "") -> None:
        self.output.write(Text(f"{text.rstrip(' ')}\n", style))


def _candidate_row(candidate: Candidate) -> str:
    line = " ".join(candidate.pv[:LONE_LINE_PLIES])
    return f"{candidate.describe():>12}  {line}{' ...' * (len(candidate.pv) > LONE_LINE_PLIES)}"


def _turning_point(game: Game, place: int) -> str:
    return f"{game.move_number(place)} {game.record.nodes[place].move}{game.positions[place].mark}"
