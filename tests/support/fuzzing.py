"""Every parser, as a function of bytes that raises only for a fault of ours.

tests/fuzz/test_parsers.py gives each a few hundred inputs, and `.ci/fuzz` as many as it is asked.
"""

import io
import json
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import contextmanager, redirect_stderr, suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest import mock
from xml.etree import ElementTree

from crownhead import Board, CrownheadError, DataFileError, Engine, InvalidFenError, Limit, pdn
from crownhead.apps.book.graph import Graph, state_of
from crownhead.apps.book.text import export_lines, import_lines
from crownhead.apps.jobs.journal import JournalFormat, open_journal
from crownhead.apps.play.share import storage
from crownhead.apps.play.share.api import GuestSeat, HostSeat
from crownhead.apps.play.share.referee import NOBODY, Referee, choose_terms
from crownhead.apps.play.share.sitting import Sitting
from crownhead.apps.play.share.table import Table
from crownhead.apps.play.web import library, questions, records, trees
from crownhead.apps.play.web.positions import describe_tree
from crownhead.apps.proving.survey import read_cases
from crownhead.book import Book
from crownhead.book import format as book_format
from crownhead.endgames import files
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.material import Material, with_successors
from crownhead.files.header import HEADER_BYTES
from crownhead.games import GAME_NAMES
from crownhead.games.checkers import network
from crownhead.games.checkers.fen import format_fen
from crownhead.options import OPTIONS
from crownhead.pdn import index
from crownhead.proofs import Proof
from crownhead.proofs import proof as proof_format
from crownhead.proofs.strategy import LINE, Strategy, split
from crownhead.protocol.clients.client import Question
from crownhead.protocol.clients.command import CLIENTS, parse_command
from crownhead.protocol.clients.executables import machine_of
from crownhead.protocol.clients.inquiry import Inquiry
from crownhead.protocol.dialects import DIALECTS
from crownhead.protocol.server import serving
from crownhead.protocol.server.controller import Controller
from crownhead.protocol.server.streams import read_lines
from crownhead.score import Score
from support import RELEASED
from support.books import board_after, entry, graph_of
from support.proofs import SHORT_WIN, proof_of, proving_engine

SEARCH_SECONDS = 0.001
NODES = Limit(nodes=200)
ENDING = Material(0, 2, 0, 1)
BOOK_LINES = ("", "11-15", "11-15 22-18", "11-15 23-19")


class Target(NamedTuple):
    run: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


@cache
def _folder():
    return tempfile.TemporaryDirectory(prefix="crownhead-fuzz-")


def _file(name, data):
    path = Path(_folder().name, name)
    path.parent.mkdir(exist_ok=True)
    # A new file, since the old one may still be mapped.
    path.unlink(missing_ok=True)
    path.write_bytes(data)
    return path


def _text(data):
    return data.decode(errors="surrogateescape")


@cache
def _engine():
    return Engine(hash=1, egdb_pieces=3)


def _plays_legally(engine, board):
    move = engine.play(board, NODES).move
    assert move in board.legal_moves if board.legal_moves else move is None


# Positions and games


def fen(data):
    for game in GAME_NAMES:
        try:
            board = Board(game, _text(data))
        except InvalidFenError:
            continue
        assert Board(game, board.fen()) == board
        assert str(board)
        assert board.svg()
        assert board.perft(1) == max(len(board.legal_moves), board.perft(1) > 0)
        _plays_legally(_engine(), board)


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
    path = _file("games.pdn", b"\n".join(_PLAIN_GAMES[:1] + _GAMES[:3]))
    with (
        mock.patch.dict(os.environ, CROWNHEAD_DATA=_folder().name),
        mock.patch("crownhead.pdn.collection.MIN_INDEXED_BYTES", 0),
    ):
        yield path, index.KeptIndex(path, path.read_bytes(), Board().game).path


@cache
def _index_parts():
    """The line that ties an index to its games, and the rest."""
    with _indexing() as (path, kept):
        pdn.Collection.read(path)
        return _payload(kept).split(b"\n", 1)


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
    text, found = _text(data), pdn.Collection.read(io.BytesIO(_PLAIN_GAMES[1]))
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


# Dialects


class _Listener:
    def __init__(self):
        self.lines = []

    def send(self, *lines):
        self.lines += lines


@contextmanager
def _modest_options():
    small = {name: OPTIONS[name]._replace(default=1, max=2) for name in ("Hash", "Threads")}
    small["EgdbPieces"] = OPTIONS["EgdbPieces"]._replace(default=2, max=3)
    by_lower_name = {name.lower(): option for name, option in small.items()}
    with (
        mock.patch.dict(OPTIONS, small),
        mock.patch.dict("crownhead.options._BY_LOWER_NAME", by_lower_name),
    ):
        yield


def dialect(name, data):
    descriptor = os.open(_file("input", data), os.O_RDONLY)
    lines = list(read_lines(descriptor))
    os.close(descriptor)
    output = _Listener()
    with _modest_options(), redirect_stderr(io.StringIO()) as complaints:
        controller = Controller()
        speaker = serving.create(name, controller, output)
        for line in lines:
            speaker.receive(line)
        time.sleep(SEARCH_SECONDS)
        controller.scheduler.stop()
        controller.scheduler.finish()
    said = "\n".join([*output.lines, complaints.getvalue()])
    assert said.count("internal error") <= data.count(b"internal error"), said


_SCRIPTS = {
    "uci": [
        "uci\nisready\nposition startpos moves 11-15 22-18\ngo depth 3\nd\neval\nbook\nmoves\nfen",
        "position fen W:WK19,K23:B12\nprobe\nsolve\ngo perft 3\nquery result\ngo searchmoves 19-15",
        "setoption name MultiPV value 3\ngo ponder btime 9 wtime 9 binc 1 movestogo 2\nponderhit",
        "ugi\nsetoption name Game value connect4\nsetoption name Width value 9\ngo nodes 99\nsolve",
        "setoption name Game value othello\nsetoption name Algorithm value mtdf\ngo movetime 1",
        "setoption name Game value cards\nsetoption name Level value easy\nucinewgame\ngo infinite",
        "setoption name BookFile value ~\nsetoption name DrawPlies value 1\nstop\nhelp\nquit",
    ],
    "hub": [
        'hub\nset-param name=orientation value=literal\ninit\nnew-game\npos moves="11-15 22-18"\n'
        "level depth=3 move-time=0.5\ngo think\nping\nstop",
        f"pos pos=W{'b' * 12}{'e' * 8}{'w' * 12}\n"
        "level time=3 inc=1 moves=9\ngo ponder\nponder-hit",
        "set-param name=egdb-path value=a b\nlevel infinite\ngo analyze\nlevel nodes=5\nquit",
    ],
    "checkers-player": [
        "INIT\nNEWGAME 11-15\nMOVE 22-18\nGO maxdepth 3 dontplaymove\nGO maxtime 1\nSTOP",
        "GETNAME\nGETPARAMETERS\nGETPARAMETER Level\nSETPARAMETER Variety 9",
        "NEWGAME W:WK19:B12\nGO\nQUIT",
    ],
    "gtp": [
        "1 boardsize 8\nclear_board\nkomi 0.5\nplay b f5\ngenmove w\nundo\nshowboard\nfinal_score",
        "time_settings 5 1 2\ntime_left b 1 1\nreg_genmove b\ncrownhead-set Level easy # x\nquit",
    ],
    "nboard": [
        "nboard 2\nset depth 2\n"
        f"set game (;GM[Othello]TI[5:00]BO[8 {'-' * 27}O*------*O{'-' * 27} *]"
        "B[F5//1.2]W[D6];)\nmove C3/0.5/1\nhint 2\ngo\nanalyze\nlearn\nping 1\nquit",
    ],
}


# Binary files. Each gets a good checksum, or few inputs would get past it.


def _payload(path):
    return path.read_bytes()[HEADER_BYTES:]


def _seed_graph():
    return graph_of(
        entry("", {"11-15": 3}),
        entry("11-15", {"23-19": -3}, nodes=0, games={"22-18": (1, 2, 3, 4)}),
        entry("11-15 23-19", {"8-11": 2}),
    )


def _use_book(path):
    with suppress(DataFileError):
        book = Book(path)
        for board in map(board_after, BOOK_LINES):
            assert {move.move for move in book.moves(board)} <= set(board.legal_moves)
            book.line(board)
            book.choose(board, 50, Random(1), nodes=1)
    graph = Graph()
    with suppress(DataFileError):
        graph.load(path)
        assert len(list(export_lines(graph))) == len(graph.nodes) + 3
        graph.pack()


def book_file(data):
    _use_book(_file("book", book_format.FORMAT.pack(data)))


def book_block(data):
    """What zlib packs in a book, which its own checksum would otherwise shield."""
    with mock.patch("zlib.compress", lambda _, compress=book_format.zlib.compress: compress(data)):
        path = _file("book", _seed_graph().pack())
    _use_book(path)


def _book_blocks():
    with mock.patch("zlib.compress", side_effect=bytes) as compress:
        _seed_graph().pack()
    return [call.args[0] for call in compress.call_args_list]


def _book_files():
    return [_seed_graph().pack()[HEADER_BYTES:]]


def book_text(data):
    graph = Graph()
    with suppress(CrownheadError):
        import_lines(graph, _text(data).splitlines(), "text")
    if graph.nodes:
        path = _file("book", graph.pack())
        book = Book(path)
        for node in graph.nodes.values():
            book.moves(Board(format_fen(state_of(node.key).fields())))
        _use_book(path)


def weights(data):
    """The first byte is the version. The rest overwrites the start of a file, and a later part."""
    kind = network.FORMAT._replace(version=data[0] % 4 if data else 0)
    whole = _weights_payload()
    head, patch = data[1:21], data[21:]
    place = sum(patch) * 997 % len(whole)
    payload = head + whole[len(head) : place] + patch + whole[place + len(patch) :]
    with suppress(CrownheadError):
        engine = Engine(hash=1, egdb_pieces=0, weights_file=_file("weights", kind.pack(payload)))
        engine.configure(own_book=False)
        for position in ("B:W21-32:B1-12", "W:WK19,K23:B12,K28"):
            _plays_legally(engine, Board(position))
            assert not engine.evaluate(Board(position)).is_proved()


@cache
def _weights_payload():
    return _payload(RELEASED / "training/start.weights")


@cache
def _endgame_folder():
    folder = _file("endgames/x", b"").parent
    for ending in with_successors([ENDING]):
        for kind in files.kinds_of(ending):
            shutil.copy(files.SHIPPED_FOLDER / f"{ending}{kind}", folder)
    reader = Catalogue([folder]).reader()
    positions = [fields for part in ENDING.slices for fields in reader.scatter(tuple(part), 12)]
    return folder, [Board(format_fen(fields)) for fields in positions]


def _endgame_seeds(kind):
    """The first byte is the version. Today's is the summary and the sections, each sized."""
    database = files.open_database(files.SHIPPED_FOLDER / f"{ENDING}{kind}", ENDING, bytearray(1))
    held = [database.summary, *map(bytes, database.sections)]
    released = RELEASED / f"endgames/built/{ENDING}{kind}"
    today = b"\2" + b"".join(len(part).to_bytes(2, "little") + part for part in held)
    return [today, today, *([b"\1" + _payload(released)] if released.exists() else [])]


def endgame_file(kind, data):
    folder, boards = _endgame_folder()
    path = _file(f"endgames/{ENDING}{kind}", files.FORMATS[kind]._replace(version=1).pack(data[1:]))
    if data[:1] != b"\1":
        rest, held = io.BytesIO(data[1:]), []
        while size := rest.read(2):
            held.append([rest.read(int.from_bytes(size, "little"))])
        files.write_database(path, ENDING, held[0][0] if held else b"", held[1:])
    try:
        with mock.patch.object(files, "SHIPPED_FOLDER", folder):
            engine = _engine()
            engine.configure(egdb_path=folder, egdb_pieces=ENDING.pieces)
            assert all(problem.startswith(str(path)) for problem in engine.endgames.problems)
            for board in boards:
                engine.endgames.probe_moves(board)
            for board in boards[::6]:
                _plays_legally(engine, board)
    finally:
        _engine().configure(egdb_path="", egdb_pieces=3)
        _file(f"endgames/{path.name}", (files.SHIPPED_FOLDER / path.name).read_bytes())


_JOURNAL = JournalFormat("match", b"crownhead-match", 1, is_record=True)


def journal(data):
    with suppress(CrownheadError), open_journal(_file("journal", data), _JOURNAL) as opened:
        for offset, saved in list(opened.entries()):
            assert opened.entry_at(offset) == saved


def _journals():
    with open_journal(path := _file("journal", b""), _JOURNAL) as opened:
        opened.begin({"seed": 1}, [{"game": 1}, [2, "b"]])
    return [path.read_bytes()]


def saved_game(data):
    with suppress(CrownheadError):
        saved = questions.Question(data)
        library.summary(saved)
        describe_tree(saved.board(), trees.read_steps(saved))
        records.write(saved)


def _saved_games():
    [record] = pdn.parse('[Event "E"] {a} 11-15! ({b} 9-13 (9-14)) 23-19 /FEN "B:W21:B1"/ 1-5 1-0')
    return [json.dumps(trees.entry_of(record)).encode()]


# A game with a friend

_SEATS_MESSAGES = [
    b'H{"action": "move", "move": "11-15", "ply": 0}\nG{"action": "rename", "name": "Ann"}\n'
    b'G{"action": "move", "move": "22-18", "ply": 1}\nH{"action": "offer-draw"}',
    b'G{"action": "resign"}\nG{"action": "offer-rematch"}\nH{"action": "offer-rematch"}\n'
    b'H{"action": "offer-draw"}\nG{"action": "accept-draw"}',
    b'H{"action": "set-up", "game": "connect4", "width": 4, "height": 1, "clock": "1.5+2"}\n'
    b'H{"action": "move", "move": "4", "ply": 0}\nH{"action": "change-link"}',
    b'H{"action": "set-up", "start": "ballot", "side": "random"}\nG{"action": "decline-draw"}',
]


def _new_sitting():
    return Sitting(Referee(choose_terms(Random(1), clock="5+3")))


def _play_on(sitting, messages):
    """A line is H or G, for the seat, and its request. Returns the file that is saved."""
    table = Table(_file("sharing/x", b"").parent, sitting, now=lambda: 0)
    host, guest = HostSeat(table, [], Random(1)), GuestSeat(table)
    with mock.patch("os.fsync"), mock.patch.object(library.Library, "attach"):
        for line in messages.splitlines():
            before = host.view(NOBODY, 0)
            try:
                asked = questions.Question(line[1:])
                asked.fields.setdefault("id", before["id"])
                (host if line[:1] == b"H" else guest).act(asked)
            except CrownheadError:
                assert host.view(NOBODY, 0) == before
        table.commit()
    assert "host" not in json.loads(json.dumps(guest.view(NOBODY, 0)))
    assert vars(storage.load(table.folder).game) == vars(table.sitting.game)
    return table.folder / storage.SITTING_FILE


def seats_messages(data):
    _play_on(_new_sitting(), data)


def shared_game(data):
    path = _file(f"sharing/{storage.SITTING_FILE}", storage.FORMAT.pack(data))
    try:
        sitting = storage.load(path.parent)
    except DataFileError:
        return
    _play_on(sitting, _SEATS_MESSAGES[1])


def _shared_games():
    return [_payload(_play_on(_new_sitting(), messages)) for messages in _SEATS_MESSAGES]


# Other engines

_REPORTS = [
    b"info depth 3 multipv 1 score mate -2 nodes 9 pv 11-15 22-18 15x22",
    b'info depth=3 score=-99.95 nodes=9 pv="11-15 22-18 15x22x18"',
    b"status depth 3/7/4.2  value=-24  nodes 61  51kN/s  pv 11-15 22-18",
    b"status book: 11-15 win in 3; depth 2/3",
]


def engine_report(data):
    board = Board()
    for kind in CLIENTS.values():
        client = object.__new__(kind)
        client._white_sign = 1
        client.go = lambda _, client=client: client._reply("11-15", 1, board, [_text(data)])
        line = Inquiry(client, 1, None).answer(Question(board, NODES, 1), ()).info
        assert line.pv[0] == "11-15"
        assert abs(line.score) <= Score.win_in(0)


def engine_command(data):
    machine_of(_file("engine.dll", data))
    with suppress(CrownheadError):
        assert parse_command(_text(data)).protocol in CLIENTS


def _use_proof(payload):
    with suppress(CrownheadError):
        proof = Proof.open(_file("proof", proof_format.FORMAT.pack(payload)))
        endgames = proving_engine().endgames
        proof.line(proof.board(), endgames)
        proof.check(endgames)
        assert len(list(proof.export())) == len(proof) + len(proof.strategies)


def proof_lines(data):
    """What zlib packs in a proof, which its own checksum would otherwise shield."""
    proof = proof_of(SHORT_WIN)
    lines = split(data[: len(data) // LINE.size * LINE.size])
    changed = Proof(proof.board(), 4, [Strategy.of_lines(proof.strategies[0].claim, lines)])
    _use_proof(changed.to_bytes()[HEADER_BYTES:])


def survey_table(data):
    with suppress(CrownheadError):
        read_cases(str(_file("table", data)))


TARGETS = {
    "proof": Target(_use_proof, lambda: [proof_of(SHORT_WIN).to_bytes()[HEADER_BYTES:]]),
    "proof-lines": Target(proof_lines, lambda: [bytes(proof_of(SHORT_WIN).strategies[0].lines())]),
    "survey": Target(survey_table, lambda: [b"fen\tresult\nW:W18:B14\twin\n"]),
    "engine-report": Target(engine_report, lambda: _REPORTS),
    "engine-command": Target(
        engine_command, lambda: [b'a.dll "name=A b" option.x=1 tc=1', b"MZ" + bytes(70)]
    ),
    "saved-game": Target(saved_game, _saved_games),
    "shared-game": Target(shared_game, _shared_games),
    "seat": Target(seats_messages, lambda: _SEATS_MESSAGES),
    "journal": Target(journal, _journals),
    "fen": Target(fen, _fens),
    "pdn": Target(games, lambda: _GAMES),
    "collection": Target(collection, lambda: _PLAIN_GAMES + _GAMES[:3]),
    "index": Target(kept_index, lambda: _index_parts()[1:]),
    "question": Target(question, lambda: _QUESTIONS),
    **{
        name: Target(partial(dialect, name), lambda name=name: [s.encode() for s in _SCRIPTS[name]])
        for name in DIALECTS
    },
    "book": Target(book_file, _book_files),
    "book-block": Target(book_block, _book_blocks),
    "book-text": Target(book_text, lambda: ["\n".join(export_lines(_seed_graph())).encode()]),
    "weights": Target(
        weights, lambda: [bytes([n]) + _weights_payload()[:20] + b"\x7f" * 64 for n in (1, 2)]
    ),
    **{
        f"endgame{kind}": Target(partial(endgame_file, kind), partial(_endgame_seeds, kind))
        for kind in files.FORMATS
    },
}
