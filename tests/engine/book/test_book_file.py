import struct
import zlib
from random import Random

import pytest

from crownhead import Board, DataFileError
from crownhead.apps.book.graph import Graph
from crownhead.book import Book, Tally
from crownhead.book.format import FORMAT, MAX_GAMES, MAX_SCORE, BookFile, Entry
from crownhead.book.positions import fields_of, key_of
from support.books import book_of, entry, write_book


@pytest.fixture(scope="module")
def entries():
    """Several blocks of positions from random games, kings included, with extreme numbers."""
    random, found = Random(1), {}
    while len(found) < 700:
        board = Board()
        while not board.is_game_over():
            moves = board.legal_moves
            scores = tuple(random.choice([-MAX_SCORE, -3, 0, 47, MAX_SCORE]) for _ in moves)
            games = tuple(Tally(1, 0, MAX_GAMES, 2) for _ in moves) if board.ply() % 2 else ()
            value = random.choice([-MAX_SCORE, 5, MAX_SCORE])
            key = key_of(board.state)
            found[key] = Entry(key, scores, 20, board.ply() * 10**9, games, value, 31, 4200)
            board.push(random.choice(moves))
    return sorted(found.values())


def test_entries_come_back_as_they_were_written(entries, tmp_path):
    write_book(tmp_path / "a.book", entries, evaluation=77)
    file = BookFile(tmp_path / "a.book")
    assert list(file) == entries
    assert [file.get(each.key) for each in entries] == entries
    assert (file.positions, file.searched, file.evaluation) == (len(entries), len(entries) - 1, 77)


def test_only_what_was_written_is_found(entries, tmp_path):
    write_book(tmp_path / "a.book", entries[1:-1:2])
    file = BookFile(tmp_path / "a.book")
    assert [file.get(each.key) for each in [*entries[::2], entries[-1]]].count(None) == (
        len(entries[::2]) + 1
    )


def test_a_key_is_the_whole_position():
    state = Board("W:WK1,21,32:B2,K29").state
    assert fields_of(key_of(state)) == state.fields()


def test_an_empty_book_has_no_moves(tmp_path):
    book = book_of(tmp_path / "a.book")
    assert (len(book), book.moves(Board()), book.choose(Board())) == (0, [], None)


def test_any_changed_byte_and_any_cut_is_refused_by_name(tmp_path):
    path = tmp_path / "a.book"
    book_of(path, entry("", {"11-15": 3}))
    whole = path.read_bytes()
    for place in range(len(whole)):
        changed = whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :]
        for data in (changed, whole[:place]):
            path.write_bytes(data)
            with pytest.raises(DataFileError, match=r"a\.book"):
                Book(path)


def test_a_newer_format_is_refused(tmp_path):
    FORMAT._replace(version=FORMAT.version + 1).write(tmp_path / "a.book", b"")
    with pytest.raises(DataFileError, match="newer Crownhead"):
        Book(tmp_path / "a.book")


def one_block(data):
    return struct.pack("<QQI13sQ", 1, 1, 0, bytes(13), len(data)) + data


@pytest.mark.parametrize(
    "payload",
    [
        b"",
        struct.pack("<QQI", 10**15, 0, 0),
        one_block(b"not packed"),
        one_block(zlib.compress(b"short")),
        one_block(zlib.compress(bytes(5_000_000))),
    ],
    ids=["no header", "no index", "not packed", "short block", "huge block"],
)
def test_nonsense_under_a_good_checksum_is_refused(payload, tmp_path):
    FORMAT.write(tmp_path / "a.book", payload)
    with pytest.raises(DataFileError, match="damaged"):
        Book(tmp_path / "a.book").moves(Board())


def test_moves_that_do_not_fit_the_position_are_never_offered(tmp_path):
    write_book(tmp_path / "a.book", [entry("", {})._replace(scores=(0,) * 8)])
    with pytest.raises(DataFileError, match="do not fit"):
        Book(tmp_path / "a.book").moves(Board())
    with pytest.raises(DataFileError, match="do not fit"):
        Graph().load(tmp_path / "a.book")


def test_an_impossible_position_is_not_loaded(tmp_path):
    write_book(tmp_path / "a.book", [Entry((1 << 65) - 1, (0,), 1, 1)])
    with pytest.raises(DataFileError, match="impossible"):
        Graph().load(tmp_path / "a.book")


@pytest.mark.parametrize("wild", [{"effort": 10**400}, {"value": 3 * MAX_SCORE}])
def test_numbers_that_no_search_gives_are_damage(wild, tmp_path):
    write_book(tmp_path / "wild.book", [entry("", {"11-15": 0})._replace(**wild)])
    with pytest.raises(DataFileError, match=r"wild\.book is damaged"):
        Book(tmp_path / "wild.book").moves(Board())
