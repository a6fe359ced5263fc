"""PDN and FEN, into the list of games and out of it, and the search of a collection."""

import io
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from crownhead import CrownheadError, pdn
from crownhead.apps.play.web import trees
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Json, Question
from crownhead.files.text import read_text

#: Of a collection's file, which is kept as it came.
SUFFIX = ".pdn"
PAGE_ROWS = 50


class _Upload(io.BytesIO):
    #: What messages call it.
    name = "this"


def load(library: Library, data: bytes, name: str, game: str, *, is_partial: bool) -> Json:
    """Put a file in the list: as `add_record` does if it has one record, else as a `collection`.

    `game` is that of records which do not tell theirs. Raises CrownheadError.
    """
    games = pdn.Collection.read(_Upload(data), game)
    if not games:
        raise CrownheadError("there is no game or position in this")
    if len(games) == 1:
        return add_record(library, games[0], is_partial=is_partial)
    entry = {"kind": "collection", "game": game, "tags": {"Event": name}, "count": len(games)}
    return {"collection": library.add(entry, {SUFFIX: data})}


def add_record(library: Library, record: pdn.Record, *, is_partial: bool) -> Json:
    """Its `id`; or, unless `is_partial`, its `problem` if only a part of it is sound."""
    if record.error and not (record.nodes or (record.fen and "FEN" in record.tags)):
        raise CrownheadError(record.error)
    entry = trees.entry_of(record)
    return (
        {"problem": record.error} if record.error and not is_partial else {"id": library.add(entry)}
    )


def collection(library: Library, name: str) -> pdn.Collection:
    return _read_collection(library.path(name, SUFFIX), library.entry(name).game())


@lru_cache(maxsize=2)
def _read_collection(path: Path, game: str) -> pdn.Collection:
    """An entry's name is a hash of its file, so the file never changes."""
    return pdn.Collection.read(_Upload(path.read_bytes()), game)


def find(games: pdn.Collection, question: Question) -> Json:
    """A page of the games that pass the filters, and what was played next in all of them."""
    by_position, first = question.get("byPosition", False), max(question.get("first", 0), 0)
    hits = games.find(
        position=question.board() if by_position else None,
        player=question.get("player", "").strip(),
        result=question.get("result", ""),
    )
    return {
        "count": len(hits),
        "rows": [_row(games[hit.number], hit) for hit in hits[first : first + PAGE_ROWS]],
        "next": [move._asdict() for move in pdn.next_moves(hits)] if by_position else [],
    }


def _row(record: pdn.Record, hit: pdn.Hit) -> Json:
    return {
        "number": hit.number,
        "ply": hit.ply or 0,
        "names": record.players,
        "title": record.tags.get("Event", "").strip("? "),
        "date": record.tags.get("Date", "").strip("?. "),
        "result": record.result,
        "moves": record.moves[:4],
        "fen": record.fen,
        "isFaulty": bool(record.error),
    }


def write(entry: Question) -> str:
    if entry.get("kind", "game") == "game":
        return "".join(map(pdn.dumps, trees.records_of(entry)))
    return _write_position(entry)


def _write_position(entry: Question) -> str:
    """One that is only half set up is written as a remark, which no reader takes for a fault."""
    try:
        return pdn.dumps(pdn.Record.from_board(entry.board(), {"Event": "Position"}))
    except CrownheadError:
        remark = f"As far as it was set up: {entry.get('fen', '')}"
        return pdn.dumps(pdn.Record({"Event": "Unfinished position"}, comment=remark))


def export(library: Library, names: Iterable[str]) -> str:
    """These entries as one text."""
    texts = []
    for name in names:
        entry = library.entry(name)
        if entry.get("kind", "") == "collection":
            texts.append(read_text(library.path(name, SUFFIX)))
        else:
            texts.append(write(entry))
    return "".join(texts)
