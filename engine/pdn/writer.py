"""Writes records as PDN 3.0."""

import re
from collections.abc import Iterable, Iterator, Sequence

from crownhead.board import Board
from crownhead.games.base import Game
from crownhead.move import WHITE
from crownhead.pdn.notation import MARKS, read_result, tag_name
from crownhead.pdn.record import Node, Record

LINE_LENGTH = 79

_STRENGTH_MARKS = {nag: mark for mark, nag in MARKS.items() if mark != "*"}
_CONTROL_CHARACTERS = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
_ROUND = str.maketrans("[]{}", "()()")
_ANGLED = str.maketrans("()", "<>")
_COMMAND = re.compile(r"(\[%[^\[\]{}()]*\])")
# pydraughts ends a game at a result between spaces, even in a comment: we close the comment there.
_RESULT = re.compile(r"(?<=[ |\]])(1-0|1/2-1/2|0-1|2-0|1-1|0-2|0-0|\*)(?: |(?=[|\[]))")


def dumps(record: Record) -> str:
    """A record as text, with a blank line after it. Raises CrownheadError if it has no start.

    In PDN 3.0 every game ends with `*`, and its result is in the Result tag.
    """
    start = record.start()
    words = _line_words(record.nodes, start.game, int(start.turn is WHITE), in_variation=False)
    body = _wrap([*_comment_words(record.comment, in_variation=False), *words, "*"])
    if '"' in body:
        # CheckerBoard takes all from a [ to the ] after two quotes for a tag, moves included.
        body = body.replace("[", "(").replace("]", ")")
    header = _header(_tags(record, start.game))
    return f"{header}\n{body}\n\n" if header else f"{body}\n\n"


def json_fields(record: Record, index: int, file: str | None = None) -> dict[str, object]:
    """The record as JSON Lines have it."""
    fields: dict[str, object] = {
        "index": index,
        "tags": record.tags,
        "fen": record.fen,
        "moves": record.moves,
        "result": record.result,
        "error": record.error,
    }
    setups = [{"ply": ply, "fen": n.setup} for ply, n in enumerate(record.nodes, 1) if n.setup]
    return fields | ({"setups": setups} if setups else {}) | ({"file": file} if file else {})


def _tags(record: Record, game: Game) -> dict[str, str]:
    """The record's own tags, and those without which it would not read back the same."""
    tags = {tag_name(name): str(value) for name, value in record.tags.items()}
    notation = game.notation
    if (read_result(tags.get("Result", ""), notation) or "*") != record.result:
        tags["Result"] = record.result
    if notation.assumed_start is None:
        tags |= notation.tags(game.name)
    if record.fen and (record.fen != notation.assumed_start or tags.get("FEN")):
        tags["FEN"] = record.fen
    return tags


def _header(tags: dict[str, str]) -> str:
    # CheckerBoard knows no escapes, and takes two bytes of UTF-8, as in a dash, for quotes too.
    # A ] between such quotes ends its tag, and one quote too many hides the games that follow.
    values = "".join(tags.values()).encode(errors="replace")
    quotes = sum(map(values.count, b'"\x93\x94'))
    if quotes:
        tags = {name: value.replace("[", "(").replace("]", ")") for name, value in tags.items()}
    lines = [f'[{name} "{_escape(value)}"]\n' for name, value in tags.items()]
    return "".join(lines) + '% "] closes a quote for CheckerBoard\n' * (quotes % 2)


def _escape(value: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", value).replace("\\", "\\\\").replace('"', '\\"')


def _comment_words(comment: str, *, in_variation: bool) -> list[str]:
    """Of square brackets, only those of PDN's own commands, as in [%clk 0:05:00], are kept."""
    if not comment:
        return []
    parts = [comment] if in_variation else _COMMAND.split(comment)
    parts[::2] = (part.translate(_ROUND) for part in parts[::2])
    comment = _CONTROL_CHARACTERS.sub(" ", "".join(parts))
    # CheckerBoard ends a variation at the first ), and pydraughts drops all from a ( to a ).
    is_open = comment.count("(") > comment.count(")") or comment.rfind("(") > comment.rfind(")")
    if in_variation or is_open:
        comment = comment.translate(_ANGLED)
    return _enclose("{", _RESULT.sub(r"\1} {", " ".join(comment.split())).split(), "}")


def _enclose(opening: str, words: list[str], closing: str) -> list[str]:
    if words:
        words[0] = opening + words[0]
        words[-1] += closing
    return words


def _line_words(
    nodes: Sequence[Node], game: Game, ply: int, *, in_variation: bool
) -> Iterator[str]:
    """`ply` is even when Black is to move."""
    # White's move has a number only where a line starts: pydraughts raises at any other.
    needs_number = True
    for node in nodes:
        number = f"{ply // 2 + 1}. " if ply % 2 == 0 else f"{ply // 2 + 1}... " * needs_number
        mark = _STRENGTH_MARKS.get(node.nags[0], "") if node.nags else ""
        yield f"{number}{node.move}{mark}"
        yield from (f"${nag}" for nag in node.nags[bool(mark) :])
        yield from _comment_words(node.comment, in_variation=in_variation)
        for line in node.variations:
            comment = _comment_words(line.comment, in_variation=True)
            setup, first_ply = _setup_words(line.setup, game, ply)
            moves = _line_words(line.nodes, game, first_ply, in_variation=True)
            yield from _enclose("(", [*comment, *setup, *moves], ")")
        setup, ply = _setup_words(node.setup, game, ply + 1)
        yield from setup
        needs_number = bool(setup)


def _setup_words(fen: str | None, game: Game, ply: int) -> tuple[list[str], int]:
    if fen is None:
        return [], ply
    is_whites_move = Board(game, fen).turn is WHITE
    return [f'/FEN "{fen}"/'], ply + (ply % 2 != is_whites_move)


def _wrap(words: Iterable[str]) -> str:
    lines: list[str] = []
    for word in words:
        # At the start of a line, other programs take [ for a tag and % for a line comment.
        if lines and (len(lines[-1]) + len(word) < LINE_LENGTH or word[0] in "[%"):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(lines)
