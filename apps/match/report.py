"""The standings as JSON for scripts, and as tables for people."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.match.settings import Player
from crownhead.apps.match.standings import Standings, Tally
from crownhead.apps.match.stats import MIN_OPENINGS, Rating, Sprt

# Drawing takes milliseconds from the engines' cores, so it is kept rare.
REDRAW_SECONDS = 0.5


def summary(standings: Standings, players: Sequence[Player], *, finished: bool) -> dict[str, Any]:
    names = [engine.name for engine in standings.engines]
    return {
        "finished": finished,
        "stopped": standings.stopped,
        "games": standings.played,
        "repeated_games": standings.repeats,
        "engines": [
            {
                "name": engine.name,
                **_tally_fields(engine.tally),
                "forfeits": engine.forfeits,
                "command": player.command,
                "limit": str(player.pace),
                "options": player.all_options,
                "moves": engine.seconds.count,
                "mean_time_ms": _rounded(engine.seconds.value, scale=1000),
                "max_time_ms": _rounded(engine.longest_seconds, scale=1000),
                "total_time_ms": _rounded(engine.total_seconds, scale=1000),
                "mean_depth": _rounded(engine.depth.value),
                "mean_nodes": _rounded(engine.nodes.value),
                "least_clock_ms": _rounded(engine.least_clock, scale=1000),
            }
            for engine, player in zip(standings.engines, players, strict=True)
        ],
        "pairings": [
            {"engine": names[first], "opponent": names[second]}
            | _tally_fields(standings.tallies[first, second])
            for first, second in standings.pairings
        ],
        "sprt": _sprt_fields(standings.sprt, standings) if standings.sprt else None,
        "endings": dict(sorted(standings.endings.items())),
        "forfeited_games": [
            {
                "game": game.fixture.number,
                "engine": names[game.players[game.winner == 0]],
                "termination": game.ending,
                "reason": game.reason,
                "log": game.log,
            }
            for game in standings.forfeited
        ],
    }


def _rounded(value: float | None, scale: int = 1) -> float | None:
    """JSON has no infinity, so an Elo beyond measure is null."""
    return None if value is None or math.isinf(value) else round(value * scale, 4)


def _tally_fields(tally: Tally) -> dict[str, Any]:
    losses, draws, wins = tally.games
    rating = map(_rounded, tally.rating or [None] * 4)
    return {
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "points": tally.points,
        **dict(zip(("elo", "elo_low", "elo_high", "los"), rating, strict=True)),
        "openings": tally.openings,
        "pentanomial": tally.pairs,
    }


def _sprt_fields(sprt: Sprt, standings: Standings) -> dict[str, Any]:
    return vars(sprt) | {
        "llr": _rounded(sprt.log_likelihood_ratio(standings.engines[0].tally.scores)),
        "bounds": list(map(_rounded, sprt.bounds)),
        "verdict": standings.verdict,
    }


def tables(standings: Standings) -> RenderableType:
    parts: list[RenderableType] = [_results_table(standings), "", _effort_table(standings), ""]
    if len(standings.engines) > 2:
        parts += [_cross_table(standings), ""]
    return Group(*parts, *map(Text, _conclusions(standings)))


@contextmanager
def live_table(standings: Standings, games: int | None) -> Iterator[Callable[[], None]]:
    """Show the standings on a terminal. Call what this yields after each game."""
    progress = progress_bar()
    if progress.disable:
        yield lambda: None
        return
    task = progress.add_task("Games", total=games, completed=standings.played)
    drawn_at = -REDRAW_SECONDS

    def update() -> None:
        nonlocal drawn_at
        progress.update(task, completed=standings.played)
        if time.monotonic() - drawn_at >= REDRAW_SECONDS:
            live.update(Group(tables(standings), "", progress))
            drawn_at = time.monotonic()

    with Live(
        console=progress.console,
        transient=True,
        refresh_per_second=1 / REDRAW_SECONDS,
        redirect_stdout=False,
    ) as live:
        update()
        live.refresh()
        yield update


def _new_table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Engine", overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _ranking(standings: Standings) -> list[int]:
    """Best first, though a duel keeps the order given so that its rows do not jump about."""
    tallies = [engine.tally for engine in standings.engines]
    if len(tallies) == 2:
        return [0, 1]
    return sorted(range(len(tallies)), key=lambda i: -tallies[i].points / (tallies[i].played or 1))


def _results_table(standings: Standings) -> Table:
    table = _new_table("Games", "Won", "Drawn", "Lost", "Score", "Elo", "95%")
    for number in _ranking(standings):
        engine = standings.engines[number]
        tally, rating = engine.tally, engine.tally.rating
        table.add_row(
            Text(engine.name),
            *map(str, [tally.played, *reversed(tally.games)]),
            f"{tally.points / tally.played:.1%}" if tally.played else "-",
            _elo(rating.elo) if rating else "-",
            _interval(rating) if rating else "-",
        )
    return table


def _effort_table(standings: Standings) -> Table:
    table = _new_table("ms/move", "Longest", "Depth", "Nodes/move", "Forfeits")
    for number in _ranking(standings):
        engine = standings.engines[number]
        means = [
            (_rounded(engine.seconds.value, scale=1000), ",.1f"),
            (1000 * engine.longest_seconds or None, ",.1f"),
            (engine.depth.value, ".1f"),
            (engine.nodes.value, ",.0f"),
        ]
        table.add_row(
            Text(engine.name),
            *("-" if mean is None else format(mean, form) for mean, form in means),
            Text(str(engine.forfeits), style="bold red" if engine.forfeits else ""),
        )
    return table


def _cross_table(standings: Standings) -> Table:
    ranking = _ranking(standings)
    table = _new_table(*(str(rank) for rank in range(1, len(ranking) + 1)))
    for rank, number in enumerate(ranking, 1):
        tallies = (standings.tallies.get((number, opponent)) for opponent in ranking)
        table.add_row(
            Text(f"{rank} {standings.engines[number].name}"),
            *(f"{tally.points:g}/{tally.played}" if tally else "-" for tally in tallies),
        )
    return table


def _conclusions(standings: Standings) -> Iterator[str]:
    first, *others = standings.engines
    if len(others) == 1 and (rating := first.tally.rating):
        yield (
            f"{first.name}: {_elo(rating.elo)} Elo "
            f"({_interval(rating)}), LOS {rating.superiority:.1%}"
        )
        yield f"Pairs worth 0, 0.5, 1, 1.5, 2 points: {', '.join(map(str, first.tally.pairs))}"
    openings = first.tally.openings
    yield f"Openings played with both colours: {openings}" + (
        f", too few for an Elo, which needs {MIN_OPENINGS}" if openings < MIN_OPENINGS else ""
    )
    if sprt := standings.sprt:
        ratio = sprt.log_likelihood_ratio(first.tally.scores)
        verdict = f"{standings.verdict} accepted" if standings.verdict else "undecided"
        lower, upper = sprt.bounds
        yield (
            f"SPRT [{sprt.elo0:g}, {sprt.elo1:g}]: LLR {ratio:.2f} "
            f"({lower:.2f}, {upper:.2f}), {verdict}"
        )
    if standings.repeats:
        yield f"Repeated games: {standings.repeats}, which add no evidence"
    if standings.endings:
        endings = standings.endings.most_common()
        yield f"Endings: {', '.join(f'{ending} {count}' for ending, count in endings)}"


def _elo(elo: float) -> str:
    return f"{elo:+z.1f}"


def _interval(rating: Rating) -> str:
    return f"{_elo(rating.low)} to {_elo(rating.high)}"
