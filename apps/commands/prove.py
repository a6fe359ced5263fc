"""`crownhead prove`: prove a position's value, however long that takes."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from crownhead import CrownheadError
from crownhead.apps.arguments import Overwrite
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.output import check_files, is_plain_file, tell
from crownhead.apps.proving import settings
from crownhead.files.locking import locked
from crownhead.files.writing import OURS, beside
from crownhead.options import Options
from crownhead.score import Result
from crownhead.search.knowledge import Knowledge
from crownhead.search.request import resolve

app = typer.Typer()

# A worker's table, where no Hash is given. It is ample for the longest task.
WORKER_HASH = 256


class Goal(StrEnum):
    WIN = "win"
    DRAW = "draw"


_GOALS: dict[Goal | None, Result] = {Goal.WIN: "win", Goal.DRAW: "draw"}


@app.command()
def prove(
    fen: Annotated[
        str | None, typer.Option(help="The position; - reads it from standard input.")
    ] = None,
    moves: Annotated[
        str | None, typer.Option(help="Moves to play first, as '11-15 23-19'.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the proof to this file.")
    ] = None,
    overwrite: Overwrite = False,
    seconds: Annotated[
        float | None, typer.Option(help="End the search after so long; run it again to go on.")
    ] = None,
    goal: Annotated[
        Goal | None, typer.Option(help="Ask only whether the side to move gets at least this.")
    ] = None,
    pieces: Annotated[
        int | None,
        typer.Option(min=0, help="Rest on databases of so many pieces; larger ones only advise."),
    ] = None,
    option: settings.EngineOptions = None,
    jobs: settings.Jobs = None,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to work on.")
    ] = None,
) -> None:
    """Prove a checkers position won, drawn or lost for the side to move.

    The work is kept beside the output, so the same command resumes it.
    --option ProofPath=FOLDER reuses earlier proofs.

    Example: crownhead prove --fen "B:W13,22,23,31:B2,6,8,14" --output ending.proof
    """
    from crownhead.apps.proving.farming import Farm
    from crownhead.apps.proving.job import Job
    from crownhead.proofs.proving import Prover, open_questions

    if fen is None and moves is None:
        raise CrownheadError("give a position, with --fen or --moves")
    given, limit = settings.given_options(option), settings.limit_of(seconds, None)
    options: Options = settings.proving_engine(given, jobs).options
    board = settings.played(fen, moves or "", options["Game"])
    check_files(["-"] if "-" in (fen, moves) else [], output, overwrite=overwrite, options=[given])
    if output and not is_plain_file(output):
        raise CrownheadError(f"the proof needs a plain file, which {output} is not")
    tree = output and beside(output, ".tree")
    guide = None
    if pieces is not None and pieces < options["EgdbPieces"]:
        guide = Knowledge(board.game, options, tell).endgames
        options = {**options, "EgdbPieces": pieces}
    knowledge = Knowledge(board.game, options, tell)
    prover = Prover(knowledge, options["Hash"], options["Threads"], guide=guide)
    with ExitStack() as stack:
        if output:
            busy = f"another command is writing {output}"
            stack.enter_context(locked(beside(output, f"{OURS}lock"), busy))
        farm = None
        if cluster is not None:
            workers = stack.enter_context(open_workers(jobs, cluster))
            farm = Farm(prover, workers, {**options, "Hash": given.get("Hash", WORKER_HASH)})
        progress = stack.enter_context(settings.status_line())
        task = progress.add_task("Starting")
        job = Job(board, prover, farm, tree, lambda doing: progress.update(task, description=doing))
        if job.resume():
            tell(f"resuming from {tree}")
        with job.saved_if_cut_short():
            job.search(resolve(options, board, limit, 1), _GOALS.get(goal))
            is_done = not open_questions(board, job.found.bounds, _GOALS.get(goal))
            proof = job.proof() if is_done else None
            if proof is not None and output:
                proof.save(output, overwrite=overwrite)
        if tree and is_done:
            tree.unlink(missing_ok=True)
        elif tree:
            job.save()
    print(f"{board.fen()}: {job.found.nodes:,} nodes")
    if proof is not None:
        print(
            f"checked a proof of {len(proof):,} positions, with databases of {proof.pieces} pieces"
        )
    elif tree:
        print(f"the work so far is in {tree}; the same command goes on from there")
    bounds = job.found.bounds
    if bounds.claims(board.turn) and not bounds.result:
        print(bounds.describe(board.turn))
    print(f"proved {bounds.result}" if bounds.result else "unproved")
