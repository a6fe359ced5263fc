"""`crownhead analyse`: the best move in positions, and a verdict on every move of games."""

from contextlib import nullcontext
from enum import StrEnum
from functools import partial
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


FORMATS_BY_SUFFIX = {
    **dict.fromkeys(("", ".text", ".txt", ".log", ".out", ".dat", ".tmp"), Format.TEXT),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL),
    ".csv": Format.CSV,
    **dict.fromkeys((".pdn", ".pgn"), Format.PDN),
    **dict.fromkeys((".html", ".htm"), Format.HTML),
}
#: Of pictures, documents and archives, which no text may pass for.
FOREIGN_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".svg", ".pdf", ".doc", ".docx"),
    *(".xls", ".xlsx", ".odt", ".ods", ".parquet", ".zip", ".gz", ".bz2", ".xz", ".zst"),
)

input_option = partial(typer.Option, rich_help_panel="Input")
search_option = partial(typer.Option, rich_help_panel="Search")
output_option = partial(typer.Option, rich_help_panel="Output")
run_option = partial(typer.Option, rich_help_panel="Running")


@app.command()
def analyse(
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="FILE", help="PDN, or one FEN a line; - is standard input."),
    ] = None,
    fens: Annotated[
        list[str] | None, input_option("--fen", help="A position, or startpos. Repeatable.")
    ] = None,
    lines: Annotated[
        list[str] | None,
        input_option("--moves", help='A game, as "11-15 23-19"; from --fen, if given. Repeatable.'),
    ] = None,
    game: Annotated[
        str | None, input_option(help=f"{', '.join(GAME_NAMES)}; else the position tells.")
    ] = None,
    records: Annotated[str | None, input_option(help="Only these, such as 3,10-20.")] = None,
    depth: Annotated[int | None, search_option(min=1, help="Plies to search.")] = None,
    nodes: Annotated[
        int | None, search_option(min=1, help="Nodes a search; a million by default.")
    ] = None,
    movetime: Annotated[int | None, search_option(min=1, help="Milliseconds a search.")] = None,
    all_moves: Annotated[
        bool, search_option("--all-moves", help="Score every legal move.")
    ] = False,
    options: Annotated[
        list[str] | None, search_option("--option", help="An engine option, as Hash=64.")
    ] = None,
    output_format: Annotated[
        Format | None, output_option("--format", help="Else by --output's suffix, or text.")
    ] = None,
    output: Annotated[
        Path | None, output_option("--output", "-o", help="Write to this file.")
    ] = None,
    summary: Annotated[
        Path | None, output_option(help="Also save the players' totals: .json or .csv.")
    ] = None,
    overwrite: Overwrite = False,
    jobs: Annotated[int | None, run_option(help="Processes; one a core by default.")] = None,
    cluster: Annotated[
        str | None, run_option(metavar="ADDRESS", help="Run on a Dask scheduler.")
    ] = None,
    resume: Annotated[bool, run_option(help="Carry on an interrupted run.")] = True,
) -> None:
    """Find the best move in positions, and judge every move of games, naming the deciding one.

    Scores are for the side to move, and a man is 100. To resume, give the same command again.

    Example: crownhead analyse games.pdn --depth 16 --output report.html
    """
    from crownhead.apps.analysis import formats, report, text
    from crownhead.apps.analysis.inputs import Inputs
    from crownhead.apps.analysis.journal import FORMAT, journal_path
    from crownhead.apps.analysis.run import Run, choose_settings
    from crownhead.apps.jobs.executor import open_workers
    from crownhead.apps.jobs.journal import open_journal
    from crownhead.apps.jobs.output import check_files, open_output, open_text

    files, fens, lines = files or [], fens or [], lines or []
    if not (files or fens or lines):
        raise CrownheadError(
            "nothing to analyse: give a FILE, - for standard input, --fen or --moves"
        )
    limit = Limit(depth=depth, nodes=nodes, time=movetime and min(movetime, 2**53) / 1000)
    given = dict(map(split_option, options or [])) | ({"Game": game} if game else {})
    settings = choose_settings(limit, given, all_moves)
    write = {
        Format.TEXT: text.write_text,
        Format.JSONL: formats.write_jsonl,
        Format.CSV: formats.write_csv,
        Format.PDN: formats.write_pdn,
        Format.HTML: report.write_report,
    }[_choose_format(output, output_format)]
    if summary and summary.suffix.lower() in FOREIGN_SUFFIXES:
        raise CrownheadError(f"cannot write {summary}: a summary is saved as .json or .csv")
    check_files(files, output, summary, overwrite=overwrite, options=[settings.options])
    inputs = Inputs(files, fens, settings.options, records, lines)
    is_one_position = not (files or lines) and len(fens) == 1
    if is_one_position and cluster is None and jobs is None:
        jobs = 1
    typed = [*fens, *lines]
    notes = None if is_one_position else journal_path(output, files, typed, settings, records)
    with (
        open_workers(jobs, cluster) as workers,
        # The journal is closed after the files, so that it outlives any failure to save them.
        open_journal(notes, FORMAT, like=output) as journal,
        open_text(summary, overwrite=overwrite) if summary else nullcontext() as totals,
        open_output(output, overwrite=overwrite) as results,
    ):
        run = Run(inputs, settings, workers, journal, results, resume=resume)
        write(run, results)
        if summary and totals:
            formats.write_summary(run.summary, totals, as_csv=summary.suffix.lower() == ".csv")
    raise typer.Exit(1 if run.errors else 0)


def _choose_format(output: Path | None, given: Format | None) -> Format:
    """Raises CrownheadError if the file's name leaves the format open, or suits none."""
    suffix = output.suffix.lower() if output else ""
    chosen = given or FORMATS_BY_SUFFIX.get(suffix)
    if chosen is None or suffix in FOREIGN_SUFFIXES:
        raise CrownheadError(
            f"{output} names no format; the formats are text (.txt), jsonl, csv, pdn and html"
        )
    return chosen
