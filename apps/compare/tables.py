"""The trials as tables for people, and as CSV."""

import csv
import io
from collections.abc import Callable, Sequence

from rich import box
from rich.table import Table

from crownhead import Info
from crownhead.apps.compare.trials import Size, Trial

OUT_OF_TIME = "-"
CSV_HEADER = "game,width,height,algorithm,table,depth,score,move,nodes,seconds"


def _table(title: str, trials: Sequence[Trial], show: Callable[[Info], str]) -> Table:
    algorithms = list(dict.fromkeys(trial.method.algorithm for trial in trials))
    rows: dict[tuple[Size, bool, int], dict[str, str]] = {}
    for size, method, depth, info in trials:
        cells = rows.setdefault((size, method.table, depth), {})
        cells[method.algorithm] = show(info) if info else OUT_OF_TIME
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in [*(["board"] if trials[0].size else []), "table", "depth", *algorithms]:
        table.add_column(heading, justify="right")
    for (size, with_table, depth), cells in rows.items():
        table.add_row(
            *([f"{size[0]}x{size[1]}"] if size else []),
            "on" if with_table else "off",
            str(depth),
            *(cells.get(algorithm, "") for algorithm in algorithms),
            end_section=depth == trials[-1].depth != trials[0].depth,
        )
    return table


def as_tables(trials: Sequence[Trial]) -> list[Table]:
    return [
        _table("Nodes", trials, lambda info: f"{info.nodes:,}"),
        _table("Milliseconds", trials, lambda info: f"{1000 * info.time:,.3f}"),
    ]


def as_csv(game: str, trials: Sequence[Trial]) -> str:
    text = io.StringIO()
    text.write(f"{CSV_HEADER}\n")
    writer = csv.writer(text, lineterminator="\n")
    for size, method, depth, info in trials:
        found = [int(info.score), info.pv[0], info.nodes, f"{info.time:.6f}"] if info else [""] * 4
        table = "on" if method.table else "off"
        writer.writerow([game, *(size or ("", "")), method.algorithm, table, depth, *found])
    return text.getvalue()
