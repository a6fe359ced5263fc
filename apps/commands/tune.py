"""`crownhead tune`."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from crownhead import CrownheadError
from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.journal import JournalFormat, open_journal
from crownhead.apps.match.stats import Scores, Sprt, rate
from crownhead.apps.tuning.duels import usual_margins, usual_values
from crownhead.apps.tuning.spsa import Tuning, allowed_values
from crownhead.errors import quote
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network

app = typer.Typer()

JOURNAL = JournalFormat("tuning", b"CRWNTUNE", 1, is_record=True)
TEST = Sprt(0, 5)
VERDICTS = {"H1": "passed", "H0": "failed", None: "undecided"}


def _count(help: str, least: int = 0) -> Any:
    return typer.Option(min=least, max=10**9, metavar="N", help=help)


@app.command()
def tune(
    journal: Annotated[Path, typer.Argument(help="Holds the games. The same command resumes.")],
    games: Annotated[int, _count("Of the tuning; 0 only tests what --set gives.")] = 40_000,
    test_games: Annotated[int, _count("The most in the test of the result.")] = 40_000,
    margin: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Tune only this. Repeatable.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Start from this value. Repeatable."),
    ] = None,
    nodes: Annotated[int, _count("Nodes a move.", 1)] = 10_000,
    movetime: Annotated[int | None, _count("Milliseconds a move, in place of --nodes.", 1)] = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For both sides; by default the shipped.")
    ] = None,
    seed: Annotated[int, _count("Fixes the openings and the trials.")] = 1,
    jobs: Annotated[int | None, _count("Processes; one a core by default.", 1)] = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Tune the margins of the checkers search by SPSA, and test the result by SPRT.

    It prints each margin that changed, for ext/search/margins.h.

    Example: crownhead tune lmr.journal --margin LMR_SLOPE --games 10000
    """
    usual = usual_values()
    start = usual | dict(map(_setting, settings or ()))
    chosen = {_known(name) for name in margin} if margin else usual.keys()
    names = [name for name, (_, step) in usual_margins().items() if step and name in chosen]
    network = Network.read(weights or SHIPPED_WEIGHTS)
    fixed = {
        "--games": games,
        "the limit": f"{movetime} ms" if movetime else f"{nodes} nodes",
        "--seed": seed,
        "the weights": network.checksum,
        "the count of margins": len(usual),
    }
    for name, (value, step) in usual_margins().items():
        fixed[name] = f"{start[name]} ± {step * (name in names)} against {value}"
    with (
        open_journal(journal, JOURNAL) as saved,
        open_workers(jobs, cluster) as workers,
        progress_bar() as bar,
    ):
        if saved.version:
            saved.check(fixed, "finish it that way, or choose another file")
        else:
            saved.begin(fixed)
        task = bar.add_task("Tuning", total=games)
        limits = nodes, (movetime or 0) / 1000
        tuning = Tuning(network, *limits, seed, workers, saved, lambda n: bar.advance(task, n))
        tuned = tuning.tune(start, names, games)
        bar.reset(task, description="Testing", total=test_games)
        scores = tuning.test(tuned, TEST, test_games * (tuned != usual))
    for name in (name for name in usual if tuned[name] != usual[name]):
        print(f"{name} {usual[name]} to {tuned[name]}")
    print(_verdict(scores) if tuned != usual else "no margin changed")


def _known(name: str) -> str:
    tunable = [known for known, (_, step) in usual_margins().items() if step]
    if name.upper() not in tunable:
        near = get_close_matches(name.upper(), tunable) or tunable
        raise CrownheadError(f"no margin to tune is called {quote(name)}; try {', '.join(near)}")
    return name.upper()


def _setting(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    allowed = allowed_values(name := _known(name.strip()))
    if value.strip() not in map(str, allowed):
        raise CrownheadError(f"{name} goes from {allowed[0]} to {allowed[-1]}, not {quote(value)}")
    return name, int(value)


def _verdict(scores: Scores) -> str:
    rating, games = rate(scores), 2 * round(sum(scores.values()))
    elo = f", Elo {rating.elo:+.1f} ({rating.low:+.1f} to {rating.high:+.1f})" if rating else ""
    return f"SPRT [{TEST.elo0}, {TEST.elo1}] {VERDICTS[TEST.verdict(scores)]}: {games} games{elo}"
