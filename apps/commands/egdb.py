"""`crownhead egdb`: build, verify, count and time the endgame databases."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from math import ceil
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer
from rich.console import Console
from rich.filesize import decimal
from rich.table import Table

from crownhead import CrownheadError
from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.jobs.crew import hire_crew
from crownhead.apps.jobs.output import command_line, tell
from crownhead.endgames import Endgames, files
from crownhead.endgames.building import Build, Estimate
from crownhead.endgames.catalogue import CHECKED_AT_OPENING, Catalogue, folders_for
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import (
    MAX_DISTANCE_PIECES,
    MAX_PIECES,
    Material,
    endings_up_to,
    parse_material,
)
from crownhead.endgames.playouts import Playout, longest_wins, play_out, random_wins
from crownhead.endgames.timing import time_probes
from crownhead.errors import quote
from crownhead.search.threads import available_cores

app = typer.Typer(
    help="Build, verify, count and time the endgame databases.\n\n"
    "Example: crownhead egdb build --pieces 6",
)

DEFAULT_SAMPLE = 20_000
NAMED_ENDINGS = 4
COLUMNS = ("mover_men", "mover_kings", "other_men", "other_kings", *files.Tally._fields)

Folder = Annotated[
    Path | None,
    typer.Option("--path", help="The databases' folder.", show_default="in the user's data folder"),
]
Threads = Annotated[
    int | None,
    typer.Option("--threads", "--jobs", min=1, max=1024, help="Threads.", show_default="all cores"),
]
MaxPieces = Annotated[
    int, typer.Option("--pieces", min=2, max=MAX_PIECES, help="Leave out larger endings.")
]


class Format(StrEnum):
    TEXT = "text"
    TSV = "tsv"
    JSONL = "jsonl"


@app.command()
def build(
    pieces: Annotated[
        int | None, typer.Option(help=f"Every ending of up to so many pieces, 2 to {MAX_PIECES}.")
    ] = None,
    material: Annotated[
        list[str] | None,
        typer.Option(help="Only this and what it can turn into: 4v4, or 1m2k-0m2k. Repeatable."),
    ] = None,
    path: Folder = None,
    threads: Threads = None,
    memory: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            help="The most memory to use, such as 4G; on a cluster, for each task.",
            show_default="three quarters of what is free",
        ),
    ] = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers share the folder."),
    ] = None,
    distances: Annotated[
        int, typer.Option(min=0, help="Leave out the distances of endings with more pieces.")
    ] = MAX_DISTANCE_PIECES + 1,
    estimate: Annotated[
        bool, typer.Option("--estimate", "--dry-run", help="Show the cost, and build nothing.")
    ] = False,
) -> None:
    """Build databases, where the engine will find them. Run it again to resume or repair.

    Example: crownhead egdb build --pieces 6
    """
    folder = folders_for(path)[0]
    if folder.exists() and not folder.is_dir():
        raise CrownheadError(f"{folder} is not a folder")
    endings = _chosen_endings(pieces, material)
    with hire_crew(_parse_size(memory) if memory is not None else None, threads, cluster) as crew:
        job = Build(endings, folder, crew, distances, tell)
        if estimate:
            _show_estimate(job.estimate(), job)
        else:
            _run(job)


def _parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d{1,9})?) ?([MGT])(i?)B?", text.strip(), re.I | re.A)
    if not (match and float(match[1])):
        raise CrownheadError(f"--memory takes a size such as 4G or 800M, not {quote(text)}")
    unit: int = (1024 if match[3] else 1000) ** " KMGT".index(match[2].upper())
    return ceil(float(match[1]) * unit)


def _run(job: Build) -> None:
    start = perf_counter()
    with progress_bar() as bar:
        bar.columns = bar.get_default_columns()  # a share of the work, with nothing to count
        task = bar.add_task("Building", total=1, visible=False)

        def begin(cost: Estimate) -> None:
            bar.stop()
            _show_estimate(cost, job)
            bar.start()

        def advance(ending: Material, share: float) -> None:
            bar.update(task, completed=share, description=f"Building {ending}", visible=True)

        try:
            job.run(begin, advance)
        except OSError as error:
            raise CrownheadError(
                f"{error.filename or job.folder}: {error.strerror}. "
                "What is built is kept, and the same command resumes"
            ) from None
    print(f"Done in {_duration(perf_counter() - start)}: {_sizes(job.folder)}.")
    if job.folder.resolve() != files.user_folder().resolve():
        print(f"To use them: setoption name EgdbPath value {job.folder.resolve()}")


@app.command()
def verify(
    pieces: MaxPieces = MAX_PIECES,
    path: Folder = None,
    sample: Annotated[
        int, typer.Option(min=0, help="Entries to check in each slice; 0 for checksums alone.")
    ] = DEFAULT_SAMPLE,
    everything: Annotated[bool, typer.Option("--all", help="Check every value.")] = False,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    threads: Threads = None,
) -> None:
    """Check every file's checksum, and a sample of values, or all, against their successors.

    Example: crownhead egdb verify --pieces 4 --all
    """
    catalogue = _open(path, pieces, checked_pieces=pieces)
    problems = len(catalogue.problems)
    checks = plan_checks(catalogue, None if everything else sample, seed)
    values, wrong = 0, set()
    with progress_bar() as bar:
        findings = run_checks(catalogue, checks, threads or available_cores())
        for finding in bar.track(findings, len(checks), description="Verifying"):
            values += finding.values
            if finding.problem and finding.path not in wrong:
                wrong.add(finding.path)
                tell(finding.problem)
    sound = Counter(file.parent for file in catalogue.files if file not in wrong)
    for folder in folders_for(path):
        print(f"{folder}: {sound[folder]} sound files in use")
    if checks:
        extent = "." if everything else ". That is a sample: --all checks every one."
        print(f"{values:,} values agree with their successors{extent}")
    if problems or wrong:
        cure = "delete those named, and build again" if wrong else "`egdb build` writes them again"
        raise CrownheadError(f"{problems + len(wrong)} of the files cannot be used: {cure}")


@app.command()
def stats(
    pieces: MaxPieces = MAX_PIECES,
    path: Folder = None,
    output: Annotated[Format, typer.Option("--format", help="How to print.")] = Format.TEXT,
) -> None:
    """Count the wins, draws and losses of each slice, and say what is missing.

    Example: crownhead egdb stats --pieces 3
    """
    catalogue = _open(path, pieces)
    tallies = catalogue.tallies
    slices = sorted(tallies, key=lambda material: (material.pieces, material))
    rows = [(*material, *tallies[material]) for material in slices]
    if output is Format.TSV:
        for row in [COLUMNS, *rows]:
            print(*row, sep="\t")
    elif output is Format.JSONL:
        for row in rows:
            print(json.dumps(dict(zip(COLUMNS, row, strict=True))))
    else:
        _print_table({material: tallies[material] for material in slices})
        gaps = "\n".join(_describe_gaps(catalogue, pieces, path))
        print(gaps or f"Nothing is missing with up to {pieces} pieces.")


@app.command()
def bench(pieces: MaxPieces = MAX_PIECES, path: Folder = None) -> None:
    """Time a probe as the search makes it, and the look-up of a distance.

    Example: crownhead egdb bench
    """
    for timing in time_probes(_open(path, pieces)):
        distance = f", a distance in {timing.distance * 1e6:.0f} us" if timing.distance else ""
        result = f"{timing.warm * 1e9:.0f} ns warm and {timing.scattered * 1e9:.0f} ns scattered"
        print(f"{timing.pieces} pieces: a result in {result}{distance}")


@app.command()
def playout(
    pieces: Annotated[
        list[int] | None,
        typer.Option(min=2, max=MAX_PIECES, help="Only this size. Repeatable.", show_default="all"),
    ] = None,
    path: Folder = None,
    games: Annotated[int, typer.Option(min=0, max=10**6, help="Random wins of each size.")] = 1000,
    seed: Annotated[int, typer.Option(help="Chooses the random wins.")] = 0,
) -> None:
    """Play the longest wins, and random ones, with no time to think against the longest defence.

    Example: crownhead egdb playout --pieces 6 --games 100
    """
    catalogue, winner, defender = _open(path, MAX_PIECES), Endgames(path), Endgames(path)
    built = {material.pieces for material in catalogue.tallies}
    if absent := set(pieces or ()) - built:
        raise CrownheadError(f"there are no databases of {min(absent)} pieces")
    missed = 0
    for size in sorted(set(pieces or built)):
        starts = longest_wins(catalogue, size), random_wins(catalogue, size, games, seed)
        for kind, boards in zip(("longest", "random"), starts, strict=True):
            with progress_bar() as bar:
                playing = play_out(boards, winner, defender)
                played = list(bar.track(playing, len(boards), description=f"{size} pieces"))
            if played:
                _show_playouts(f"{size} pieces, {kind}", played)
            missed += sum(game.ending == "missed" for game in played)
    if missed:
        raise CrownheadError(f"{missed} of the wins that the rules allow were not won")


def _show_playouts(title: str, games: list[Playout]) -> None:
    won = sum(game.ending == "won" for game in games)
    times = sorted(seconds * 1000 for game in games for seconds in game.seconds) or [0.0]
    print(
        f"{title}: {won} of {len(games)} won; a move takes {times[len(times) // 2]:.1f} ms, "
        f"1 in 100 over {times[len(times) * 99 // 100]:.1f}, the longest {times[-1]:.1f}",
        flush=True,
    )
    for board, ending, _ in games:
        if ending != "won":
            print(f"  {ending}: {board.root().fen(count=True)}", flush=True)


def _chosen_endings(pieces: int | None, materials: list[str] | None) -> list[Material]:
    if pieces is None and not materials:
        raise CrownheadError("say what to build: --pieces 6, or --material 4v3")
    allowed = endings_up_to(MAX_PIECES if pieces is None else pieces)
    chosen = {ending for text in materials or () for ending in parse_material(text)}
    if not chosen.issubset(allowed):
        raise CrownheadError(f"--material names more than the {pieces} pieces of --pieces")
    return list(chosen or allowed)


def _open(path: Path | None, pieces: int, checked_pieces: int = CHECKED_AT_OPENING) -> Catalogue:
    folders = folders_for(path)
    if path and not folders[0].is_dir():
        raise CrownheadError(f"{path} is not a folder")
    catalogue = Catalogue(folders, pieces, checked_pieces)
    for problem in catalogue.problems:
        tell(problem)
    return catalogue


def _show_estimate(cost: Estimate, job: Build) -> None:
    if not job.unbuilt:
        print(f"Everything is built already in {job.folder}.", flush=True)
        return
    print(
        f"{len(job.unbuilt)} endings, {cost.positions:,} positions to solve, into {job.folder}\n"
        f"Estimated time:   {_duration(cost.seconds)} on {job.crew.workers} "
        f"{'thread' if job.crew.workers == 1 else 'threads'}\n"
        f"Estimated memory: {decimal(cost.memory)}\n"
        f"Estimated disk:   {decimal(cost.peak_disk)} while building, "
        f"{decimal(cost.final_disk)} at the end",
        flush=True,
    )


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def _sizes(folder: Path) -> str:
    results, progress, distances = (
        decimal(sum(path.stat().st_size for path in folder.glob(f"*{kind}")))
        for kind in (files.RESULTS, files.PROGRESS, files.DISTANCES)
    )
    return f"{results} of results, {progress} of plies to progress and {distances} of distances"


def _print_table(tallies: dict[Material, files.Tally]) -> None:
    table = Table("Slice", box=None, pad_edge=False)
    for title in ("Positions", "Wins", "Draws", "Losses", "Longest win", "Longest loss"):
        table.add_column(title, justify="right")
    for pieces in sorted({material.pieces for material in tallies}):
        part = {material: tally for material, tally in tallies.items() if material.pieces == pieces}
        total = files.Tally.total(part.values())
        for material, tally in part.items():
            table.add_row(str(material), *_cells(tally))
        table.add_row(f"{pieces} pieces", *_cells(total), style="bold")
    # Wide enough that no number is ever cut short.
    Console(width=140, highlight=False).print(table)
    print("A slice is the mover's men and kings, then the opponent's. Lengths are in plies.")


def _cells(tally: files.Tally) -> list[str]:
    counts = [f"{count:,}" for count in (sum(tally[:3]), *tally[:3])]
    return counts + [str(plies or "-") for plies in tally[3:]]


def _describe_gaps(catalogue: Catalogue, max_pieces: int, path: Path | None) -> Iterator[str]:
    """For each count of pieces that is not whole: what it lacks, and the command that builds it."""
    results, progress = catalogue.paths(files.RESULTS), catalogue.paths(files.PROGRESS)
    for pieces, group in groupby(endings_up_to(max_pieces), key=lambda ending: ending.pieces):
        endings = list(group)
        absent = [ending for ending in endings if ending not in results]
        slow = [e for e in endings if e in results and e.has_progress and e not in progress]
        gaps = [f"all {len(absent)} endings"] if absent == endings else _name_some(absent)
        gaps += [f"the plies to progress of {names}" for names in _name_some(slow)]
        if gaps:
            positions = sum(material.positions for ending in absent for material in ending.slices)
            command = ["crownhead", "egdb", "build", "--pieces", str(pieces)]
            yield (
                f"Missing with {pieces} pieces: {', and '.join(gaps)}"
                f"{f' ({positions:,} positions)' if positions else ''}.\n"
                f"  {command_line(command + (['--path', str(path)] if path else []))}"
            )


def _name_some(endings: list[Material]) -> list[str]:
    names = ", ".join(map(str, endings[:NAMED_ENDINGS]))
    more = f" and {len(endings) - NAMED_ENDINGS} more" if len(endings) > NAMED_ENDINGS else ""
    return [names + more] if endings else []
