"""Analysis for people at a terminal."""

from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from crownhead import Board
from crownhead.analysis import (
    PositionAnalysis,
    Verdict,
    deciding_move,
    describe_decision,
    turning_points,
)
from crownhead.analysis.summary import PlayerSummary, summarise
from crownhead.apps.analysis.inputs import Game
from crownhead.apps.analysis.run import Run
from crownhead.apps.jobs.output import Output, printable

LINE_PLIES = 6
LONE_LINE_PLIES = 10
WIDEST_NAME = 32

_STYLES = {
    Verdict.ONLY: "cyan",
    Verdict.INACCURACY: "yellow",
    Verdict.MISTAKE: "dark_orange",
    Verdict.BLUNDER: "bold red",
}
_MOVE_ROW = "{:>6} {:<12} {:>10} {:>7} {:>4}  {:<10}  {:<10} {:>10}  {}"
_PLAYER_ROW = "{}  {:>5}  {:>6}  {:>4}  {:>4}  {:>12}  {:>8}  {:>8}  {:>9}"


def write_text(run: Run, output: Output) -> None:
    games = 0
    for game in run:
        name = f"Game {game.number}: {game.title()}" if game.record.nodes else game.title()
        output.write(_line(printable(", ".join([name, *game.details()])), "bold"))
        for line in _game_lines(game) if game.record.nodes else _position_lines(game):
            output.write(line)
        if advice := game.build_advice():
            output.write(_line(f"\n{printable(advice)}"))
        output.write("\n")
        games += bool(game.record.nodes)
    if games > 1:
        for line in _line(f"All {games} games", "bold"), *_player_lines(run.summary.players):
            output.write(line)


def _game_lines(game: Game) -> Iterator[Text]:
    columns = ("", "Played", "Score", "Chances", "Cost", "Verdict", "Best", "Score", "Line")
    yield _line(_MOVE_ROW.format(*columns), "dim")
    for place, position in enumerate(game.positions):
        best, played = position.best, position.played
        assert best is not None
        assert played is not None
        best = played if position.balloted else best
        row = _MOVE_ROW.format(
            game.move_number(place),
            played.move + position.mark,
            played.describe(),
            f"{played.chances:.0%}",
            f"{position.cost:.0%}" if position.cost else "",
            "" if (label := label_of(position)) == Verdict.OK else label,
            *((best.move, best.describe()) if best != played else ("", "")),
            " ".join(best.pv[:LINE_PLIES]),
        )
        yield _line(row, _STYLES[position.verdict] if position.mark else "")
        if len(position.moves) > 1:
            moves = ", ".join(f"{c.move} {c.describe()}" for c in position.moves)
            yield _line(f"{'':9}{moves}", "dim")
    yield _line("")
    yield _line(_decision(game))
    if points := turning_points(game.positions):
        yield _line(f"Turning points: {', '.join(map(game.move_name, points))}")
    yield _line("")
    yield from _player_lines(summarise(game.record, game.positions))


def label_of(position: PositionAnalysis) -> str:
    """The verdict, or why the player had no choice."""
    return "forced" if position.forced else "ballot" if position.balloted else position.verdict


def _decision(game: Game) -> str:
    if (place := deciding_move(game.positions)) is not None:
        return f"Deciding move: {game.move_name(place)} {describe_decision(game.positions[place])}."
    is_proved = all(position.is_proved or position.forced for position in game.positions)
    return f"No move changed the result ({'proved' if is_proved else 'an estimate'})."


def _position_lines(game: Game) -> Iterator[Text]:
    [position] = game.positions
    board = Board(game.record.game, position.fen)
    yield _line(f"{position.fen}\n\n{board}\n")
    mover = board.game.player_names[position.turn.value]
    if position.best is None:
        yield _line(f"The game is over: a {position.result} for {mover}.")
        return
    note = {"forced": "forced, ", Verdict.ONLY: "the only move, "}.get(label_of(position), "")
    yield _line(f"{mover} to move. Best: {position.best.move} ({note}depth {position.depth})")
    for candidate in position.moves or [position.best]:
        more = " ..." if len(candidate.pv) > LONE_LINE_PLIES else ""
        yield _line(f"{candidate.describe():>12}  {' '.join(candidate.pv[:LONE_LINE_PLIES])}{more}")


def _player_lines(players: list[PlayerSummary]) -> Iterator[Text]:
    names = [printable(player.name) for player in players]
    width = min(max(map(cell_len, ["Player", *names])), WIDEST_NAME)
    columns = ("Games", "Moves", "Best", "Only", "Inaccuracies", "Mistakes", "Blunders")
    yield _line(_PLAYER_ROW.format("Player".ljust(width), *columns, "Avg. cost"), "dim")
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
            f"{player.average_cost:.1%}",
        )
        yield _line(row)


def _line(text: str, style: str = "") -> Text:
    return Text(f"{text.rstrip(' ')}\n", style)
