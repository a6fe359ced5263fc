"""Positions, games, and what is asked of them."""

import io
import os
from contextlib import contextmanager, suppress
from functools import cache
from random import Random
from unittest import mock
from xml.etree import ElementTree

from crownhead import Board, CrownheadError, InvalidFenError, pdn
from crownhead.games import GAME_NAMES
from crownhead.pdn import index
from support.fuzzing.target import (
    Target,
    as_text,
    payload_of,
    plays_legally,
    scratch_file,
    scratch_folder,
    small_engine,
)


def fen(data):
    for game in GAME_NAMES:
        try:
            board = Board(game, as_text(data))
        except InvalidFenError:
            continue
        assert Board(game, board.fen()) == board
        assert str(board)
        assert board.svg()
        assert board.perft(1) == max(len(board.legal_moves), board.perft(1) > 0)
        plays_legally(small_engine(), board)


def _fens():
    boards = [Board(game, seed=1) for game in GAME_NAMES] + [Board("connect4", width=12, height=9)]
    random, texts = Random(1), ["W:WK19,K23:B12,K28:H70:F3", "B:WK6-8,K14-16,K22-24:BK1-4,K9-12."]
    for board in boards:
        while board.legal_moves and board.ply() < 60:
            texts += [board.fen()] * (board.ply() % 19 == 0)
            board.push(random.choice(board.legal_moves))
    return [text.encode() for text in texts]


def games(data):
    with suppress(CrownheadError):
        records = list(pdn.read_games(io.BytesIO(data), None))
        for record in (record for record in records if not record.error):
            (again,) = pdn.parse(pdn.dumps(record))
            assert (again.error, again.fen, again.moves) == (None, record.fen, record.moves)
            assert again.board() == record.board()


def collection(data):
    """The short cut for plain records, and the index, must give what the full reader does."""
    with suppress(CrownheadError):
        with mock.patch("crownhead.pdn.scanner.read_plain", return_value=None):
            records = list(pdn.read_games(io.BytesIO(data)))
        found = pdn.Collection.read(io.BytesIO(data))
        assert list(found) == records
        for number, record in enumerate(records):
            if record.fen:
                assert number in [hit.number for hit in found.find(record.board())]


_PLAIN_GAMES = [
    b'[A "a"]\n[Result "2-0"]\n1. 11-15 22-18 2. 15-22 25x18\n3. 8-11 1-0\n\n[A "b"]\n9-13 *\n',
    b'[Black "c"] \n\n1.11-15 23-18 2.9-14 18x11 8x15 22-18 15x22 25x9\n[B "d"]\n1. 9x14 0-1',
]


@contextmanager
def _indexing():
    """A file of games, which is indexed though it is small, and where its index goes."""
    path = scratch_file("games.pdn", b"\n".join(_PLAIN_GAMES[:1] + _GAMES[:3]))
    with (
        mock.patch.dict(os.environ, CROWNHEAD_DATA=scratch_folder().name),
        mock.patch("crownhead.pdn.collection.MIN_INDEXED_BYTES", 0),
    ):
        yield path, index.KeptIndex(path, path.read_bytes(), Board().game).path


@cache
def _index_parts():
    """The line that ties an index to its games, and the rest."""
    with _indexing() as (path, kept):
        pdn.Collection.read(path)
        return payload_of(kept).split(b"\n", 1)


def kept_index(data):
    stamp, _ = _index_parts()
    with _indexing() as (path, kept), suppress(CrownheadError):
        kept.write_bytes(index.FORMAT.pack(stamp + b"\n" + data))
        found = pdn.Collection.read(path)
        for asked in ({"position": Board()}, {"material": "1-2"}, {"player": "a", "text": "a"}):
            pdn.next_moves(found.find(**asked))
        for record in found:
            assert record.error or pdn.dumps(record)


def question(data):
    """What is typed to `find` and to `diagram`."""
    text, found = as_text(data), pdn.Collection.read(io.BytesIO(_PLAIN_GAMES[1]))
    for name in ("position", "material", "opening", "player", "result", "text"):
        with suppress(CrownheadError):
            found.find(**{name: text})
    for marks in ({"caption": text}, {"arrows": [text]}, {"highlights": [text]}):
        with suppress(CrownheadError):
            ElementTree.fromstring(Board().svg(**marks))


_QUESTIONS = [b"2m1k-3", b"Old Fourteenth", b"87", b"1. 11-15 23-18", b"10x19x26", b"<&\n\x1b"]

_GAMES = [
    b'[Event "A \\"b\\""]\n[Result "1-0"]\n1. 11-15 22-18 {a} 2. 15x22! (2. 8-11 $4) 25x18 1-0\n',
    b'[FEN "?:W27,19,18,11,7,6,5:B28,26,25,20,17,10,9,4,3,2"]\n1... 19-15 10x19 5-1 3x10 *\n',
    b'Title\n1. c3-d4 f6-e5 /FEN "W:WK19:B12,K28"/ 19-23 (19-15 (19-24)) *\n\n1. 9-13 % x\n',
    b'[GameType "20"]\n1. 32-28 19-23 2-0\n[Game "othello"]\n1. f5 d6 2. c3 *\n',
    b'[Game "connect4"]\n1. 4 4 2. 3 3 3. 2 2 4. 1 1-0\n',
    b'fen,name\nW:WK19,K23:B12,K28,First\n"B:W18:B14",Second\n',
    b"Game 1, May 1931\nB:We5,Kb8:Bc3:H3 # x\n\n11-15 (best) 23-19 [or 22-18]\n9-13 22-17*\n",
    b'[GameType "21,W,8,8,N2,1"]\n[FEN "W:W21-32:B1-12"] 22-19 *\nf5d6c3 d3 35-29\n',
    b'name;moves;result\n"a\nb";11-15 22-18;1-0\n',
    "1. 11\u201315 24-20 \u00bd-\u00bd".encode("utf-16"),
]


TARGETS = {
    "fen": Target(fen, _fens),
    "pdn": Target(games, lambda: _GAMES),
    "collection": Target(collection, lambda: _PLAIN_GAMES + _GAMES[:3]),
    "index": Target(kept_index, lambda: _index_parts()[1:]),
    "question": Target(question, lambda: _QUESTIONS),
}
