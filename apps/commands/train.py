"""`crownhead train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from crownhead import CrownheadError
from crownhead.apps.jobs.console import progress_bar, require_extra
from crownhead.apps.training.generation import USUAL_RATE, Recipe
from crownhead.endgames.catalogue import check_folder
from crownhead.files.locking import locked

app = typer.Typer()

WIDTHS = range(128, 1025, 128)
EPOCHS = 4
MAX_RATE = 0.1


def _count(help: str, least: int = 1, most: int = 10**12) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=help)


@app.command()
def train(
    folder: Annotated[Path, typer.Argument(help="Holds the run. The same command resumes it.")],
    generations: Annotated[int, _count("Go on until the folder has so many.")] = 1,
    start: Annotated[
        str | None,
        typer.Option(
            metavar="FROM",
            help="shipped, classic, or a weights file; by default FOLDER/best.weights, or shipped.",
        ),
    ] = None,
    positions: Annotated[int, _count("New positions in a generation.", 1000)] = 2_000_000,
    nodes: Annotated[int, _count("Nodes a move in self-play.")] = 1000,
    views: Annotated[
        int | None, _count(f"Samples seen in a fit; {EPOCHS} times --positions by default.")
    ] = None,
    rate: Annotated[
        float, typer.Option(metavar="R", help="The fit's highest learning rate.")
    ] = USUAL_RATE,
    window: Annotated[int, _count("Generations whose positions a fit draws on.")] = 3,
    width: Annotated[
        int | None, _count("Of the accumulator; by default that of the best weights.", 128, 1024)
    ] = None,
    games: Annotated[
        int | None, _count("The most in the test of the new weights; 4,000 by default.", 2, 10**6)
    ] = None,
    seed: Annotated[int, _count("Fixes the games, the fit and the match.", 0)] = 1,
    egdb: Annotated[
        str, typer.Option(metavar="FOLDER", help="Endgame databases; by default your own.")
    ] = "",
    jobs: Annotated[int | None, _count("Processes; one a core by default.")] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Learn a checkers evaluation from the engine's own games.

    The best weights so far are FOLDER/best.weights, for the option WeightsFile.

    Example: crownhead train my-run --start classic --generations 3
    """
    if width and width not in WIDTHS:
        raise CrownheadError(f"--width must be a multiple of {WIDTHS.step}, not {width}")
    if not 0 < rate <= MAX_RATE:
        raise CrownheadError(f"--rate must be above 0 and at most {MAX_RATE}, not {rate}")
    if games and games % 2:
        raise CrownheadError(f"--games must be even, since colours are swapped, not {games}")
    check_folder(egdb)
    require_extra("torch", "train")
    require_extra("numpy", "train")
    from crownhead.apps.training.folder import RunFolder
    from crownhead.apps.training.pipeline import Run

    recipe = Recipe(positions, nodes, views or EPOCHS * positions, window, width, games, seed, rate)
    files = RunFolder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    busy = f"another run is training in {folder}"
    with locked(folder / "train.lock", busy), progress_bar() as bar:
        files.open(start)
        task = bar.add_task("")

        def show(doing: str, done: int, total: int) -> None:
            bar.update(task, description=doing, completed=done, total=total)

        run = Run(files, recipe, egdb, jobs, cluster, show)
        for number, outcome in run.train(generations):
            bar.stop()
            print(
                f"generation {number}: loss {outcome.loss_before:.5f} to {outcome.loss_after:.5f}, "
                f"Elo {outcome.elo:+.0f} ({outcome.elo_low:+.0f} to {outcome.elo_high:+.0f}), "
                + ("kept" if outcome.is_gain else "not kept"),
                flush=True,
            )
            bar.start()
    if files.best_weights.exists():
        print(f"best weights: {files.best_weights}")
