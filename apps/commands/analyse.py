"""`crownhead analyse`: the best move in positions, and a verdict on every move of games."""

from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from crownhead import CrownheadError, Limit
from crownhead.apps.analysis import arguments
from crownhead.apps.arguments import Overwrite, split_option
from crownhead.apps.suffixes import choose_format, refuse_foreign
from crownhead.games import GAME_NAMES

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CSV = "csv"
    PDN = "pdn"
    HTML = "html"


input_option = partial(typer.Option, rich_help_panel="Input")
search_option = partial(typer.Option, rich_help_panel="Search")
output_option = partial(typer.Option, rich_help_panel="Output")
run_option = partial(typer.Option, rich_help_panel="Running")


@app.command()
def analyse(
    files: arguments.Files = None,
    fens: arguments.Fens = None,
    lines: Annotated[
        list[str] | None,
        input_option("--moves", help='A game, as "11-15 23-19"; from --fen, if given. Repeatable.'),
    ] = None,
    game: Annotated[
        str | None, input_option(help=f"{', '.join(GAME_NAMES)}; else the position tells.")
    ] = None,
    records: arguments.Records = None,
    depth: Annotated[int | None, search_option(min=1, help="Plies to search.")] = None,
    nodes: Annotated[
        int | None, search_option(min=1, help="Nodes a search; a million by default.")
    ] = None,
    movetime: Annotated[int | None, search_option(min=1, help="Milliseconds a search.")] = None,
    all_moves: Annotated[
        bool, search_option("--all-moves", help="Score every legal move.")
    ] = False,
    prove: arguments.Prove = 0,
    rival: Annotated[
        str | None,
        search_option(
            "--engine", metavar="CMD", help="Ask this engine instead, named as in match."
        ),
    ] = None,
    options: arguments.Options = None,
    output_format: Annotated[
        Format | None, output_option("--format", help="Else by --output's suffix, or text.")
    ] = None,
    output: arguments.OutputFile = None,
    summary: Annotated[
        Path | None, output_option(help="Also save the players' totals: .json or .csv.")
    ] = None,
    overwrite: Overwrite = False,
    jobs: arguments.Jobs = None,
    cluster: arguments.Cluster = None,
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
    from crownhead.apps.analysis.worker import rival_files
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
    settings = choose_settings(limit, given, all_moves, prove, rival)
    write = {
        Format.TEXT: text.write_text,
        Format.JSONL: formats.write_jsonl,
        Format.CSV: formats.write_csv,
        Format.PDN: formats.write_pdn,
        Format.HTML: report.write_report,
    }[choose_format(Format, output, output_format)]
    refuse_foreign(summary, "a summary is saved as .json or .csv")
    sources = [*files, *(rival_files(rival) if rival is not None and not cluster else ())]
    check_files(sources, output, summary, overwrite=overwrite, options=[settings.options])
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
