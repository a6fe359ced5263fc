import io
import os
from random import Random
from unittest import mock

import pytest

from crownhead import Board, CrownheadError, pdn
from crownhead.pdn import Collection, Hit, NextMove, collection, index, next_moves

GAMES = """
[Black "MF Tinsley"] [White "M\u00fcller"] [Event "US National 1946"] [Result "1-0"]
11-15 23-19 8-11 22-17 4-8 {the Old Fourteenth} (9-13! 17-14) *
[Black "AA Long"] [White "Tinsley, Marion"] [Event "Petal 1981"] [Result "1/2-1/2"]
11-15 22-17 8-11 23-19 9-13 *
[Black "Tinsley"] [White "Long"] [Result "0-1"] 11-15 23-19 8-11 22-17 4-8 17-13 1-2 *
[FEN "W:WK19,K23:B12,K28"] [Result "0-1"] 23-27 28-32 /FEN "B:WK1:BK32"/ 32-27 *
[FEN "B:WK5,21:BK10,K14"] [Result "1-0"] 10-6 *
[FEN "nonsense"] *
"""
FIRST_POSITION = "W:WK19,K23:B12,K28"


@pytest.fixture(scope="module")
def games():
    return Collection.read(io.StringIO(GAMES))


def numbers(hits):
    return [hit.number for hit in hits]


def random_games(count, seed=0, game="checkers"):
    random = Random(seed)
    for number in range(count):
        board = Board(game)
        while board.legal_moves and board.ply() < 90:
            board.push(random.choice(sorted(board.legal_moves)[: 2 + board.ply()]))
        yield pdn.Record.from_board(board, {"Event": str(number)})


def test_its_records_are_the_readers(games):
    assert list(games) == list(pdn.parse(GAMES))
    assert [error[:8] for error in games.errors] == ["record 3", "record 6"]


def test_a_position_is_found_by_any_order_of_moves_and_up_to_an_error(games):
    hits = games.find(games[0].board(4))
    assert hits == [
        Hit(0, 4, False, "4-8", "1-0"),
        Hit(1, 4, False, "9-13", "1/2-1/2"),
        Hit(2, 4, False, "4-8", "0-1"),
    ]
    assert next_moves(hits) == [NextMove("4-8", 2, 1, 0, 1), NextMove("9-13", 1, 0, 1, 0)]


def test_the_side_to_move_counts_and_the_count_of_plies_does_not(games):
    assert numbers(games.find(f"{FIRST_POSITION}:H30")) == [3]
    assert games.find(f"B{FIRST_POSITION[1:]}") == []


def test_a_reversed_game_is_told_in_the_colours_that_were_asked_for(games):
    assert games.find(FIRST_POSITION, reverse=True) == [
        Hit(3, 0, False, "23-27", "0-1"),
        Hit(4, 0, True, "23-27", "0-1"),
    ]


def test_a_set_up_is_no_move(games):
    assert games.find("W:WK19,K27:B12,K32") == [Hit(3, 2, False, None, "0-1")]
    assert games.find("B:WK1:BK32") == [Hit(3, 2, False, "32-27", "0-1")]
    [record] = pdn.parse('11-15 /FEN "B:W19,21,22,24-32:B1-10,12,15"/ 8-11 *')
    assert Collection([record]).find(record.start())[0].next_move == "11-15"
    assert Collection([record]).find(opening="11-15")[0].next_move is None


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({}, [0, 1, 2, 3, 4, 5]),
        ({"player": "TINSLEY"}, [0, 1, 2]),
        ({"player": "marion tinsley"}, [1]),
        ({"player": "muller"}, [0]),
        ({"player": ["long", "tinsley"]}, [1, 2]),
        ({"black": "tinsley", "white": "long"}, [2]),
        ({"player": "tinsley", "result": "win"}, [0]),
        ({"player": ["long", "tinsley"], "result": "win"}, [2]),
        ({"black": "tinsley", "result": "loss"}, [2]),
        ({"result": "draw"}, [1]),
        ({"result": "0-2"}, [2, 3]),
        ({"result": "*"}, [5]),
        ({"tags": {"event": "1946 us"}}, [0]),
        ({"tags": {"Site": ""}}, []),
        ({"text": "petal long"}, [1]),
        ({"opening": "old fourteenth"}, [0, 2]),
        ({"opening": "Laird and Lady"}, [1]),
        ({"opening": "1. 11-15 22-17"}, [1]),
        ({"opening": "126"}, [0, 2]),
        ({"material": "2-2"}, [3, 4]),
        ({"material": "1m1k v 2K"}, [3]),
        ({"material": "1m1k-2k", "reverse": True}, [3, 4]),
        ({"material": "1k-1", "position": FIRST_POSITION}, [3]),
    ],
)
def test_questions(games, question, expected):
    assert numbers(games.find(**question)) == expected


def test_the_middle_of_an_exchange_is_no_material():
    exchange = Collection(pdn.parse("11-15 22-18 15x22 25x18 *"))
    assert exchange.find(material="12-11") == []
    assert exchange.find(material="11-11")[0].ply == 4


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"material": "3"}, "not a material"),
        ({"material": "13-1"}, "not a material"),
        ({"opening": "Glasgo"}, "there is Glasgow"),
        ({"opening": "175"}, "from 1 to 174"),
        ({"opening": "11-15 11-15"}, "illegal"),
        ({"result": "win"}, "whose win"),
        ({"result": "good"}, "a result is"),
        ({"reverse": True}, "can be reversed"),
        ({"position": "B:W33"}, "no square 33"),
    ],
)
def test_a_question_without_sense_is_refused(games, question, cause):
    with pytest.raises(CrownheadError, match=cause):
        games.find(**question)


@pytest.mark.parametrize("game", ["checkers", "othello", "connect4"])
def test_it_finds_what_replaying_every_game_finds(game):
    records = list(random_games(12, game=game))
    found = Collection.read(io.StringIO("".join(map(pdn.dumps, records))))
    lines = [{b.fen(): (b.ply(), n.move) for b, n in [*r.walk()][::-1]} for r in records]
    for fen in Random(1).sample(sorted({fen for line in lines for fen in line}), 20):
        expected = [(number, *line[fen]) for number, line in enumerate(lines) if fen in line]
        hits = found.find(Board(game, fen))
        assert [(hit.number, hit.ply, hit.next_move) for hit in hits if hit.next_move] == expected


@pytest.mark.parametrize(
    "body",
    [
        "1. 11-15 22-18 2. 15-22 25x18 1/2-1/2",
        "1.11-15 23-18 2.9-14 18x11 8x15 22-18 15x22 25x9 *",
        "11-15 23-19 1. 9-13 22-18",
        "1. 11-15 22-18 2. 15x22x29 0-1",
        "1. 11-15 23-19* \n",
        "1. 11-15 23-19 2. 1-0",
        "1. 11-15 1946. 23-19 1-0 Drawn",
        "1. 11-15\t23-19\xa00-1",
        "1. 11-15 23-19 1-1",
        "1. 11-15 23-19 2.100.8-11 *",
    ],
)
@pytest.mark.parametrize("tags", ['[result "2-0"]\n', '[A "b"]\n[a "c"]\n', '[GameType "20"]\n'])
def test_the_short_cut_reads_as_the_full_reader_does(tags, body):
    text = f"Heading 11-15\n{tags}{body}\n" + f"{tags}\n{body}\n" * 2
    with mock.patch("crownhead.pdn.scanner.read_plain", return_value=None):
        expected = list(pdn.parse(text))
    assert list(pdn.parse(text)) == expected


def test_plain_games_take_the_short_cut():
    text = "".join(map(pdn.dumps, records := list(random_games(5))))
    with mock.patch("crownhead.pdn.reader.build", side_effect=AssertionError):
        assert list(pdn.parse(text)) == records


class TestIndex:
    @pytest.fixture
    def path(self, tmp_path, monkeypatch):
        monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path / "data"))
        monkeypatch.setattr(collection, "MIN_INDEXED_BYTES", 0)
        (path := tmp_path / "games.pdn").write_text(GAMES, "utf-8")
        return path

    def kept(self, path):
        return sorted(path.parent.glob("data/indexes/*"))

    def test_it_answers_without_reading_the_games_again(self, path, games):
        Collection.read(path)
        with mock.patch.object(collection, "scan", side_effect=AssertionError):
            again = Collection.read(path)
        assert (list(again), again.errors) == (list(games), games.errors)
        for question in ({"position": "B:WK1:BK32"}, {"material": "2-2"}, {"player": "muller"}):
            assert again.find(**question) == games.find(**question)

    def test_an_edit_that_keeps_the_size_and_the_date_is_noticed(self, path):
        assert numbers(Collection.read(path).find(opening="Glasgow")) == []
        before = path.stat()
        path.write_text(GAMES.replace("23-19 9-13 *", "23-19 11-16*"), "utf-8")
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert path.stat().st_size == before.st_size
        assert numbers(Collection.read(path).find(opening="Glasgow")) == [1]
        assert len(self.kept(path)) == 1

    @pytest.mark.parametrize("place", [0, 8, 200, -1])
    def test_a_damaged_or_newer_one_is_made_again(self, path, games, place):
        Collection.read(path)
        [kept] = self.kept(path)
        damaged = bytearray(sound := kept.read_bytes())
        damaged[place] += 1
        kept.write_bytes(damaged)
        assert list(Collection.read(path)) == list(games)
        assert kept.read_bytes() == sound

    @pytest.mark.parametrize(
        ("old", "new"), [(b"\n[[", b"\n[[1,"), (b"\n[[", b'\n[["extra",'), (b"],[0,", b"],[-1,")]
    )
    def test_so_is_one_whose_columns_do_not_fit(self, path, games, old, new):
        Collection.read(path)
        [kept] = self.kept(path)
        sound = index.FORMAT.read(kept)
        assert old in sound
        index.FORMAT.write(kept, sound.replace(old, new, 1))
        assert list(Collection.read(path)) == list(games)
        assert index.FORMAT.read(kept) == sound

    def test_without_room_for_it_the_search_goes_on(self, path, games):
        (path.parent / "data").write_text("not a folder")
        problems = []
        assert list(Collection.read(path, on_problem=problems.append)) == list(games)
        assert "no index is kept" in problems[0]

    def test_none_is_kept_on_request(self, path):
        Collection.read(path, keep_index=False)
        assert self.kept(path) == []

    def test_an_idle_one_is_dropped(self, path):
        Collection.read(path)
        [old] = self.kept(path)
        os.utime(old, (0, old.stat().st_mtime - index.MAX_IDLE_SECONDS - 10))
        Collection.read(path.rename(path.with_name("other.pdn")))
        assert len(self.kept(path)) == 1
        assert not old.exists()
