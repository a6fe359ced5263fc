"""The live table."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live

from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.match.report import tables
from crownhead.apps.match.tournament import Tournament

# Drawing takes milliseconds from the engines' cores, so it is kept rare.
REDRAW_SECONDS = 0.5


@contextmanager
def live_table(tournament: Tournament, console: Console) -> Iterator[Callable[[], None]]:
    """Show the standings if `console` is a terminal. Call what this yields after each game."""
    if not console.is_terminal:
        yield lambda: None
        return
    standings = tournament.standings
    progress = progress_bar()
    task = progress.add_task("Games", total=tournament.total_games, completed=standings.played)
    drawn_at = -REDRAW_SECONDS

    def update() -> None:
        nonlocal drawn_at
        progress.update(task, completed=standings.played)
        if time.monotonic() - drawn_at >= REDRAW_SECONDS:
            live.update(Group(tables(standings), "", progress))
            drawn_at = time.monotonic()

    with Live(
        console=console,
        transient=True,
        refresh_per_second=1 / REDRAW_SECONDS,
        redirect_stdout=False,
    ) as live:
        update()
        live.refresh()
        yield update
