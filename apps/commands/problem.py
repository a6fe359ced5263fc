"""`crownhead problem`: the solutions of problems, with their duals and their faults."""

from enum import StrEnum
from typing import Annotated

import typer

from crownhead import CrownheadError, Limit
from crownhead.apps.analysis import arguments
from crownhead.apps.arguments import Overwrite, split_option
from crownhead.apps.suffixes import choose_format
from crownhead.limit import MAX_COUNT

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    PDN = "pdn"


@app.command()
def problem(
    files: arguments.Files = None,
    fens: arguments.Fens = None,
    records: arguments.Records = None,
    nodes: Annotated[
        int, typer.Option(min=1, max=MAX_COUNT, help="Nodes a search.", rich_help_panel="Search")
    ] = 300_000,
    prove: arguments.Prove = 10,
    options: arguments.Options = None,
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Else by --output's suffix, or text.", rich_help_panel="Output"
        ),
    ] = None,
    output: arguments.OutputFile = None,
    overwrite: Overwrite = False,
    jobs: arguments.Jobs = None,
    cluster: arguments.Cluster = None,
) -> None:
    """Solve problems, with the main defences and the duals, and check their published results.

    Example: crownhead problem --fen W:WK19,K23:B12,K28
    """
    from crownhead.apps.analysis.inputs import Inputs
    from crownhead.apps.analysis.run import choose_settings
    from crownhead.apps.jobs.output import check_files, open_output, tell
    from crownhead.apps.studies import problems
    from crownhead.apps.studies.running import open_study

    files, fens = files or [], fens or []
    if not (files or fens):
        raise CrownheadError("nothing to solve: give a FILE, - for standard input, or --fen")
    given = dict(map(split_option, options or []))
    settings = choose_settings(Limit(nodes=nodes), given, all_moves=True, prove=prove)
    write = {
        Format.TEXT: problems.as_text,
        Format.JSONL: problems.as_jsonl,
        Format.PDN: problems.as_pdn,
    }[choose_format(Format, output, output_format)]
    check_files(files, output, overwrite=overwrite, options=[settings.options])
    inputs, overturned = Inputs(files, fens, settings.options, records), []
    jobs = jobs if jobs is not None or cluster or files or len(fens) > 1 else 1
    with (
        open_study(settings, ["problem", *fens], files, output, jobs, cluster) as study,
        open_output(output, overwrite=overwrite) as results,
    ):
        bar = results.progress
        total = None if bar.disable else inputs.count(lambda game: 1)
        all_solved = problems.solve_all(inputs.sound_games(problems.why_no_problem), study)
        for solved in bar.track(all_solved, total, description="Solving"):
            results.write(write(solved))
            results.flush()
            overturned += [solved.title] * bool(solved.is_overturned)
    if overturned:
        tell(f"the published result is wrong in {', '.join(overturned)}")
    raise typer.Exit(1 if inputs.errors else 0)
