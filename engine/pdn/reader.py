"""Reads records one at a time. A bad record carries its error, and costs no other."""

from __future__ import annotations

import io
from collections.abc import Iterator

from crownhead.board import Board
from crownhead.errors import CrownheadError, InvalidFenError
from crownhead.files.text import Source, read_blocks
from crownhead.games.checkers.fen import START_FEN
from crownhead.games.checkers.moves import read_squares
from crownhead.pdn import variants
from crownhead.pdn.notation import HYPHENS, read_move, read_result, tag_name
from crownhead.pdn.record import ENGLISH_GAME_TYPE, Record, whole_fen
from crownhead.pdn.replay import Replay
from crownhead.pdn.scanner import PdnError, RawRecord, Scanner
from crownhead.pdn.syntax import WrittenLine, build_tree

_OTHER_SIDES_RESULT = {"1-0": "0-1", "0-1": "1-0"}


def read(source: Source) -> Iterator[Record]:
    """The records in a file: a path, `-` for standard input, or an open file.

    Raises OSError, or TextError if the file is not text.
    """
    return read_records(read_blocks(source))


def parse(text: str) -> Iterator[Record]:
    """The records in a string."""
    return read(io.StringIO(text))


def read_records(blocks: Iterator[str]) -> Iterator[Record]:
    """The records in the pieces that `read_blocks` gives."""
    for index, raw in enumerate(Scanner(blocks), 1):
        record = Record(fen=None, game=raw.game, index=index)
        try:
            _fill(record, raw)
        except PdnError as error:
            place = ", ".join(filter(None, (f"record {index}", f"line {error.line}", error.move)))
            record.error = f"{place}: {error.cause}"
        yield record


def _fill(record: Record, raw: RawRecord) -> None:
    tags = record.tags = _gather_tags(raw)
    tagged_result = read_result(tags.get("Result", ""))
    record.result = tagged_result or read_result(raw.terminator) or "*"
    if variants.is_mislabelled(tags, raw.tokens):
        tags["GameType"] = ENGLISH_GAME_TYPE
        record.result = _OTHER_SIDES_RESULT.get(record.result, record.result)
    if tagged_result:
        tags["Result"] = record.result
    if record.game != "checkers":
        _read_play(record, raw)
        return
    if reason := variants.other_variant(tags, raw.tokens):
        raise PdnError(f"{variants.NOT_ENGLISH}: {reason}", raw.line)
    try:
        _read_play(record, raw)
    except PdnError as error:
        if reason := variants.suspected_variant(tags, raw.tokens):
            error.cause += f"; {variants.NOT_ENGLISH}: {reason}"
        raise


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


def _read_play(record: Record, raw: RawRecord) -> None:
    written = WrittenLine()
    # The moves before a slip of syntax are still checked, as the first error may be among them.
    unreadable = None
    try:
        build_tree(raw.tokens, written)
    except PdnError as error:
        unreadable = error
    record.comment = written.comment
    board = _starting_board(record, raw, written)
    Replay(board).main_line(written, record.nodes)
    if unreadable:
        raise unreadable


def _starting_board(record: Record, raw: RawRecord, written: WrittenLine) -> Board:
    fen = (written.setup or record.tags.get("FEN", "")).strip().translate(HYPHENS)
    if not fen:
        board = Board(record.game)
        record.fen = START_FEN if record.game == "checkers" else board.fen()
        return board
    line = next((line for name, _, line in raw.tags if name.upper() == "FEN"), raw.line)
    if "FEN_2" in record.tags:
        raise PdnError("there are two FEN tags; end each record with *", line)
    try:
        board = Board(record.game, _with_side_to_move(fen, written))
    except CrownheadError as error:
        raise PdnError(f"the FEN cannot be used: {error}", line) from None
    record.fen = record.tags["FEN"] = whole_fen(board)
    return board


def _with_side_to_move(fen: str, written: WrittenLine) -> str:
    """A FEN may leave the side to move open, as `?`. The first move then tells."""
    if not fen.startswith("?"):
        return fen
    pieces = Board("checkers", f"B{fen[1:]}").piece_map()
    if not written.nodes:
        raise InvalidFenError("it does not say whose move it is, and no move follows")
    origin = read_squares(read_move(written.nodes[0].move))[0]
    return pieces.get(origin, "b").upper() + fen[1:]
