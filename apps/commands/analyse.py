"""`crownhead analyse`: the best move in positions, and a verdict on every move of games."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crownhead import CrownheadError, Limit
from crownhead.apps.arguments import Overwrite, split_option
from crownhead.games import GAME_NAMES

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    PDN = "pdn"
    HTML = "html"


FORMATS_BY_SUFFIX = {f".{name}": name for name in Format} | {
    ".htm": Format.HTML,
    ".ndjson": Format.JSONL,
    ".json": Format.JSONL,
    ".pgn": Format.PDN,
}
# These promise no format, so they suit any.
PLAIN_SUFFIXES = ("", ".txt", ".log", ".out", ".dat", ".tmp")

INPUT, SEARCH, OUTPUT, RUNNING = "Input", "Search", "Output", "Running"


@app.command()
def analyse(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="PDN, or one FEN a line; - is standard input."),
    ] = None,
    fens: Annotated[
        list[str] | None,
        typer.Option("--fen", help="A position, or startpos. Repeatable.", rich_help_panel=INPUT),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(
            help=f"{', '.join(GAME_NAMES)}; else the position tells.", rich_help_panel=INPUT
        ),
    ] = None,
    records: Annotated[
        str | None, typer.Option(help="Only these, such as 3,10-20.", rich_help_panel=INPUT)
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, help="Plies to search.", rich_help_panel=SEARCH)
    ] = None,
    nodes: Annotated[
        int | None,
        typer.Option(min=1, help="Nodes a search; a million by default.", rich_help_panel=SEARCH),
    ] = None,
    movetime: Annotated[
        int | None, typer.Option(min=1, help="Milliseconds a search.", rich_help_panel=SEARCH)
    ] = None,
    all_moves: Annotated[
        bool, typer.Option("--all-moves", help="Score every legal move.", rich_help_panel=SEARCH)
    ] = False,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", help="An engine option, as Hash=64.", rich_help_panel=SEARCH),
    ] = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Else by --output's suffix, or text.", rich_help_panel=OUTPUT
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write to this file.", rich_help_panel=OUTPUT),
    ] = None,
    summary: Annotated[
        Path | None,
        typer.Option(help="Also save the players' totals: .json or .csv.", rich_help_panel=OUTPUT),
    ] = None,
    overwrite: Overwrite = False,
    jobs: Annotated[
        int | None, typer.Option(help="Processes; one a core by default.", rich_help_panel=RUNNING)
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run on a Dask scheduler.", rich_help_panel=RUNNING),
    ] = None,
    resume: Annotated[
        bool, typer.Option(help="Carry on an interrupted run.", rich_help_panel=RUNNING)
    ] = True,
) -> None:
    """Find the best move in positions, and judge every move of games.

    Scores are for the side to move, and a man is 100. To resume, give the same command again.

    Example: crownhead analyse games.pdn --depth 16 --output report.html
    """
    from crownhead.apps.analysis.inputs import Inputs
    from crownhead.apps.analysis.job import Job
    from crownhead.apps.analysis.journal import journal_path
    from crownhead.apps.analysis.run import choose_settings
    from crownhead.apps.jobs.executor import open_workers
    from crownhead.apps.jobs.output import check_files

    files, fens = files or [], fens or []
    if not files and not fens:
        raise CrownheadError("nothing to analyse: give a FILE, - for standard input, or --fen")
    limit = Limit(depth=depth, nodes=nodes, time=movetime and min(movetime, 2**53) / 1000)
    given = dict(map(split_option, options or [])) | ({"Game": game} if game else {})
    settings = choose_settings(limit, given, all_moves)
    output_format = _choose_format(output, output_format)
    if summary and summary.suffix.lower() not in (".json", ".csv", *PLAIN_SUFFIXES):
        raise CrownheadError(f"cannot write {summary}: a summary is saved as .json or .csv")
    check_files(files, output, summary, overwrite=overwrite, options=[settings.options])
    is_one_position = not files and len(fens) == 1
    job = Job(
        Inputs(files, fens, settings.options, records),
        settings,
        output_format,
        output,
        summary,
        None if is_one_position else journal_path(output, files, fens, settings, records),
        resume,
        overwrite,
    )
    if is_one_position and cluster is None and jobs is None:
        jobs = 1
    with open_workers(jobs, cluster) as workers:
        errors = job.run(workers)
    raise typer.Exit(1 if errors else 0)


def _choose_format(output: Path | None, given: Format | None) -> Format:
    """Raises CrownheadError if the file's name would promise something else than it holds."""
    suffix = output.suffix.lower() if output else ""
    if suffix in PLAIN_SUFFIXES:
        return given or Format.TEXT
    named = FORMATS_BY_SUFFIX.get(suffix)
    if named is None or given not in (None, named):
        cause = f"is no name for --format {given}" if given else "names no format"
        raise CrownheadError(
            f"{output} {cause}; the formats are text (.txt), jsonl, csv, pdn and html"
        )
    return named
