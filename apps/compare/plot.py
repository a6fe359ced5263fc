"""The trials as a figure: nodes above time, against each of depth, width and height that varies."""

from collections.abc import Sequence
from typing import BinaryIO

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from crownhead.apps.compare.trials import Trial
from crownhead.options import ALGORITHMS

_MARKERS = "*osD^"


def _place(trial: Trial) -> dict[str, int]:
    size = {"width": trial.size[0], "height": trial.size[1]} if trial.size else {}
    return {"depth": trial.depth, **size}


def _draw_column(nodes: Axes, time: Axes, trials: Sequence[Trial], along: str) -> None:
    # Whatever is not on the axis stands at its greatest value.
    fixed = {name: value for name, value in _place(trials[-1]).items() if name != along}
    for method in dict.fromkeys(trial.method for trial in trials):
        points = [
            (_place(trial)[along], trial.info)
            for trial in trials
            if trial.method == method and trial.info and fixed.items() <= _place(trial).items()
        ]
        number = ALGORITHMS.index(method.algorithm)
        for axes, values in [
            (nodes, [float(info.nodes) for _, info in points]),
            (time, [info.time for _, info in points]),
        ]:
            axes.plot(
                [x for x, _ in points],
                values,
                color=f"C{number}",
                marker=_MARKERS[number],
                markersize=4,
                linestyle="-" if method.table else ":",
                label=method.algorithm + ("" if method.table else ", no table"),
            )
    nodes.set_title(", ".join(f"{name} {value}" for name, value in fixed.items()))
    time.set_xlabel(along)
    time.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def write_plot(game: str, trials: Sequence[Trial], file: BinaryIO, file_format: str) -> None:
    first, last = _place(trials[0]), _place(trials[-1])
    varying = [name for name in first if first[name] != last[name]] or ["depth"]
    figure = Figure(figsize=(2.5 + 4 * len(varying), 7), layout="constrained")
    grid = figure.subplots(2, len(varying), sharex="col", sharey="row", squeeze=False)
    for (nodes, time), along in zip(grid.T, varying, strict=True):
        _draw_column(nodes, time, trials, along)
    for row, label in zip(grid, ["nodes", "seconds"], strict=True):
        row[0].set_ylabel(label)
        if any(len(line.get_xdata()) for axes in row for line in axes.lines):
            row[0].set_yscale("log")
        for axes in row:
            axes.grid(alpha=0.3)
    figure.suptitle(f"Search algorithms in {game}")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(file, format=file_format, dpi=150)
