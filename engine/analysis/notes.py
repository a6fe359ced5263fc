"""Tells what `annotate` has written in a record from what the user has.

Version 0.1.0 did not sign its notes, and added another set at each analysis. Words like them are
taken for ours only in a record that it has annotated, and only as often as it has.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from crownhead.analysis.position import VERDICT_MARKS, PositionAnalysis
from crownhead.analysis.summary import player_names
from crownhead.analysis.verdicts import Verdict
from crownhead.pdn import Line, Node, Record
from crownhead.pdn.notation import MARKS

MAX_VARIATION_PLIES = 10

_VALUE = r"(?:[+-]\d+\.\d\d|(?:win|loss)(?: (?:in|by) \d+| or draw)?|draw)"
_ERROR = "Inaccuracy|Mistake|Blunder"
_ALL_MOVES = rf"All moves: [\w-]+ {_VALUE}(?:, [\w-]+ {_VALUE})+\."
_ADVICE = rf"(?:The game is over|Best:(?: [\w-]+)+ \({_VALUE}\))\."
_TOTALS = r": inaccuracies \d+, mistakes \d+, blunders \d+, average (?:loss|cost) \d+\.\d[\d%]\."
_JUDGEMENT = rf"(?:(?:Only move|Ballot|{_ERROR})(?: \((?P<mark>[?!]+)\))?, )?{_VALUE}\."
_DECISION = (
    r"The deciding move: it turns a \w+ into a \w+ \((?:proved|an estimate)\); "
    r"[\w-]+ (?:wins|holds the draw)\."
)
_NOTE = rf"Crownhead: (?:{_JUDGEMENT}|{_DECISION}|{_ALL_MOVES}|{_ADVICE})"
_UNSIGNED_NOTE = rf"\[{_VALUE}\]"
_LIMIT = r"depth \d+|\d+(?:,\d{3})* (?:nodes|ms)"
_ANNOTATOR = rf"(?:^|; )Crownhead [\w.+]+(?:, (?:{_LIMIT}))+(?:, with [^;]*)?"


def tidy(*texts: str) -> str:
    return " ".join(" ".join(texts).split())


def without_notes(record: Record, positions: Sequence[PositionAnalysis]) -> Record:
    """A copy with only the user's own annotations. `positions` are its present analysis."""
    annotator, rounds = re.subn(_ANNOTATOR, "", record.tags.get("Annotator", ""))
    tags = record.tags | {"Annotator": annotator.removeprefix("; ")} if rounds else record.tags
    rounds = max(rounds, len(re.findall(_TOTALS, record.comment)) // 2)
    is_signed = re.search(_NOTE, tidy(record.comment, *(node.comment for node in record.nodes)))
    if is_signed or not rounds:
        nodes = list(map(_without_signed_notes, record.nodes))
        comment = re.sub(_NOTE, "", record.comment)
        author = rf"Crownhead on (?:{_names(record)}|(?:(?!Crownhead on ).){{0,200}}?)"
    else:
        pairs = zip(record.nodes, positions, strict=False)
        nodes = [_without_unsigned_notes(node, position, rounds) for node, position in pairs]
        advices = 0 if nodes else rounds
        comment = _cut_last(_ALL_MOVES, _cut_last(_ADVICE, record.comment, advices), advices)
        author = f"(?:{_names(record)}|)"
    # A pattern with the players' names is compiled anew for each record, which is slow.
    if re.search(_TOTALS, comment):
        comment = re.sub(author + _TOTALS, "", comment)
    return replace(record, tags=tags, nodes=nodes, comment=tidy(comment))


def _names(record: Record) -> str:
    """A pattern for the players' names, whose punctuation may have changed in the writing."""
    names = (*player_names(record), *record.start().game.player_names)
    return "|".join(re.sub(r"\W+", lambda gap: rf"\W{{0,{len(gap[0])}}}", name) for name in names)


def _without_signed_notes(node: Node) -> Node:
    marks = {note["mark"] for note in re.finditer(_NOTE, node.comment)}
    lines = [_users_line(line, _NOTE, -1) for line in node.variations]
    return _users_move(node, re.sub(_NOTE, "", node.comment), marks, lines)


def _without_unsigned_notes(node: Node, position: PositionAnalysis, rounds: int) -> Node:
    lines = [_users_line(line, _UNSIGNED_NOTE, 0) for line in node.variations]
    # Where a better line shows that there is a verdict, the user's words may stand before it.
    gap = r"[^[]*?" if lines != [*node.variations] else ""
    pattern = rf"{_UNSIGNED_NOTE}(?:(?P<words>{gap}) (?P<verdict>{_ERROR})\.)?"
    notes = [*re.finditer(pattern, node.comment)][-rounds:]
    marks = {VERDICT_MARKS[Verdict(note["verdict"].lower())] for note in notes if note["verdict"]}
    # No word went with a `!`. It may be the user's, so it goes only if another takes its place.
    if notes and position.mark == "!":
        marks.add("!")
    comment = _cut_last(_ALL_MOVES, _cut_last(pattern, node.comment, rounds), rounds)
    # Our marks went after the user's.
    added = node.nags[-rounds:]
    return _users_move(node, comment, {mark for mark in marks if MARKS[mark] in added}, lines)


def _users_move(node: Node, comment: str, marks: set[str], lines: list[Line | None]) -> Node:
    nags = [*reversed(node.nags)]
    for mark in marks & MARKS.keys():
        if MARKS[mark] in nags:
            nags.remove(MARKS[mark])
    variations = tuple(filter(None, lines))
    return replace(node, comment=tidy(comment), nags=tuple(reversed(nags)), variations=variations)


def _users_line(line: Line, note: str, place: int) -> Line | None:
    """None for a better line of ours, which has a note at `place`, unless the user added to it."""
    if not any(re.search(note, node.comment) for node in line.nodes):
        return line
    nodes = [replace(node, comment=tidy(re.sub(note, "", node.comment))) for node in line.nodes]
    kept, bare = replace(line, nodes=nodes), Line([Node(node.move) for node in nodes])
    is_as_written = nodes[place] != line.nodes[place] and len(nodes) <= MAX_VARIATION_PLIES
    return None if is_as_written and kept == bare else kept


def _cut_last(pattern: str, comment: str, count: int) -> str:
    for note in [*re.finditer(pattern, comment)][::-1][:count]:
        words = note.groupdict().get("words") or ""
        comment = comment[: note.start()] + words + comment[note.end() :]
    return comment
