"""`crownhead perft`."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from random import Random
from time import perf_counter
from typing import Annotated

import typer

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.bench.stopwatch import TimedEngine
from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.jobs.output import tell
from crownhead.apps.match.parsing import parse_player
from crownhead.apps.match.settings import Pace
from crownhead.apps.perft.descent import Counter, Difference, divide, find_difference
from crownhead.board import MAX_PERFT_DEPTH
from crownhead.files.text import source_name
from crownhead.games import DEFAULT_GAME
from crownhead.games.base import USUAL_HEIGHT, USUAL_WIDTH
from crownhead.pdn.given import given_board

app = typer.Typer()

OWN_DEPTH = 7
# With no --depth, a position is left once a depth has taken this long, or has had so many leaves.
ENOUGH_SECONDS = 0.5
ENOUGH_LEAVES = 2_000_000
MAX_USUAL_DEPTH = 16
# The first moves of a game never reach its rarer rules, such as those for kings.
RANDOM_GAMES = 100
RANDOM_DEPTH = 3
RANDOM_SPACING = 5


@app.command()
def perft(
    file: Annotated[
        str | None,
        typer.Argument(metavar="FILE", help="Positions, as FENs or PDN; - is standard input."),
    ] = None,
    engine: Annotated[
        str | None,
        typer.Option(metavar="CMD", help="Check this engine, which needs `go perft`."),
    ] = None,
    fen: Annotated[str | None, typer.Option(metavar="F", help="The position.")] = None,
    moves: Annotated[str, typer.Option(metavar='"M ..."', help="Play these moves first.")] = "",
    depth: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_PERFT_DEPTH,
            metavar="N",
            help=f"Plies: {OWN_DEPTH}, or as many as an --engine counts in half a second.",
        ),
    ] = None,
    game: Annotated[str, typer.Option(metavar="NAME", help="The game.")] = DEFAULT_GAME,
    width: Annotated[int, typer.Option(metavar="N", help="Columns, in Connect-4.")] = USUAL_WIDTH,
    height: Annotated[int, typer.Option(metavar="N", help="Rows, in Connect-4.")] = USUAL_HEIGHT,
    timeout: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="SECONDS", help="When a count is a hang.")
    ] = 600,
) -> None:
    """Count move sequences, or find the first position where an engine's moves differ from ours.

    Given no position and no depth, an --engine is also tried throughout some random games.
    A difference makes the exit code 1.

    Example: crownhead perft --engine ./my-engine
    """
    if file and (fen or moves):
        raise CrownheadError("give either a file or --fen and --moves, not both")
    start = given_board(fen or Board(game, width=width, height=height).fen(), moves, game)
    boards = _read_boards(file, start) if file else [start]
    if engine is None:
        for board in boards:
            _print_count(board, depth or OWN_DEPTH, with_fen=bool(file))
        return
    tasks = [(board, depth) for board in boards]
    if not (file or fen or moves or depth):
        tasks += [(board, RANDOM_DEPTH) for board in _random_boards(start)]
    raise typer.Exit(_check(engine, tasks, timeout))


def _read_boards(file: str, start: Board) -> list[Board]:
    boards = []
    for record in pdn.read_openings(file, start, tell):
        if record.error:
            raise CrownheadError(f"{source_name(file)}: {record.error}")
        boards.append(record.board())
    if not boards:
        raise CrownheadError(f"{source_name(file)} holds no positions")
    return boards


def _random_boards(start: Board) -> Iterator[Board]:
    random = Random(1)
    for _ in range(RANDOM_GAMES):
        board = start.copy()
        while not board.is_game_over():
            if random.randrange(RANDOM_SPACING) == 0:
                yield Board(board.game, board.fen())
            board.push(random.choice(board.legal_moves))


def _print_count(board: Board, depth: int, *, with_fen: bool) -> None:
    with progress_bar() as progress:
        progress.add_task("Counting", total=None)
        counts = divide(board, depth)
    lines = [f"fen {board.fen()}"] if with_fen else []
    lines += [f"{move}: {leaves}" for move, leaves in counts.items()]
    print(*lines, f"nodes {sum(counts.values()) if counts else board.perft(depth)}", sep="\n")


def _check(command: str, tasks: list[tuple[Board, int | None]], timeout: int) -> int:
    player = parse_player(command, Pace())
    if player.pace != Pace():
        raise CrownheadError("the --engine takes no limit of its own; give --depth")
    deepest, rules = 0, None
    with closing(TimedEngine(player)) as engine:
        with engine.client() as client, progress_bar() as progress:
            count = partial(client.perft, patience=timeout)
            for board, depth in progress.track(tasks, description="Comparing"):
                if (wanted := client.rule_options(board)) != rules:
                    engine.configure(rules := wanted, dict(player.options))
                reached, difference = _deepen(count, board, depth)
                deepest = max(deepest, reached)
                if difference:
                    break
        if difference:
            print(_describe(engine.name, difference))
            return 1
    where = f"{len(tasks):,} positions, the deepest to" if len(tasks) > 1 else "this position, to"
    print(f"{engine.name} agrees in {where} depth {deepest}")
    return 0


def _deepen(count: Counter, board: Board, most: int | None) -> tuple[int, Difference | None]:
    """One depth after another, so that the difference is the nearest."""
    for depth in range(1, (most or MAX_USUAL_DEPTH) + 1):
        began = perf_counter()
        if difference := find_difference(count, board, depth):
            break
        if not most and (
            perf_counter() - began > ENOUGH_SECONDS or board.perft(depth) > ENOUGH_LEAVES
        ):
            break
    return depth, difference


def _describe(name: str, difference: Difference) -> str:
    board = difference.board
    lines = [f"{name} differs in this position:", "", str(board), "", f"FEN    {board.fen()}"]
    if board.ply():
        lines += [f"From   {board.root().fen()}", f"After  {' '.join(board.move_stack)}"]
    lines += [f"Legal  {' '.join(board.legal_moves) or 'none'}", ""]
    return "\n".join([*lines, *(f"{name} {finding}" for finding in difference.findings)])
