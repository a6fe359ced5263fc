"""Turns a record's tokens into a tree of moves, still as they were written."""

import re

from crownhead.errors import quote
from crownhead.games.notation import DASHES, Notation
from crownhead.pdn.notation import ASIDE, MARKS, QUOTES, Token, fault_of
from crownhead.pdn.raw import PdnError
from crownhead.pdn.record import Line, Node

MAX_VARIATIONS = 1000

_PUNCTUATION = f"{DASHES}{QUOTES}'#:_* ,;|>\u2022"
# With no word to explain it, a number may be a move that has lost a part; - - stands for two.
_BARE_NUMBER = re.compile(rf"(?!.*[^\W\d]{{2}}).*[0-9]|[{DASHES}] +[{DASHES}]$")


def build_tree(tokens: list[Token], main: Line, notation: Notation) -> None:
    """Fill `main`. Raises PdnError, and then leaves in it what came before the error."""
    # Of each line that is still open, how many parentheses have opened since its last move.
    parents: list[tuple[Line, int]] = []
    line, branches = main, 0
    # Remarks are gathered and joined once, so that thousands on one move cost no more than text.
    remarks: list[Token] = []
    try:
        for token in tokens:
            kind, text, number = token
            if kind == "move":
                if remarks:
                    _attach(remarks, line)
                line.nodes.append(Node(text, "", (), (), None, number))
                branches = 0
            elif kind == "open":
                _attach(remarks, line)
                if branches == MAX_VARIATIONS:
                    raise PdnError(f"a move has more than {MAX_VARIATIONS:,} variations", number)
                parents.append((line, branches + 1))
                line, branches = Line(line_number=number), 0
            elif kind == "close":
                if not parents:
                    raise PdnError("this ) closes no variation", number)
                _attach(remarks, line)
                variation, (line, branches) = line, parents.pop()
                _add_variation(variation, line)
            elif kind == "setup":
                _latest(line).setup = text.strip("/ ")[3:].strip()[1:-1]
            elif kind == "position":
                _latest(line).setup = text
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
        if kind in ("mark", "star") and line.nodes and (nag := _nag(text)) is not None:
            nags.append(nag)
        else:
            words += text.split()
    remarks.clear()
    _latest(line).comment = join_comments(_latest(line).comment, *words)
    if nags:
        line.nodes[-1].nags += tuple(nags)


def _nag(mark: str) -> int | None:
    return int(mark[1:]) if mark[0] == "$" else MARKS.get(mark.strip("()"))


def _latest(line: Line) -> Node | Line:
    """What a remark or a set-up belongs to: the last move, or else the start of the line."""
    return line.nodes[-1] if line.nodes else line


def _add_variation(variation: Line, parent: Line) -> None:
    if not variation.nodes and (variation.setup is None or not (parent.nodes or parent.setup)):
        parent.setup = parent.setup or variation.setup
        _latest(parent).comment = join_comments(_latest(parent).comment, variation.comment)
    elif parent.nodes:
        parent.nodes[-1].variations += (variation,)
    else:
        raise PdnError("a variation must follow the move that it replaces", variation.line_number)
