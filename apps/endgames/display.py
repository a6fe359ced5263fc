"""Estimates, sizes and counts of the databases, for people."""

from pathlib import Path

from rich.console import Console
from rich.filesize import decimal
from rich.table import Table

from crownhead.endgames import files
from crownhead.endgames.building import Build, Estimate
from crownhead.endgames.material import Material


def show_estimate(cost: Estimate, job: Build) -> None:
    if not cost.endings:
        print(f"Everything is built already in {job.folder}.", flush=True)
        return
    print(
        f"{cost.endings} endings, {cost.positions:,} positions to solve, into {job.folder}\n"
        f"Estimated time:   {duration(cost.seconds)} on {job.threads} "
        f"{'thread' if job.threads == 1 else 'threads'}\n"
        f"Estimated memory: {decimal(cost.memory)}\n"
        f"Estimated disk:   {decimal(cost.peak_disk)} while building, "
        f"{decimal(cost.final_disk)} at the end",
        flush=True,
    )


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


def sizes(folder: Path) -> str:
    results, distances = (
        decimal(sum(path.stat().st_size for path in folder.glob(f"*{kind}")))
        for kind in (files.RESULTS, files.DISTANCES)
    )
    return f"{results} of results and {distances} of distances"


def print_table(tallies: dict[Material, files.Tally]) -> None:
    table = Table("Slice", box=None, pad_edge=False)
    for title in ("Positions", "Wins", "Draws", "Losses", "Longest win", "Longest loss"):
        table.add_column(title, justify="right")
    for pieces in sorted({material.pieces for material in tallies}):
        part = {material: tally for material, tally in tallies.items() if material.pieces == pieces}
        total = files.Tally.total(part.values(), all(material.has_distances for material in part))
        for material, tally in part.items():
            table.add_row(str(material), *_cells(tally))
        table.add_row(f"{pieces} pieces", *_cells(total), style="bold")
    # Wide enough that no number is ever cut short.
    Console(width=140, highlight=False).print(table)
    print("A slice is the mover's men and kings, then the opponent's. Lengths are in plies.")


def _cells(tally: files.Tally) -> list[str]:
    counts = [f"{count:,}" for count in (sum(tally[:3]), *tally[:3])]
    return counts + [str(plies or "-") for plies in tally[3:]]
