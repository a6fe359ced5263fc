"""Writes records as PDN 3.0."""

import re
from collections.abc import Iterable, Iterator, Sequence

from crownhead.board import Board
from crownhead.games.checkers.fen import START_FEN
from crownhead.move import WHITE
from crownhead.pdn.notation import MARKS, read_result, tag_name
from crownhead.pdn.record import Node, Record

LINE_LENGTH = 79

_STRENGTH_MARKS = {nag: mark for mark, nag in MARKS.items() if mark != "*"}
_CONTROL_CHARACTERS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def dumps(record: Record) -> str:
    """A record as text, with a blank line after it. Raises CrownheadError if it has no start.

    In PDN 3.0 every game ends with `*`, and its result is in the Result tag.
    """
    words = _line_words(record.nodes, record.game, int(record.start().turn is WHITE))
    body = _wrap([*_comment_words(record.comment), *words, "*"])
    header = "".join(f'[{name} "{_escape(value)}"]\n' for name, value in _tags(record).items())
    return f"{header}\n{body}\n\n" if header else f"{body}\n\n"


def _tags(record: Record) -> dict[str, str]:
    """The record's own tags, and those without which it would not read back the same."""
    tags = {tag_name(name): str(value) for name, value in record.tags.items()}
    if (read_result(tags.get("Result", "")) or "*") != record.result:
        tags["Result"] = record.result
    if record.game != "checkers":
        tags["Game"] = record.game
    if record.fen and (record.fen != START_FEN or tags.get("FEN")):
        tags["FEN"] = record.fen
    return tags


def _escape(value: str) -> str:
    return _CONTROL_CHARACTERS.sub(" ", value).replace("\\", "\\\\").replace('"', '\\"')


def _comment_words(comment: str) -> list[str]:
    if "}" in comment:
        # PDN has no way to write this inside a comment.
        comment = comment.replace("{", "(").replace("}", ")")
    return _enclose("{", _CONTROL_CHARACTERS.sub(" ", comment).split(), "}") if comment else []


def _enclose(opening: str, words: list[str], closing: str) -> list[str]:
    if words:
        words[0] = opening + words[0]
        words[-1] += closing
    return words


def _line_words(nodes: Sequence[Node], game: str, ply: int) -> Iterator[str]:
    """`ply` is even when Black is to move."""
    needs_number = True
    for node in nodes:
        number = f"{ply // 2 + 1}. " if ply % 2 == 0 else f"{ply // 2 + 1}... " * needs_number
        mark = _STRENGTH_MARKS.get(node.nags[0], "") if node.nags else ""
        yield f"{number}{node.move}{mark}"
        yield from (f"${nag}" for nag in node.nags[bool(mark) :])
        yield from _comment_words(node.comment)
        for line in node.variations:
            setup, first_ply = _setup_words(line.setup, game, ply)
            moves = _line_words(line.nodes, game, first_ply)
            yield from _enclose("(", [*_comment_words(line.comment), *setup, *moves], ")")
        setup, ply = _setup_words(node.setup, game, ply + 1)
        yield from setup
        needs_number = bool(node.comment or node.variations or setup)


def _setup_words(fen: str | None, game: str, ply: int) -> tuple[list[str], int]:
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
