"""Making a book from games, exported text and other books, which their content tells apart."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from crownhead import BLACK, Board
from crownhead.apps.book.graph import Graph, state_of
from crownhead.apps.book.study import Method, method_for, study_all
from crownhead.apps.book.text import import_lines, is_book_text
from crownhead.apps.jobs.executor import Workers
from crownhead.apps.jobs.journal import Journal, JournalFormat, open_journal
from crownhead.apps.jobs.output import engine_files, tell
from crownhead.book import Book, Tally
from crownhead.book.format import FORMAT, Entry
from crownhead.book.positions import Key, key_of, ordered_moves
from crownhead.files.text import read_text, source_name
from crownhead.files.writing import beside, replacing
from crownhead.pdn import Node, Record, parse

# An entry is a position's key and its scores. Version 1 was a book file.
JOURNAL = JournalFormat("import", b"crownhead-import", 2)
_SNIFFED_CHARACTERS = 4096
# The field of a Tally that a result counts in, for a move by Black and for one by White.
_FIELDS = {"1-0": ("wins", "losses"), "0-1": ("losses", "wins"), "1/2-1/2": ("draws", "draws")}
_UNFINISHED = ("unfinished", "unfinished")

Sighting = tuple[Key, str]


class GameCounter:
    """Takes the first `plies` of each game. A variation counts as an unfinished game."""

    def __init__(self, plies: int, *, variations: bool = False) -> None:
        self.games = 0
        self._plies = plies
        self._variations = variations
        self._counts: dict[Key, Counter[tuple[str, str]]] = {}

    def add(self, record: Record) -> None:
        """`record` is a game of the book's kind, with no error."""
        # A game that comes back to a position counts once.
        seen: dict[Sighting, str] = {}
        self._walk(record.start(), record.nodes, _FIELDS.get(record.result, _UNFINISHED), seen)
        for (key, move), field in seen.items():
            self._counts.setdefault(key, Counter())[move, field] += 1
        self.games += bool(seen)

    def tallies(self, min_games: int) -> dict[Key, list[Tally]]:
        """For each of `ordered_moves`, where any was played often enough."""
        found = {}
        for key, counts in self._counts.items():
            tallies = [
                Tally(*(counts[move, field] for field in Tally._fields))
                for move in ordered_moves(state_of(key))
            ]
            if any(tally.total >= min_games for tally in tallies):
                found[key] = [tally if tally.total >= min_games else Tally() for tally in tallies]
        return found

    def _walk(
        self, board: Board, nodes: Sequence[Node], fields: Sequence[str], seen: dict[Sighting, str]
    ) -> None:
        branches = []
        for node in nodes[: self._plies - board.ply()]:
            if self._variations:
                branches += [(board.copy(), line) for line in node.variations if not line.setup]
            seen.setdefault((key_of(board.state), node.move), fields[board.turn is not BLACK])
            board.push(node.move)
            if node.setup:
                break
        for start, line in branches:
            self._walk(start, line.nodes, _UNFINISHED, seen)


def read_source(file: str, graph: Graph, counter: GameCounter) -> Iterator[None]:
    """Entries go to `graph` and games to `counter`. Yields after each game."""
    if is_book(file):
        graph.load(Path(file))
        return
    text, name = read_text(file), source_name(file)
    if is_book_text(text[:_SNIFFED_CHARACTERS]):
        import_lines(graph, text.splitlines(), name)
        return
    for record in sound_games(parse(text), name):
        counter.add(record)
        yield


def sound_games(records: Iterator[Record], name: str) -> Iterator[Record]:
    """The records that are whole, and of the book's game. Each of the others is named."""
    for record in records:
        if record.error:
            tell(f"left out: {name}: {record.error}")
        elif record.game != Book.game.name:
            tell(f"left out: {name}: record {record.index} is not a game of {Book.game.name}")
        else:
            yield record


def is_book(file: str) -> bool:
    """By its magic word. A pipe is not tried, since reading its start would lose that."""
    if file == "-" or not Path(file).is_file():
        return False
    with Path(file).open("rb") as opened:
        return opened.read(len(FORMAT.magic)) == FORMAT.magic


def import_journal(output: Path) -> AbstractContextManager[Journal]:
    path = beside(output.resolve(), ".resume")
    if is_book(str(path)):
        _migrate(path)
    return open_journal(path, JOURNAL, like=output)


def glance_at(
    tallies: dict[Key, list[Tally]], method: Method, workers: Workers, journal: Journal
) -> Generator[Entry]:
    """An entry for each position, with rough scores that keep the players' blunders out of play.

    The scores depend on no input, so any import may reuse them.
    """
    if journal.settings != (settings := _settings(method.evaluation)):
        journal.begin(settings)
    known = {key: scores for _, (key, scores) in journal.entries() if key in tallies}
    if known:
        tell(f"resuming: {len(known):,} positions are already scored")
    yield from (Entry(key, scores, 0, 0, tallies[key]) for key, scores in known.items())
    for entry in study_all([key for key in tallies if key not in known], method, workers):
        journal.add((entry.key, entry.scores))
        yield entry._replace(games=tallies[entry.key])


def _settings(evaluation: int) -> dict[str, object]:
    databases = sorted(path.name for path in engine_files({}))
    return {"game": Book.game.name, "evaluation": evaluation, "databases": databases}


def _migrate(path: Path) -> None:
    """A book with searches or games is no journal but the user's own, and is left alone."""
    old = Graph()
    old.load(path)
    if not any(node.nodes or node.games for node in old.nodes.values()):
        entries = ((node.key, node.scores.tolist()) for node in old.nodes.values())
        # The glances only tell blunders, so those of 0.1.0's weights serve as well as today's.
        with replacing(path) as file:
            Journal(JOURNAL, file).begin(_settings(method_for(0, {}).evaluation), entries)
