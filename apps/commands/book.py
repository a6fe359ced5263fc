"""`crownhead book`: grow, import, export and explore opening books."""

import json
import re
from collections import Counter
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from math import inf, isnan
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from crownhead import Board, CrownheadError, Limit, MoveError
from crownhead.apps.analysis.run import choose_settings
from crownhead.apps.analysis.worker import survey_data
from crownhead.apps.arguments import Overwrite, split_option
from crownhead.apps.book import display
from crownhead.apps.book.graph import Graph
from crownhead.apps.book.growth import Root, grow, usual_roots
from crownhead.apps.book.importing import (
    GameCounter,
    glance_at,
    import_journal,
    is_book,
    read_source,
    sound_games,
)
from crownhead.apps.book.keeping import Keeper, exclusively
from crownhead.apps.book.study import method_for
from crownhead.apps.book.text import export_lines
from crownhead.apps.book.tree import Tree
from crownhead.apps.jobs.console import progress_bar
from crownhead.apps.jobs.executor import open_workers
from crownhead.apps.jobs.output import check_files, open_output, printable, tell
from crownhead.apps.studies.running import open_study
from crownhead.apps.suffixes import refuse_foreign
from crownhead.book import SHIPPED_BOOK, Book
from crownhead.book.book import USUAL_NODES
from crownhead.book.format import MAX_NODES
from crownhead.files.text import source_name
from crownhead.files.writing import replacing
from crownhead.openings import three_move
from crownhead.options import OptionValue, parse_options
from crownhead.pdn import dumps, read

app = typer.Typer(
    help="Grow, import, export and explore opening books.\n\nExample: crownhead book show 11-15"
)

SHIPPED = "shipped"
SEARCH_OPTIONS = ("Evaluation", "WeightsFile", "EgdbPath", "EgdbPieces", "Hash")
# A larger or deeper tree could pass the limits of our own PDN reader.
MAX_TREE_POSITIONS, MAX_TREE_PLIES = 1000, 60
_MOVE_NUMBER = re.compile(r"\b[0-9]+\.+")


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


Which = Annotated[str, typer.Option("--book", metavar="FILE", help="The book.")]
Printing = Annotated[Format, typer.Option("--format", help="How to print.")]
Fen = Annotated[str | None, typer.Option(help="Start from this position.")]
Jobs = Annotated[int | None, typer.Option(help="Searches at once.", show_default="one a core")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Search on this Dask scheduler's workers.")
]
SearchOptions = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=VALUE", help=f"Set {', '.join(SEARCH_OPTIONS)}. Repeatable."),
]
OutputPath = Annotated[Path | None, typer.Option("--output", "-o", help="Write to this file.")]


@app.command()
def build(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The book to start or extend.")],
    positions: Annotated[
        int | None, typer.Option(min=1, help="Stop once so many are searched in all.")
    ] = None,
    add: Annotated[int | None, typer.Option(min=1, help="Stop after so many more.")] = None,
    minutes: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    nodes: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MAX_NODES,
            help="For each position.",
            show_default=f"the book's usual, or {USUAL_NODES}",
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="BOOK", help=f"Begin a new FILE as this, or as {SHIPPED}."),
    ] = None,
    line: Annotated[
        list[str] | None,
        typer.Option(metavar="MOVES", help="Grow only below these moves. Repeatable."),
    ] = None,
    fen: Fen = None,
    main_lines: Annotated[
        int | None,
        typer.Option(min=1, metavar="PLY", help="Only deepen the best lines, up to this ply."),
    ] = None,
    option: SearchOptions = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
) -> None:
    """Grow a book by drop-out expansion, until a limit or Ctrl-C. Run it again to go on.

    Example: crownhead book build my.book --from shipped --line "11-15 23-19 8-11" --add 2000
    """
    if minutes is not None and isnan(minutes):
        raise CrownheadError("--minutes must be a number")
    deadline = monotonic() + 60 * (inf if minutes is None else minutes)
    roots = [_root(fen, moves) for moves in line or [""]] if line or fen else usual_roots()
    options, graph = _search_options(option or []), Graph()
    with exclusively(path):
        keeper = Keeper(graph, path)
        if path.exists():
            graph.load(path)
            if source:
                tell(f"{path} exists, so it is extended, and --from is not read")
        elif source:
            graph.load(_book_path(source))
        method = method_for(nodes or _usual_nodes(graph), options)
        if graph.searched and graph.evaluation != method.evaluation:
            tell("this book was grown with another evaluation, so a new one would be better")
        else:
            graph.evaluation = method.evaluation
        before = graph.searched
        goal = min(filter(None, [positions, add and before + add]), default=None)
        is_interrupted = False
        with open_workers(jobs, cluster) as workers, keeper.saving(), progress_bar() as bar:
            task = bar.add_task("Growing", total=goal, completed=before)
            try:
                for _ in grow(graph, roots, method, workers, goal, main_lines):
                    bar.update(task, completed=graph.searched)
                    if monotonic() >= deadline:
                        break
                    keeper.save_if_due()
                else:
                    if not main_lines and (goal is None or graph.searched < goal):
                        tell("nothing is left to search: every line is decided")
            except KeyboardInterrupt:
                is_interrupted = True
    if graph.nodes:
        new = graph.searched - before
        _print_done(f"{graph.searched:,} searched positions, {new:,} new", keeper.path)
    if is_interrupted:
        raise KeyboardInterrupt


@app.command("import")
def import_(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="PDN, exported text or books; - is standard input."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The book to make.")],
    plies: Annotated[int, typer.Option(min=1, help="How much of each game to take.")] = 20,
    min_games: Annotated[int, typer.Option(min=1, help="Leave out rarer moves.")] = 1,
    variations: Annotated[
        bool, typer.Option("--variations", help="Take the games' variations too.")
    ] = False,
    overwrite: Overwrite = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
) -> None:
    """Make one book from games, with their results, and from other books or their text.

    Example: crownhead book import games.pdn --output games.book
    """
    is_old_book = is_book(str(output))
    # A book that is merged into itself is extended, and loses nothing.
    others = [
        file for file in files if not (is_old_book and is_book(file) and output.samefile(file))
    ]
    check_files(others, output, overwrite=overwrite, options=[{}])
    if output.is_file() and not is_old_book:
        raise CrownheadError(f"{output} is not a Crownhead book file, so it is not replaced")
    graph, counter = Graph(), GameCounter(plies, variations=variations)
    with (
        exclusively(output),
        import_journal(output) as journal,
        replacing(output, overwrite=overwrite) as new_book,
        progress_bar() as bar,
    ):
        for file in files:
            for _ in bar.track(read_source(file, graph, counter), description="Reading"):
                pass
        if tallies := counter.tallies(min_games):
            with open_workers(jobs, cluster) as workers:
                entries = glance_at(tallies, method_for(0, {}), workers, journal)
                for entry in bar.track(entries, len(tallies), description="Scoring"):
                    graph.add(entry)
        if not graph.nodes:
            cause = f"no move is in {min_games} games" if counter.games else "no game has moves"
            raise CrownheadError(f"there is nothing to put in a book: {cause}")
        if graph.is_mixed:
            tell("these books were grown with different evaluations, whose scores do not mix well")
        new_book.write(graph.pack())
    games = f" from {counter.games:,} games" if counter.games else ""
    _print_done(f"{len(graph.nodes):,} positions{games}", output)


@app.command()
def export(
    book: Which = SHIPPED,
    output_path: OutputPath = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a book as text, from which `book import` makes the same book.

    Example: crownhead book export --book my.book --output my.txt
    """
    if output_path and is_book(str(output_path)):
        raise CrownheadError(f"{output_path} is a book, which text never replaces; name a new file")
    check_files([_book_path(book)], output_path, overwrite=overwrite)
    graph = Graph()
    graph.load(_book_path(book))
    with open_output(output_path, overwrite=overwrite) as output:
        lines = export_lines(graph)
        for line in output.progress.track(lines, len(graph.nodes), description="Writing"):
            output.write(f"{line}\n")


@app.command()
def show(
    moves: Annotated[list[str] | None, typer.Argument(help="The moves to the position.")] = None,
    fen: Fen = None,
    book: Which = SHIPPED,
    printing: Printing = Format.TEXT,
) -> None:
    """Show a position's opening, and every legal move with its score, depth and games.

    Example: crownhead book show 11-15 23-19
    """
    board = _board(fen, " ".join(moves or ()))
    description = display.describe(Book(_book_path(book)), board)
    if printing is Format.JSON:
        print(json.dumps(description))
    else:
        display.print_position(board, description)


@app.command()
def tree(
    moves: Annotated[list[str] | None, typer.Argument(help="The moves of the opening.")] = None,
    ballot: Annotated[
        int | None, typer.Option(help="The number of a three-move ballot, in their place.")
    ] = None,
    fen: Fen = None,
    book: Which = SHIPPED,
    positions: Annotated[
        int, typer.Option(min=1, max=MAX_TREE_POSITIONS, help="How many to show the moves of.")
    ] = 150,
    plies: Annotated[
        int, typer.Option(min=1, max=MAX_TREE_PLIES, help="How far any line may go on.")
    ] = 30,
    nodes: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_NODES, help="Search each position, in the book and beyond it."),
    ] = None,
    option: SearchOptions = None,
    output_path: OutputPath = None,
    overwrite: Overwrite = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
) -> None:
    """Write an opening as one PDN tree of every legal move, marking only moves, losses and traps.

    Example: crownhead book tree 11-15 23-19 8-11 --output old-faithful.pdn
    """
    refuse_foreign(output_path, "a tree is saved as PDN")
    line = " ".join(moves or ())
    if ballot is not None and (line or fen):
        raise CrownheadError("--ballot names the whole opening, so give no moves or --fen with it")
    board = _board(fen, line) if ballot is None else _ballot(ballot)
    options = _search_options(option or [])
    settings = choose_settings(Limit(nodes=nodes), options, all_moves=True)
    check_files([_book_path(book)], output_path, overwrite=overwrite, options=[options])
    opened, command = Book(_book_path(book)), ["tree", board.fen()]
    with (
        open_study(settings, command, (), output_path, jobs, cluster)
        if nodes
        else nullcontext() as study,
        open_output(output_path, overwrite=overwrite) as output,
    ):
        data = study.survey(board.game.name) if study else survey_data(settings, board.game.name)
        grown, bar = Tree(opened, board, data.model, study), output.progress
        grown.grow(positions, plies, partial(bar.advance, bar.add_task("Opening", total=positions)))
        output.write(dumps(grown.record))


@app.command()
def stats(book: Which = SHIPPED, printing: Printing = Format.TEXT) -> None:
    """Count a book's positions, and the ballots that it covers.

    Example: crownhead book stats --book my.book
    """
    summary = display.summarise_book(Book(_book_path(book)))
    if printing is Format.JSON:
        print(json.dumps(summary))
    else:
        display.print_book(summary)


@app.command()
def coverage(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="PDN files; - is standard input.")
    ],
    book: Which = SHIPPED,
    printing: Printing = Format.TEXT,
) -> None:
    """Measure to which ply the games that begin at the usual start stay in a book.

    Example: crownhead book coverage games.pdn
    """
    check_files(files)
    opened, start = Book(_book_path(book)), Board(Book.game)
    games = (game for file in files for game in sound_games(read(file), source_name(file)))
    with progress_bar() as bar:
        plies = [
            display.plies_in_book(opened, start, game.moves)
            for game in bar.track(games, description="Reading")
            if game.nodes and game.start() == start and not any(node.setup for node in game.nodes)
        ]
    if not plies:
        raise CrownheadError("no game is played from the usual start")
    summary = display.summarise_games(plies)
    if printing is Format.JSON:
        print(json.dumps(summary))
    else:
        display.print_coverage(summary)


def _book_path(name: str) -> Path:
    return SHIPPED_BOOK if name == SHIPPED else Path(name)


def _board(fen: str | None, moves: str) -> Board:
    board = Board(Book.game, fen)
    for move in _MOVE_NUMBER.sub(" ", moves.replace(",", " ")).split():
        try:
            board.push(move)
        except MoveError as error:
            raise CrownheadError(f"move {board.ply() + 1} of the line: {error}") from None
    return board


def _ballot(number: int) -> Board:
    ballots = three_move(barred=True)
    if not 1 <= number <= len(ballots):
        raise CrownheadError(f"--ballot must be from 1 to {len(ballots)}, not {number}")
    return ballots[number - 1].board()


def _root(fen: str | None, moves: str) -> Root:
    board = _board(fen, moves)
    if not board.legal_moves:
        raise CrownheadError(f"the game is over at {board.fen()}, so nothing can grow")
    if board.starts_with_count:
        tell("a book holds no count of plies without progress, so it is grown for a count of 0")
    return Root(board)


def _search_options(settings: list[str]) -> dict[str, OptionValue]:
    options = parse_options(dict(map(split_option, settings)))
    for name in options.keys() - SEARCH_OPTIONS:
        raise CrownheadError(f"--option sets only {', '.join(SEARCH_OPTIONS)}, not {name}")
    return options


def _usual_nodes(graph: Graph) -> int:
    counts = Counter(node.nodes for node in graph.nodes.values() if node.nodes)
    return max(counts, key=counts.__getitem__, default=USUAL_NODES)


def _print_done(contents: str, path: Path) -> None:
    print(f"Saved {contents}.")
    print(printable(f"To use them: setoption name BookFile value {path.resolve()}"))
