"""`crownhead fit`."""

from pathlib import Path
from typing import Annotated

import typer

from crownhead.apps.arguments import Overwrite
from crownhead.apps.jobs.console import require_extra
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.output import check_files, open_output

app = typer.Typer()


@app.callback()
def fit() -> None:
    """Make again a table of weights that is compiled into a kernel.

    Example: crownhead fit othello --output weights.pxd
    """


@app.command()
def othello(
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Where the table goes.")
    ] = None,
    overwrite: Overwrite = False,
    games: Annotated[int, typer.Option(min=100, metavar="N", help="In each generation.")] = 1500,
    seed: Annotated[int, typer.Option(metavar="N", help="Fixes the games.")] = 1,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes; one a core by default.")
    ] = None,
) -> None:
    """Fit Othello's evaluation to self-play. The defaults give ext/othello/weights.pxd.

    Example: crownhead fit othello --output weights.pxd
    """
    check_files([], output, overwrite=overwrite)
    require_extra("numpy", "train")
    from crownhead.apps.training.othello import GENERATIONS, as_source, fit_weights

    with open_output(output, overwrite=overwrite) as out, open_workers(jobs) as workers:
        task = out.progress.add_task("Playing", total=GENERATIONS * games)
        weights = fit_weights(games, seed, workers, lambda done: out.progress.advance(task, done))
        out.write(as_source(weights, f"crownhead fit othello --games {games} --seed {seed}"))
