"""A loaded file of many games, which is kept as it came and searched as by `crownhead find`."""

import threading

from crownhead import CrownheadError, pdn
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import PAGE_GAMES, Json, Question
from crownhead.files.text import read_text

SUFFIX = ".pdn"
PAGE_ROWS = 50
MAX_IN_MEMORY = 2


class Collections:
    """Every method raises CrownheadError or OSError."""

    def __init__(self, library: Library) -> None:
        self._library = library
        # By the entry's name, which is a hash of its file. The one used last comes last.
        self._in_memory: dict[str, pdn.Collection] = {}
        # Or each letter typed into a filter would read a large file once more, all at once.
        self._reading = threading.Lock()

    def add(self, games: pdn.Collection, data: bytes, title: str, usual_game: str) -> str:
        """`games` are `data` as read with `usual_game`. Returns the entry's name."""
        entry = {
            "kind": "collection",
            "game": games[0].game if games[0].game in PAGE_GAMES else usual_game,
            "readAs": usual_game,
            "tags": {"Event": title},
            "count": len(games),
        }
        name = self._library.add(entry, {SUFFIX: data})
        with self._reading:
            self._hold(name, games)
        return name

    def text(self, name: str) -> str:
        return read_text(self._library.path(name, SUFFIX))

    def record(self, name: str, number: int) -> pdn.Record:
        if not 0 <= number < len(games := self._games(name)):
            raise CrownheadError("there is no such record")
        return games[number]

    def find(self, question: Question) -> Json:
        """A page of the games that pass the filters, and what was played next in all of them."""
        games = self._games(question.get("id", ""))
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

    def _games(self, name: str) -> pdn.Collection:
        usual_game = self._library.entry(name).get("readAs", "") or None
        with self._reading:
            path = self._library.path(name, SUFFIX)
            games = self._in_memory.get(name) or pdn.Collection.read(path, usual_game)
            self._hold(name, games)
        return games

    def _hold(self, name: str, games: pdn.Collection) -> None:
        others = [pair for pair in self._in_memory.items() if pair[0] != name]
        self._in_memory = dict([*others, (name, games)][-MAX_IN_MEMORY:])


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
