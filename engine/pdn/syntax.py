"""Turns a record's tokens into a tree of moves, still as they were written."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from crownhead.errors import quote
from crownhead.games.notation import DASHES, Notation
from crownhead.pdn.notation import MARKS
from crownhead.pdn.raw import PdnError
from crownhead.pdn.record import Line, Node
from crownhead.pdn.tokens import ASIDE, QUOTES, Token, fault_of

MAX_VARIATIONS = 1000

_PUNCTUATION = f"{DASHES}{QUOTES}'#:_* ,;|>\u2022"
# With no word to explain it, a number may be a move that has lost a part; - - stands for two.
_BARE_NUMBER = re.compile(rf"(?!.*[^\W\d]{{2}}).*[0-9]|[{DASHES}] +[{DASHES}]$")


@dataclass(slots=True)
class WrittenLine(Line):
    """A line whose moves are yet to be checked."""

    #: Where in the file each of `nodes` stands.
    line_numbers: list[int] = field(default_factory=list)
    #: Where it opens; for the main line, where its first move or its position stands.
    line_number: int = 0
    #: How many parentheses have opened since its last move.
    branches: int = 0


def build_tree(tokens: list[Token], main: WrittenLine, notation: Notation) -> None:
    """Fill `main`. Raises PdnError, and then leaves in it what came before the error."""
    parents: list[WrittenLine] = []
    line = main
    # Remarks are gathered and joined once, so that thousands on one move cost no more than text.
    remarks: list[Token] = []
    try:
        for token in tokens:
            kind, text, number = token
            if kind == "move":
                if remarks:
                    _attach(remarks, line)
                line.nodes.append(Node(text))
                line.line_numbers.append(number)
                line.branches = 0
            elif kind == "open":
                _attach(remarks, line)
                line.branches += 1
                if line.branches > MAX_VARIATIONS:
                    raise PdnError(f"a move has more than {MAX_VARIATIONS:,} variations", number)
                parents.append(line)
                line = WrittenLine(line_number=number)
            elif kind == "close":
                if not parents:
                    raise PdnError("this ) closes no variation", number)
                _attach(remarks, line)
                variation, line = line, parents.pop()
                _add_variation(variation, line)
            elif kind == "setup":
                _set_up(line, text.strip("/ ")[3:].strip()[1:-1])
            elif kind == "position":
                _set_up(line, text)
            elif kind == "error":
                raise PdnError(text, number)
            elif kind == "prose":
                is_among_moves = not parents and bool(line.nodes or line.line_number != number)
                remarks += _checked_prose(token, notation, is_among_moves)
            elif kind not in ("first", "name"):
                remarks.append(token)
    finally:
        _attach(remarks, line)
    if parents:
        raise PdnError("a variation opens here with ( and is never closed", line.line_number)


def join_comments(*comments: str) -> str:
    return " ".join(filter(None, comments))


def _checked_prose(token: Token, notation: Notation, is_among_moves: bool) -> list[Token]:
    """Words outside braces are kept as a comment, unless they may be a mistyped move."""
    _, text, number = token
    text = text.strip(" \t,;|")
    if fault := fault_of(text, notation):
        raise PdnError(fault, number)
    is_number = text.rstrip(".").isdigit() or _BARE_NUMBER.match(ASIDE.sub("", text))
    if "}" in text or (is_among_moves and is_number):
        raise PdnError(f"{quote(text)} is not a move, a result or a {{comment}}", number)
    return [("prose", text, number)] if text.strip(_PUNCTUATION) else []


def _attach(remarks: list[Token], line: Line) -> None:
    words: list[str] = []
    nags: list[int] = []
    for kind, text, _ in remarks:
        nag = (
            int(text[1:])
            if text.startswith("$") and kind == "mark"
            else MARKS.get(text.strip("()"))
        )
        if nag is not None and kind in ("mark", "star") and line.nodes:
            nags.append(nag)
        else:
            words += text.split()
    remarks.clear()
    target = line.nodes[-1] if line.nodes else line
    target.comment = join_comments(target.comment, *words)
    if nags:
        line.nodes[-1].nags += tuple(nags)


def _set_up(line: Line, fen: str) -> None:
    (line.nodes[-1] if line.nodes else line).setup = fen


def _add_variation(variation: WrittenLine, parent: Line) -> None:
    if not variation.nodes and (variation.setup is None or not (parent.nodes or parent.setup)):
        parent.setup = parent.setup or variation.setup
        target = parent.nodes[-1] if parent.nodes else parent
        target.comment = join_comments(target.comment, variation.comment)
    elif parent.nodes:
        parent.nodes[-1].variations += (variation,)
    else:
        cause = "a variation must follow the move that it replaces"
        raise PdnError(cause, variation.line_number)
