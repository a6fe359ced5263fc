"""`crownhead bench`."""

from typing import Annotated

import typer

from crownhead import CrownheadError, Engine, Limit, ext
from crownhead.apps.bench import latency, peers, work
from crownhead.apps.jobs.console import require_extra
from crownhead.apps.match.parsing import parse_player
from crownhead.apps.match.settings import Pace

app = typer.Typer()


@app.command()
def bench(
    depth: Annotated[int, typer.Option(min=1, help="Plies to search.")] = work.SEARCH_DEPTH,
    threads: Annotated[int, typer.Option(min=1, help="Threads that search.")] = 1,
    evaluation: Annotated[
        str, typer.Option(metavar="NAME", help="Of the last line: learned or classic.")
    ] = "learned",
    peer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CMD", help="Also time this engine, given as for `match`. Repeatable."
        ),
    ] = None,
    movetime: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="MS", help="Of each search beside a peer.")
    ] = 150,
    answers: Annotated[
        bool, typer.Option("--latency", help="Also time start-up and answers, and weigh memory.")
    ] = False,
    in_bulk: Annotated[
        bool, typer.Option("--arrays", help="Time only the NumPy functions, on one core.")
    ] = False,
) -> None:
    """Time perft and the search. With one thread the node count is the same everywhere.

    Example: crownhead bench --latency --peer ./other-engine
    """
    # Without databases, since those differ from one machine to the next.
    engine = Engine(threads=threads, evaluation=evaluation, egdb_pieces=0)
    classic = Engine(threads=threads, evaluation="classic", egdb_pieces=0)
    players = [parse_player(text, Pace()) for text in peer or ()]
    if any(player.pace != Pace() for player in players):
        raise CrownheadError("a --peer takes no limit of its own; --movetime is that of all")
    print(f"build {ext.best_build()}")
    if in_bulk:
        require_extra("numpy", "numpy")
        from crownhead.apps.bench.arrays import measure

        for line in measure(Engine(evaluation=evaluation)):
            print(line, flush=True)
        return
    for line in latency.measure() if answers else ():
        print(line, flush=True)
    for line in peers.compare(players, threads, movetime) if players else ():
        print(line, flush=True)
    perft = work.time_perft()
    print(f"perft {work.PERFT_DEPTH}: {perft.nodes} leaves, {perft.rate} a second", flush=True)
    if engine.options["Evaluation"] != "classic":
        searched = work.total(list(work.time_searches(classic, Limit(depth=depth))))
        print(f"classic evaluation: {searched.nodes} nodes, {searched.rate} a second", flush=True)
    searched = work.total(list(work.time_searches(engine, Limit(depth=depth))))
    print(f"nodes {searched.nodes} nps {searched.rate}")
