"""PDN and FEN, into the list of games and out of it."""

import io
from collections.abc import Iterable

from crownhead import CrownheadError, pdn
from crownhead.apps.play.web import trees
from crownhead.apps.play.web.collection import Collections
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Json, Question


class _Upload(io.BytesIO):
    #: What messages call it.
    name = "this"


class Records:
    """Every method raises CrownheadError or OSError."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.collections = Collections(library)

    def load(self, data: bytes, title: str, game: str, *, is_partial: bool = False) -> Json:
        """Put a file in the list: as `add` does if it has one record, else as a `collection`.

        `game` is that of records which do not tell theirs.
        """
        games = pdn.Collection.read(_Upload(data), game)
        if not games:
            raise CrownheadError("there is no game or position in this")
        if len(games) == 1:
            return self.add(games[0], is_partial=is_partial)
        return {"collection": self.collections.add(games, data, title, game)}

    def add(self, record: pdn.Record, *, is_partial: bool) -> Json:
        """Its `id`; or, unless `is_partial`, its `problem` if only a part of it is sound."""
        if record.error and not (record.nodes or (record.fen and "FEN" in record.tags)):
            raise CrownheadError(record.error)
        entry = trees.entry_of(record)
        if record.error and not is_partial:
            return {"problem": record.error}
        return {"id": self._library.add(entry)}

    def export(self, names: Iterable[str]) -> str:
        """These entries as one text."""
        return "".join(map(self._text, names))

    def _text(self, name: str) -> str:
        entry = self._library.entry(name)
        is_collection = entry.get("kind", "") == "collection"
        return self.collections.text(name) if is_collection else write(entry)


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
