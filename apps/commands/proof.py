"""`crownhead proof`: check a proof, and read it."""

import shutil
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from crownhead import CrownheadError, DataFileError, Engine
from crownhead.apps.arguments import Overwrite
from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.jobs.output import check_files, open_output, printable, tell
from crownhead.apps.proving import settings
from crownhead.files.writing import replacing
from crownhead.proofs import Proof, explain
from crownhead.proofs.explaining import ONLY_MOVE_NODES

app = typer.Typer(
    help="""Check, export and explain what `crownhead prove` has written.

    Example: crownhead proof check ending.proof
    """
)

File = Annotated[str, typer.Argument(metavar="FILE", help="A proof; - is standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]


def _open(file: str) -> Proof:
    if file != "-":
        return Proof.open(file)
    if sys.stdin is None:
        raise CrownheadError("standard input is closed")
    with TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with replacing(copy) as stream:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        try:
            return Proof.open(copy)
        except DataFileError as error:
            raise DataFileError(str(error).replace(str(copy), "standard input")) from None


def _start(
    file: str, option: list[str] | None, output: Path | None = None, overwrite: bool = False
) -> tuple[Proof, Engine]:
    given = settings.given_options(option)
    check_files([file], output, overwrite=overwrite, options=[given])
    return _open(file), Engine(given, tell)


@app.command()
def check(file: File, option: settings.EngineOptions = None) -> None:
    """Verify every move of a proof. The exit code is 0 only if it is sound.

    Example: crownhead proof check ending.proof --option EgdbPath=db
    """
    proof, engine = _start(file, option)
    with progress_bar() as progress:
        task = progress.add_task("Checking", total=len(proof))
        proof.check(engine.endgames, partial(progress.advance, task))
    board = proof.board()
    print(f"{board.fen()}: {proof.bounds.describe(board.turn)}")
    print(f"sound: {len(proof):,} positions, with databases of {engine.endgames.pieces} pieces")


@app.command()
def export(
    file: File,
    option: settings.EngineOptions = None,
    output_path: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a proof as text, a position and its move on each line, for a checker of your own.

    Example: crownhead proof export ending.proof
    """
    proof, _ = _start(file, option, output_path, overwrite)
    with open_output(output_path, overwrite=overwrite) as output:
        total = len(proof) + len(proof.strategies)
        for line in output.progress.track(proof.export(), total, description="Exporting"):
            output.write(f"{line}\n")


@app.command()
def pdn(
    file: File,
    moves: Annotated[str, typer.Option(help="Start after these moves, as '11-15 23-19'.")] = "",
    replies: Annotated[
        int, typer.Option(min=0, max=32, help="Other replies to follow at each turn.")
    ] = 2,
    depth: Annotated[int, typer.Option(min=0, max=4, help="Variations within variations.")] = 1,
    nodes: Annotated[
        int, typer.Option(min=1, help="To spend on showing that each other move is worse.")
    ] = ONLY_MOVE_NODES,
    option: settings.EngineOptions = None,
    output_path: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a proof's main variations as PDN, with ! for each only-move.

    Example: crownhead proof pdn ending.proof --output ending.pdn
    """
    from crownhead.pdn import dumps

    proof, engine = _start(file, option, output_path, overwrite)
    board = settings.played(proof.board().fen(), moves, proof.board().game.name)
    with open_output(output_path, overwrite=overwrite) as output:
        report = partial(output.progress.advance, output.progress.add_task("Moves", total=None))
        record = explain(
            proof, engine, board, replies=replies, depth=depth, nodes=nodes, report=report
        )
        output.write(dumps(record))


@app.command()
def survey(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE",
            help="PDN problems, a list of positions, or a table with fen and perhaps result.",
        ),
    ],
    seconds: Annotated[float, typer.Option(help="For each position.")] = 10,
    nodes: Annotated[int | None, typer.Option(help="For each position.")] = None,
    pieces: Annotated[
        str, typer.Option(help="Only positions with so many pieces, as 10,12-14.")
    ] = "1-24",
    option: settings.EngineOptions = None,
    jobs: settings.Jobs = None,
) -> None:
    """Try to prove each of many positions, and count by pieces how many are settled.

    The exit code is 1 if a proof contradicts a result in the files, or a position cannot be read.

    Example: crownhead proof survey problems.pdn --seconds 10
    """
    from crownhead.apps.arguments import read_ranges
    from crownhead.apps.proving.survey import read_cases, summary, try_case

    given, limit = settings.given_options(option), settings.limit_of(seconds, nodes)
    wanted = {count for counts in read_ranges(pieces, "--pieces", 1, 24) for count in counts}
    check_files(files, options=[given])
    engine, trials = settings.proving_engine(given, jobs), []
    errors: list[str] = []
    cases = [case for file in files for case in read_cases(file, errors.append)]
    if other := next((case for case in cases if not engine.can_prove(case.board)), None):
        raise CrownheadError(f"{other.name}: there is no prover for {other.board.game.name}")
    cases = [case for case in cases if len(case.board.piece_map()) in wanted]
    for error in errors:
        tell(f"error: {error}")
    if not cases:
        raise CrownheadError("found no such position in a list, a table or a FEN tag")
    with open_output(None, overwrite=False) as output:
        output.write("name\tfen\tnodes\tCPU seconds\tproved\n")
        for case in output.progress.track(cases, description="Proving"):
            trials.append(try_case(engine, case._replace(name=printable(case.name)), limit))
            output.write(f"{trials[-1]}\n")
            output.flush()
        output.write("".join(f"\n{line}" for line in summary(trials)) + "\n")
    raise typer.Exit(1 if errors or any(trial.disagrees for trial in trials) else 0)
