"""Makes a record of what the scanner has cut out: its tags, its result, its start and its moves."""

import re

from crownhead.board import Board
from crownhead.errors import CrownheadError
from crownhead.games.notation import Notation
from crownhead.pdn.notation import HYPHENS, START, Token, read_result, tag_name
from crownhead.pdn.raw import PdnError, RawRecord
from crownhead.pdn.record import Line, Record
from crownhead.pdn.replay import Replay
from crownhead.pdn.scanner import AROUND_A_NAME
from crownhead.pdn.syntax import build_tree


def build(raw: RawRecord) -> tuple[Record, PdnError | None]:
    """The record as far as it is sound, and what is wrong with it."""
    record = Record(_gather_tags(raw), fen=None, game=raw.game.name)
    try:
        notation = raw.game.notation.dialect(record.tags, raw.first("move")[1])
    except CrownheadError as refusal:
        _read_result(record, raw, raw.game.notation)
        return record, PdnError(str(refusal), raw.line)
    _read_result(record, raw, notation)
    try:
        _read_play(record, raw, notation)
    except PdnError as error:
        # After what may be a mistyped move or FEN tag, the first move read tells nothing.
        moves = raw.moves if raw.first("move", "prose", "error")[0] == "move" else []
        if doubt := notation.doubt({"FEN": raw.first("position")[1]} | record.tags, moves):
            error.cause += f"; {doubt}"
        elif error.move and _has_words(raw.tokens, error.line):
            error.cause += "; a remark that names moves needs {braces}"
        return record, error
    return record, None


def _has_words(tokens: list[Token], line: int) -> bool:
    return any(
        token[::2] == ("prose", line) and any(map(str.isalpha, token[1])) for token in tokens
    )


def _gather_tags(raw: RawRecord) -> dict[str, str]:
    """A tag that is given again with another value is kept as Name_2, Name_3 and so on."""
    tags: dict[str, str] = {}
    repeats: dict[str, int] = {}
    for written_name, value, _ in raw.tags:
        name = tag_name(written_name)
        if not tags.get(name):
            tags[name] = value
        elif value and value != tags[name]:
            repeats[name] = repeats.get(name, 1) + 1
            tags[f"{name}_{repeats[name]}"] = value
    return tags


def _read_result(record: Record, raw: RawRecord, notation: Notation) -> None:
    for written in (raw.terminator, record.tags.get("Result", "")):
        if result := read_result(written, notation):
            record.result = result
            if re.fullmatch(notation.score, written) and notation.read_score(written):
                record.tags.setdefault("Score", written)
    if result:
        record.tags["Result"] = result


def _read_play(record: Record, raw: RawRecord, notation: Notation) -> None:
    tokens = raw.tokens
    kind, _, line = raw.first("move", "position")
    if raw.ends_with_star:
        star = max(place for place, token in enumerate(tokens) if token[:2] == ("mark", "*"))
        tokens = tokens[:star] + tokens[star + 1 :]
    elif kind == "position" and not raw.has("move"):
        tokens = _take_name(record, raw)
    written = Line(line_number=line)
    # The moves before a slip of syntax are still checked, as the first error may be among them.
    unreadable = None
    try:
        build_tree(raw.preface + tokens, written, notation)
    except PdnError as error:
        unreadable = error
    record.comment = written.comment
    board = _starting_board(record, raw, written, notation)
    Replay(board, notation).main_line(written.nodes, record.nodes)
    if unreadable:
        raise unreadable


def _take_name(record: Record, raw: RawRecord) -> list[Token]:
    """The words beside a position without moves are its name. Returns the other tokens."""
    _, name, line = raw.first("name")
    if not name or "Event" in record.tags:
        return raw.tokens
    record.tags["Event"] = name
    return [
        (kind, text, number)
        for kind, text, number in raw.tokens
        if number != line
        or kind not in ("prose", "comment", "result", "mark")
        or " ".join(text.strip(AROUND_A_NAME).split()) not in name
        or (kind == "prose" and re.search(raw.game.notation.slip, text))
    ]


def _starting_board(record: Record, raw: RawRecord, written: Line, notation: Notation) -> Board:
    tags = record.tags
    # Some programs put the position in the tag that should only say that there is one.
    elsewhere = (tags.get(name, "") for name in ("SetUp", "Setup", "Position"))
    misplaced = next((fen for fen in elsewhere if fen and re.match(notation.position, fen)), "")
    fen = (written.setup or tags.get("FEN") or misplaced).strip().translate(HYPHENS)
    if fen in ("", START):
        record.fen = raw.game.start_fen
        return Board(raw.game)
    line = next((line for name, _, line in raw.tags if name.upper() == "FEN"), 0)
    if "FEN_2" in tags:
        raise PdnError("there are two FEN tags; end each record with *", line)
    try:
        first_move = written.nodes[0].move if written.nodes else None
        board = Board(raw.game, notation.read_fen(fen, first_move))
    except CrownheadError as error:
        cause = f"the FEN cannot be used: {error}" if line else str(error)
        raise PdnError(cause, line or written.line_number or raw.line) from None
    record.fen = board.fen(count=True)
    if line or written.nodes:
        tags["FEN"] = record.fen
    return board
