"""`crownhead bench`."""

from typing import Annotated

import typer

from crownhead import Engine, Limit, ext
from crownhead.apps import benchmark

app = typer.Typer()


@app.command()
def bench(
    depth: Annotated[int, typer.Option(min=1, help="Plies to search.")] = benchmark.SEARCH_DEPTH,
    threads: Annotated[int, typer.Option(min=1, help="Threads that search.")] = 1,
) -> None:
    """Time perft and the search. With one thread the node count is the same everywhere.

    Example: crownhead bench
    """
    engine = Engine(threads=threads)
    print(f"build {ext.best_build()}")
    perft = benchmark.time_perft()
    print(f"perft {benchmark.PERFT_DEPTH}: {perft.nodes} leaves, {perft.rate} a second")
    searched = benchmark.total(list(benchmark.time_searches(engine, Limit(depth=depth))))
    print(f"nodes {searched.nodes} nps {searched.rate}")
