"""A book as text, one position a line, with all that is needed to make the same file again."""

import re
from collections.abc import Iterable, Iterator

from crownhead import Board, CrownheadError
from crownhead.apps.book.graph import Graph, state_of
from crownhead.book import Book, Tally
from crownhead.book.format import MAX_DEPTH, MAX_GAMES, MAX_NODES, MAX_SCORE, Entry
from crownhead.book.positions import fields_of, key_of, ordered_moves
from crownhead.errors import quote
from crownhead.options import parse_integer

MAGIC = "crownhead-book"
VERSION = 1
END = "end"

_LEGEND = "# FEN nodes N depth D value V MOVE:SCORE[:WINS/DRAWS/LOSSES/UNFINISHED]..."
_COMMENTS = re.compile("#.*")
_NAMES = ["nodes", "depth", "value"]


def export_lines(graph: Graph) -> Iterator[str]:
    yield f"{MAGIC} {VERSION} evaluation {graph.evaluation}"
    yield _LEGEND
    yield from map(_format_entry, graph.entries())
    yield END


def is_book_text(head: str) -> bool:
    """Whether a file that starts so is an exported book."""
    return _COMMENTS.sub("", head).lstrip().lower().startswith(MAGIC)


def import_lines(graph: Graph, lines: Iterable[str], name: str) -> None:
    """Raises CrownheadError, naming the line. Several exports may follow one another."""
    is_open = False
    for number, line in enumerate(lines, 1):
        words = _COMMENTS.sub("", line).lower().split()
        if not words:
            continue
        try:
            if words[0] == MAGIC:
                if is_open:
                    raise CrownheadError(f"the export before this is cut short: it has no {END!r}")
                graph.note_evaluation(_parse_header(words))
            elif words != [END]:
                graph.add(_parse_entry(words))
        except CrownheadError as error:
            raise CrownheadError(f"{name}, line {number}: {error}") from None
        is_open = words != [END]
    if is_open:
        raise CrownheadError(f"{name} is cut short: its last line must be {END!r}")


def _format_entry(entry: Entry) -> str:
    words = [Book.game.format_fen(fields_of(entry.key))]
    words.append(f"nodes {entry.nodes} depth {entry.depth} value {entry.value}")
    moves = ordered_moves(state_of(entry.key))
    for index in sorted(range(len(moves)), key=lambda index: -entry.scores[index]):
        games = entry.games[index] if entry.games else Tally()
        results = f":{'/'.join(map(str, games))}" if games.total else ""
        words.append(f"{moves[index]}:{entry.scores[index]}{results}")
    return " ".join(words)


def _parse_header(words: list[str]) -> int:
    if len(words) > 1 and (parse_integer(words[1]) or 0) > VERSION:
        raise CrownheadError(f"this is format {words[1]}, from a newer Crownhead")
    if words[1:-1] != [str(VERSION), "evaluation"]:
        raise CrownheadError(f"expected '{MAGIC} {VERSION} evaluation N'")
    return _number("the evaluation", words[-1], 0, 2**32 - 1)


def _parse_entry(words: list[str]) -> Entry:
    if words[1:7:2] != _NAMES or len(words) < 8:
        raise CrownheadError(f"expected {_LEGEND.removeprefix('# ')}")
    board = Board(Book.game, words[0])
    if board.starts_with_count:
        raise CrownheadError("a book's positions have no count of plies without progress")
    nodes = _number("nodes", words[2], 0, MAX_NODES)
    depth = _number("depth", words[4], 0, MAX_DEPTH)
    scores, games = {}, {}
    for word in words[7:]:
        written, _, rest = word.partition(":")
        move = str(board.parse_move(written))
        if move in scores:
            raise CrownheadError(f"{move} is given twice")
        score, has_results, results = rest.partition(":")
        scores[move] = _number(f"the score of {move}", score, -MAX_SCORE, MAX_SCORE)
        games[move] = _parse_tally(move, results) if has_results else Tally()
    legal = ordered_moves(board.state)
    if missing := [move for move in legal if move not in scores]:
        raise CrownheadError(f"every legal move needs a score, and {missing[0]} has none")
    tallies = [games[move] for move in legal] if any(map(any, games.values())) else ()
    return Entry(key_of(board.state), [scores[move] for move in legal], depth, nodes, tallies)


def _parse_tally(move: str, text: str) -> Tally:
    counts = text.split("/")
    if len(counts) != len(Tally._fields):
        raise CrownheadError(f"the games of {move} must be four counts, not {quote(text)}")
    return Tally(*(_number(f"a count of {move}", count, 0, MAX_GAMES) for count in counts))


def _number(what: str, text: str, least: int, most: int) -> int:
    number = parse_integer(text)
    if number is None or not least <= number <= most:
        raise CrownheadError(
            f"{what} must be a whole number from {least} to {most}, not {quote(text)}"
        )
    return number
