"""`crownhead puzzles`: the positions in a collection that make good exercises."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from crownhead import CrownheadError, Limit
from crownhead.apps.analysis import arguments
from crownhead.apps.arguments import Overwrite, read_ranges, split_option
from crownhead.apps.suffixes import choose_format, refuse_foreign
from crownhead.limit import MAX_COUNT

app = typer.Typer()


class Format(StrEnum):
    PDN = "pdn"
    JSONL = "jsonl"
    HTML = "html"


@app.command()
def puzzles(
    files: arguments.Files = None,
    records: arguments.Records = None,
    nodes: Annotated[
        int,
        typer.Option(
            min=1, max=MAX_COUNT, help="Nodes to check a puzzle.", rich_help_panel="Search"
        ),
    ] = 2_000_000,
    prove: arguments.Prove = 0,
    options: arguments.Options = None,
    grades: Annotated[
        str, typer.Option(help="Only these; 1 is the easiest.", rich_help_panel="Output")
    ] = "1-5",
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Else by --output's suffix, or pdn.", rich_help_panel="Output"
        ),
    ] = None,
    output: arguments.OutputFile = None,
    pdn: Annotated[
        Path | None, typer.Option(help="Also save them as PDN.", rich_help_panel="Output")
    ] = None,
    title: Annotated[
        str, typer.Option(help="The page's heading.", rich_help_panel="Output")
    ] = "Puzzles",
    overwrite: Overwrite = False,
    jobs: arguments.Jobs = None,
    cluster: arguments.Cluster = None,
) -> None:
    """Find the positions with one winning or saving move that a shallow search misses.

    They come graded, the easiest first. The html format is a page to print, with the answers apart.

    Example: crownhead puzzles games.pdn --output puzzles.html --pdn puzzles.pdn
    """
    from crownhead.analysis.puzzles import MAX_GRADE
    from crownhead.apps.analysis.inputs import Inputs
    from crownhead.apps.analysis.run import choose_settings
    from crownhead.apps.jobs.console import progress_bar
    from crownhead.apps.jobs.output import check_files, open_text, tell
    from crownhead.apps.studies.puzzles import Found, as_jsonl, as_page, as_pdn, find_all
    from crownhead.apps.studies.running import open_study

    if not files:
        raise CrownheadError("no games to look through: give a FILE, or - for standard input")
    wanted = {grade for part in read_ranges(grades, "--grades", 1, MAX_GRADE) for grade in part}
    given = dict(map(split_option, options or []))
    settings = choose_settings(Limit(nodes=nodes), given, all_moves=True, prove=prove)
    writers: dict[Format, Callable[[Sequence[Found]], str]] = {
        Format.PDN: as_pdn,
        Format.JSONL: as_jsonl,
        Format.HTML: partial(as_page, title=title),
    }
    write = writers[choose_format(Format, output, output_format)]
    refuse_foreign(pdn, "--pdn saves PDN")
    check_files(files, output or Path("-"), pdn, overwrite=overwrite, options=[settings.options])
    inputs = Inputs(files, (), settings.options, records)
    with open_study(settings, ["puzzles"], files, output, jobs, cluster) as study:
        with progress_bar() as bar:
            total = None if bar.disable else inputs.count(lambda game: 1)
            games = bar.track(find_all(inputs.sound_games(), study), total, description="Sifting")
            found = [each for game in games for each in game if each.puzzle.grade in wanted]
        found.sort(key=lambda each: each.puzzle.grade)
        if found:
            with open_text(output, overwrite=overwrite) as file:
                file.write(write(found))
        if found and pdn:
            with open_text(pdn, overwrite=overwrite) as file:
                file.write(as_pdn(found))
    if not found and (output or pdn):
        raise CrownheadError("no position is a puzzle, so there is nothing to write")
    tell(f"puzzles found: {len(found):,}")
    raise typer.Exit(1 if inputs.errors else 0)
