"""Finding games: by a position, a material or an opening, and by their tags."""

from __future__ import annotations

import io
import os
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from crownhead.board import Board, Position
from crownhead.errors import CrownheadError, ProblemListener, quote
from crownhead.files.text import MAX_BYTES, Source, read_text
from crownhead.games.searching import KEY_BYTES
from crownhead.move import Move
from crownhead.pdn.given import given_board
from crownhead.pdn.index import Index, KeptIndex, trail_of
from crownhead.pdn.notation import read_result
from crownhead.pdn.positions import scan
from crownhead.pdn.reader import built_records, game_for
from crownhead.pdn.record import Record

#: A smaller file is read in no time.
MIN_INDEXED_BYTES = 1 << 20
DRAWN = "1/2-1/2"

_PROGRESS_STEP = 256
_REVERSED_RESULTS = {"1-0": "0-1", "0-1": "1-0"}
# What a player's result is written as, with Black and with White.
_OWN_RESULTS = {"win": ("1-0", "0-1"), "loss": ("0-1", "1-0")}


class Hit(NamedTuple):
    """A game that was found. `next_move` and `result` have the colours of the position sought."""

    #: The record's place in the collection, from 0.
    number: int
    #: How many moves had been played when it got there; None if only tags were asked about.
    ply: int | None
    is_reversed: bool
    #: None where the game ends there, or no one position was sought.
    next_move: Move | None
    result: str


class NextMove(NamedTuple):
    """How the games with a move ended. The rest of `games` have no result."""

    move: Move
    games: int
    black_wins: int
    draws: int
    white_wins: int


def next_moves(hits: Iterable[Hit]) -> list[NextMove]:
    """The moves that were played from the position sought, the commonest first."""
    results: dict[Move, Counter[str]] = defaultdict(Counter)
    for hit in hits:
        if hit.next_move:
            results[hit.next_move][hit.result] += 1
    moves = [NextMove(m, n.total(), n["1-0"], n[DRAWN], n["0-1"]) for m, n in results.items()]
    return sorted(moves, key=lambda move: -move.games)


class Collection:
    """Records to search. Those with an error are searched as far as they could be read."""

    def __init__(self, records: Iterable[Record] = (), game: str | Board | None = None) -> None:
        """`game` is for questions that do not tell theirs."""
        self._game = game_for(game)
        self._index = Index()
        for record in records:
            self._index.add(record)

    @classmethod
    def read(
        cls,
        source: Source,
        game: str | Board | None = None,
        *,
        keep_index: bool = True,
        on_progress: Callable[[int], None] | None = None,
        on_problem: ProblemListener = None,
    ) -> Collection:
        """What `read_games` gives, from a kept index if the file is large and unchanged.

        `on_progress` hears how many have been read, and `on_problem` why an index cannot be kept.
        Raises OSError or TextError.
        """
        games, kept = cls((), game), None
        if keep_index and isinstance(source, str | os.PathLike) and _is_worth_an_index(source):
            with (path := Path(source)).open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            kept = KeptIndex(path, content, games._game)
            if index := kept.read():
                games._index = index
                return games
            # What is indexed must be what was stamped, even if the file changes meanwhile.
            source = io.BytesIO(content)
            source.name = str(path)
        for record, trail in built_records(scan(read_text(source), games._game, is_list=False)):
            games._index.add(record, trail)
            if on_progress and record.index % _PROGRESS_STEP == 0:
                on_progress(record.index)
        try:
            if kept:
                kept.write(games._index)
        except (OSError, CrownheadError) as error:
            if on_problem:
                on_problem(f"no index is kept, so the next search will be as slow: {error}")
        return games

    def __len__(self) -> int:
        return len(self._index.rows)

    def __getitem__(self, number: int) -> Record:
        return self._index.record(number)

    def __iter__(self) -> Iterator[Record]:
        return map(self._index.record, range(len(self)))

    def tags(self, number: int) -> dict[str, str]:
        """Those of one record, more quickly than the whole of it."""
        return self._index.tags(number)

    def players(self, number: int) -> tuple[str, str]:
        return self._index.black[number], self._index.white[number]

    def result(self, number: int) -> str:
        return self._index.results[number]

    @property
    def errors(self) -> list[str]:
        """What is wrong with each bad record."""
        return list(self._index.errors)

    def find(
        self,
        position: Position | None = None,
        *,
        material: str = "",
        opening: str = "",
        reverse: bool = False,
        player: str | Sequence[str] = (),
        black: str = "",
        white: str = "",
        result: str = "",
        tags: Mapping[str, str] | None = None,
        text: str = "",
    ) -> list[Hit]:
        """The games of which all that is given holds, in order. docs/find.md explains each.

        Raises CrownheadError for a question that cannot be understood.
        """
        players = list(filter(str.strip, [player] if isinstance(player, str) else player))
        tests = [*self._player_tests(players, black, white), *self._tag_tests(tags or {}, text)]
        if result:
            tests.insert(0, self._result_test(result, players, black, white))
        if isinstance(position, str):
            position = given_board(position, game=self._game.name)
        if position or material or opening:
            hits = self._reaching(position, material, opening.strip(), is_reversed=False)
            if reverse:
                hits = self._reaching(position, material, opening.strip(), is_reversed=True) | hits
            found = [hits[number] for number in sorted(hits)]
        elif reverse:
            raise CrownheadError("only a position, a material or an opening can be reversed")
        else:
            found = [
                Hit(n, None, False, None, ended) for n, ended in enumerate(self._index.results)
            ]
        for test in tests:
            found = [hit for hit in found if test(hit.number)]
        return found

    def _reaching(
        self, position: Board | None, material: str, opening: str, *, is_reversed: bool
    ) -> dict[int, Hit]:
        """A hit is at the position if there is one, else at the material, else at the opening."""
        game = position.game if position else self._game
        boards = [position] if position else []
        found = [self._first_entries(_key(position, is_reversed))] if position else []
        if material:
            codes = game.searching.materials(material)
            found.append(self._with_material([c[::-1] if is_reversed else c for c in codes]))
        if opening:
            is_line = re.search(game.notation.move, opening) and not opening.isdigit()
            named = [given_board(None, opening, game.name)] if is_line else None
            named = named or game.searching.openings(opening)
            each = (self._first_entries(_key(board, is_reversed)) for board in named)
            found.append({number: entry for entries in each for number, entry in entries.items()})
            boards = boards if position or material else named
        moves = _moves_by_key(boards[0], is_reversed) if len(boards) == 1 else {}
        numbers = set(found[0]).intersection(*found[1:])
        return {n: self._hit(n, found[0][n], moves, is_reversed) for n in numbers}

    def _hit(self, number: int, entry: int, moves: Mapping[bytes, Move], is_reversed: bool) -> Hit:
        index = self._index
        ply, goes_on = entry - index.starts[number], entry + 1 < index.starts[number + 1]
        if plies := index.plies.get(str(number)):
            ply, goes_on = plies[ply], goes_on and plies[ply + 1] > plies[ply]
        following = bytes(index.keys[KEY_BYTES * (entry + 1) : KEY_BYTES * (entry + 2)])
        result = index.results[number]
        result = _REVERSED_RESULTS.get(result, result) if is_reversed else result
        return Hit(number, ply, is_reversed, moves.get(following) if goes_on else None, result)

    def _first_entries(self, key: bytes) -> dict[int, int]:
        def search(entry: int) -> int:
            offset = self._index.keys.find(key, KEY_BYTES * entry)
            while offset > 0 and offset % KEY_BYTES:
                offset = self._index.keys.find(key, offset + 1)
            return offset // KEY_BYTES

        return self._in_each_game(search)

    def _with_material(self, codes: list[bytes]) -> dict[int, int]:
        # As text, each position is one character, and the codes are a class of them.
        materials = self._index.materials.decode("utf-16-le", "replace")
        pattern = re.compile(f"[{re.escape(b''.join(codes).decode('utf-16-le'))}]")

        def search(entry: int) -> int:
            match = pattern.search(materials, entry)
            return match.start() if match else -1

        return self._in_each_game(search)

    def _in_each_game(self, search: Callable[[int], int]) -> dict[int, int]:
        """The first entry of each that `search` finds, which looks on from one and ends with -1."""
        starts, found, number = self._index.starts, {}, -1
        while (entry := search(starts[number + 1])) >= 0:
            number = bisect_right(starts, entry) - 1
            found[number] = entry
        return found

    def _player_tests(self, players: list[str], black: str, white: str) -> Iterator[_Test]:
        if len(players) > 2:
            raise CrownheadError(f"a game has two players, not {len(players)}")
        blacks, whites = self._index.black, self._index.white
        for names, wanted in ((blacks, black), (whites, white)):
            if wanted.strip():
                yield _column_test(names, wanted)
        if players:
            one, other = map(_matcher, [*players, ""][:2])
            yield (
                lambda n: (
                    (one(blacks[n]) and other(whites[n])) or (one(whites[n]) and other(blacks[n]))
                )
            )

    def _tag_tests(self, tags: Mapping[str, str], text: str) -> Iterator[_Test]:
        wanted = {name.lower(): _matcher(words) for name, words in tags.items()}
        is_in_any = _matcher(text)

        def test(number: int) -> bool:
            own = {name.lower(): value for name, value in self.tags(number).items()}
            if not all(name in own and fits(own[name]) for name, fits in wanted.items()):
                return False
            return not text or is_in_any(" ".join(own.values()))

        if wanted or text.strip():
            yield test

    def _result_test(self, text: str, players: list[str], black: str, white: str) -> _Test:
        results, word = self._index.results, text.strip().lower()
        if word not in _OWN_RESULTS:
            wanted = word if word == "*" else read_result(word, self._game.notation)
            if wanted is None:
                raise CrownheadError(
                    f"a result is 1-0, 0-1, draw, *, or a player's win or loss, not {quote(text)}"
                )
            return lambda n: results[n] == wanted
        as_black, as_white = _OWN_RESULTS[word]
        if players:
            had_black = _column_test(self._index.black, players[0])
            had_white = _column_test(self._index.white, players[0])
            return lambda n: (
                (results[n] == as_black and had_black(n))
                or (results[n] == as_white and had_white(n))
            )
        if bool(black) == bool(white):
            raise CrownheadError(f"whose {word}? Name a player, or write 1-0 or 0-1")
        return lambda n: results[n] == (as_black if black else as_white)


#: Whether the record with that number passes.
_Test = Callable[[int], bool]


def _is_worth_an_index(source: str | os.PathLike[str]) -> bool:
    path = Path(source)
    return source != "-" and path.is_file() and path.stat().st_size >= MIN_INDEXED_BYTES


def _key(board: Board, is_reversed: bool) -> bytes:
    return trail_of(board.mirror() if is_reversed else board).keys


def _moves_by_key(board: Board, is_reversed: bool) -> dict[bytes, Move]:
    board, moves = board.copy(), dict[bytes, Move]()
    for move in board.legal_moves:
        board.push(move)
        moves.setdefault(_key(board, is_reversed), move)
        board.pop()
    return moves


def _column_test(names: list[str], wanted: str) -> _Test:
    fits = _matcher(wanted)
    return lambda number: fits(names[number])


def _matcher(wanted: str) -> Callable[[str], bool]:
    """Tells whether a text has all of these words, in any order, case and accents."""
    words = re.findall(r"\w+", _fold(wanted)) or wanted.split()

    @cache
    def fits(text: str) -> bool:
        folded = _fold(text)
        return all(word in folded for word in words)

    return fits


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
