"""`crownhead compare`."""

from contextlib import ExitStack
from itertools import product
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console

from crownhead import Board, CrownheadError
from crownhead.apps.arguments import Overwrite, read_ranges
from crownhead.apps.compare import tables
from crownhead.apps.compare.trials import Method, Trial, run_trials
from crownhead.apps.jobs.console import progress_bar, require_extra
from crownhead.apps.jobs.output import check_files, open_binary, open_text
from crownhead.errors import quote
from crownhead.games import DEFAULT_GAME, GAME_NAMES, sized_games
from crownhead.limit import MAX_DEPTH
from crownhead.options import ALGORITHMS, OPTIONS
from crownhead.pdn.positions import game_of

app = typer.Typer()

PLOT_FORMATS = ("png", "svg", "pdf")
MAX_SECONDS = 86_400

TableUse = Literal["both", "on", "off"]


def _read_numbers(text: str, name: str, least: int, most: int) -> list[int]:
    """Numbers and ranges, such as `2,4,6-8`, in rising order."""
    return sorted(set[int]().union(*read_ranges(text, f"--{name}", least, most)))


def _read_sizes(text: str | None, name: str) -> list[int]:
    option = OPTIONS[name]
    return _read_numbers(text or str(option.default), name.lower(), option.min, option.max)


def _boards(
    game: str | None, fen: str | None, width: str | None, height: str | None
) -> list[Board]:
    is_sized = bool(width or height)
    implied = sized_games()[0] if is_sized else game_of(fen or "")
    name = str(OPTIONS["Game"].parse(game or implied or DEFAULT_GAME))
    if is_sized and (name not in sized_games() or fen):
        raise CrownheadError("--width and --height are for Connect-4 from its empty board")
    sizes = product(_read_sizes(width, "Width"), _read_sizes(height, "Height"))
    boards = [Board(name, fen, width=columns, height=rows) for columns, rows in sizes]
    if not boards[0].legal_moves:
        raise CrownheadError("the game is over in this position, so there is nothing to search")
    return boards


def _methods(given: list[str] | None, table: TableUse) -> list[Method]:
    names = ",".join(given or ALGORITHMS[1:]).split(",")
    algorithms = dict.fromkeys(str(OPTIONS["Algorithm"].parse(name)) for name in names)
    uses = [False, True] if table == "both" else [table == "on"]
    if "best" in algorithms and table == "off":
        raise CrownheadError("the algorithm 'best' always uses the table")
    return [Method(name, use) for use in uses for name in algorithms if use or name != "best"]


def _plot_format(path: Path) -> str:
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in PLOT_FORMATS:
        raise CrownheadError(f"a plot's name must end in .png, .svg or .pdf: {quote(str(path))}")
    require_extra("matplotlib", "plot")
    return file_format


def _show(trials: list[Trial], seconds: float) -> None:
    # A table is never squeezed to the window, which would cut its figures short.
    console = Console(width=1000)
    for table in tables.as_tables(trials):
        console.print(table)
    if not all(trial.info for trial in trials):
        print(f"{tables.OUT_OF_TIME!r} took over {seconds:g} s; --timeout allows more.")


@app.command()
def compare(
    game: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(GAME_NAMES)}.", show_default=DEFAULT_GAME)
    ] = None,
    fen: Annotated[str | None, typer.Option(help="A position of any game, not the start.")] = None,
    depth: Annotated[
        str | None, typer.Option(help="Depths, such as 2,4,6-8.", show_default="1-8; cards 1-5")
    ] = None,
    width: Annotated[str | None, typer.Option(help="Connect-4 widths, such as 4-9.")] = None,
    height: Annotated[str | None, typer.Option(help="Connect-4 heights, such as 4-8.")] = None,
    algorithm: Annotated[
        list[str] | None,
        typer.Option(help=f"Any of {', '.join(ALGORITHMS)}.", show_default="all but best"),
    ] = None,
    table: Annotated[TableUse, typer.Option(help="The transposition table.")] = "both",
    hash_mib: Annotated[int, typer.Option("--hash", help="MiB for the table.")] = 8,
    timeout: Annotated[float, typer.Option(help="Seconds that one search may take.")] = 10,
    csv: Annotated[
        Path | None, typer.Option(help="Write CSV here; - prints it instead of the tables.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw a .png, .svg or .pdf here.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Compare the nodes and time of minimax, alpha-beta, NegaScout and MTD(f).

    Example: crownhead compare --game connect4 --depth 2-7 --width 5-9 --plot searches.png
    """
    boards, methods = _boards(game, fen, width, height), _methods(algorithm, table)
    name, usual_depth = boards[0].game.name, boards[0].game.textbook_depth
    depths = _read_numbers(depth or f"1-{usual_depth}", "depth", 1, MAX_DEPTH)
    if not 0 < timeout <= MAX_SECONDS:
        raise CrownheadError(f"--timeout must be above 0 and at most {MAX_SECONDS}, not {timeout}")
    plot_format = _plot_format(plot) if plot else ""
    check_files([], csv, plot, overwrite=overwrite, options=[{}])
    with ExitStack() as files:
        csv_file = files.enter_context(open_text(csv, overwrite=overwrite)) if csv else None
        plot_file = files.enter_context(open_binary(plot, overwrite=overwrite)) if plot else None
        with progress_bar() as progress:
            running = run_trials(boards, methods, depths, seconds=timeout, hash_mib=hash_mib)
            total = len(boards) * len(methods) * len(depths)
            trials = list(progress.track(running, total, description="Searching"))
        if csv_file:
            csv_file.write(tables.as_csv(name, trials))
        if plot_file:
            from crownhead.apps.compare.plot import write_plot

            write_plot(name, trials, plot_file, plot_format)
    if csv != Path("-"):
        _show(trials, timeout)
