"""Games on their way into the page, on the disk, and out again."""

import json
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.play.web import positions, questions, records, trees
from crownhead.apps.play.web.library import Library
from crownhead.apps.play.web.questions import Question

GAME = '[Event "Club"]\n{Start} 1. 11-15! {best} (9-13) 23-19 $14 {solid} 1-0\n'


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "games")


def as_sent(record):
    return Question(json.dumps(trees.entry_of(record)).encode())


def load(library, data, game="checkers"):
    return library.entry(records.Records(library).load(data, "", game)["id"])


def test_what_pdn_can_say_comes_back_as_it_was():
    for text in [
        GAME,
        "1. 11-15 ({first} 9-13 (9-14 (10-14) 22-18) (10-15) 22-18) (11-15 24-20) 23-19 *",
        "1. 11-15 23-19 (22-18) (23-19 8-11 (9-14) 22-17) (23-19 9-13) 1/2-1/2",
        "1. 11-15 (11-15 {again} 23-19) 0-1",
        '1. 11-15 /FEN "W:W21:B1"/ 21-17 (/FEN "B:W22:B2"/ 2-6 (2-7) 22-18) (/FEN "B:W9:B2"/) *',
        '[Event "Problem"] [FEN "W:WK19,K23:B12,K28:H30"] {White wins} 0-1',
    ]:
        [record] = pdn.parse(text)
        assert record.error is None
        entry = as_sent(record)
        assert trees.records_of(entry) == [record]
        steps = trees.read_steps(entry)
        assert len(positions.describe_tree(entry.board(), steps)) == len(steps)


@st.composite
def lines(draw, board, depth):
    board, nodes = board.copy(), []
    for _ in range(draw(st.integers(1, 3))):
        others = st.builds(pdn.Line, lines(board, depth - 1), st.sampled_from(["", "before"]))
        variations = tuple(draw(st.lists(others, max_size=2))) if depth else ()
        move = draw(st.sampled_from(board.legal_moves[:2]))
        nodes.append(pdn.Node(move, draw(st.sampled_from(["", "after"])), (), variations))
        board.push(move)
    return nodes


@settings(max_examples=30)
@given(lines(Board(), 2))
def test_any_tree_comes_back_as_it_was(nodes):
    record = pdn.Record(nodes=nodes, result="1-0")
    assert trees.records_of(as_sent(record)) == [record]


def test_published_records_come_back_as_they_were(public_data):
    for name in ("Tricks traps and shots.pdn", "goulds.pdn", "beginner.pdn"):
        for record in pdn.read(public_data / "pdn/english" / name):
            if not record.error:
                assert trees.records_of(as_sent(record)) == [record]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(library, encoding):
    data = '[Black "José"]\r\n1. 11-15 23-19 *\r\n'.encode(encoding)
    [record] = trees.records_of(load(library, data))
    assert (record.players, record.moves) == (("José", ""), ["11-15", "23-19"])


@pytest.mark.parametrize("shown", questions.PAGE_GAMES)
@pytest.mark.parametrize("game", questions.PAGE_GAMES)
def test_positions_and_games_load_whatever_is_on_show(library, shown, game):
    board = Board(game)
    board.push(board.legal_moves[0])
    assert load(library, board.fen().encode(), shown).board() == board
    text = records.write(as_sent(pdn.Record.from_board(board)))
    [record] = trees.records_of(load(library, text.encode(), shown))
    assert (record.game, record.moves) == (game, board.move_stack)


def test_a_mistyped_position_is_judged_as_one_of_the_game_on_show(library):
    with pytest.raises(CrownheadError, match="64 cells"):
        load(library, b"XO- X", "othello")


def test_a_game_past_the_limit_is_refused(library):
    moves = "1-5 32-28 5-1 28-32 " * (questions.MAX_PLIES // 4 + 1)
    with pytest.raises(CrownheadError, match="2,000 plies"):
        load(library, f'[FEN "B:WK32:BK1"] {moves} *'.encode())


def change(library, name, event, writer, count, base):
    entry = Question(library.entry(name).fields | {"tags": {"Event": event}})
    return library.keep(name, entry, {"writer": writer, "count": count}, base)


def titles(library):
    return sorted(each["title"] for each in library.summaries())


def test_a_record_is_listed_once_until_it_is_changed(library):
    entry = trees.entry_of(next(pdn.parse(GAME)))
    name = library.add(entry)
    assert library.add(entry) == name
    change(library, name, "Mine", "a", 1, library.read(name)["version"])
    assert library.add(entry) != name
    assert titles(library) == ["Club", "Mine"]


def test_no_tab_overwrites_anothers_work_nor_its_own_later_work(library):
    name = library.add(trees.entry_of(next(pdn.parse(GAME))))
    base = library.read(name)["version"]
    assert not change(library, name, "A later", "a", 2, base)
    assert not change(library, name, "A earlier", "a", 1, base)
    assert change(library, name, "B", "b", 1, base)
    assert titles(library) == ["A later", "B"]


def test_a_damaged_file_is_named_and_costs_no_other(library):
    entry = trees.entry_of(next(pdn.parse(GAME)))
    path = library.path(library.add(entry))
    damaged = path.read_bytes().replace(b"Club", b"Clue")
    path.write_bytes(damaged)
    library.add(entry)
    problems = {each.get("problem") for each in library.summaries()}
    assert problems == {None, f"{path} is damaged: its length or checksum is wrong"}
    assert path.read_bytes() == damaged


def test_a_collection_is_exported_as_it_came_and_deleted_whole(library):
    text = f"{GAME}\n1. 9-13 9-14 *\n"
    name = records.Records(library).load(text.encode(), "a.pdn", "checkers")["collection"]
    assert records.Records(library).export([name]) == text
    library.delete(name)
    assert list(library.folder.iterdir()) == []


def test_a_collection_is_read_once_and_opens_on_its_own_game(library, monkeypatch):
    read = mock.Mock(wraps=pdn.Collection.read)
    monkeypatch.setattr(pdn.Collection, "read", read)
    data, loader = (
        b'[Game "othello"]\n1. f5 *\n\n[Event "Plain"]\n1. 9-13 *\n',
        records.Records(library),
    )
    name = loader.load(data, "a.pdn", "checkers")["collection"]
    assert library.entry(name).game() == "othello"
    for reads, shelf in enumerate([loader.collections, records.Records(library).collections], 1):
        with ThreadPoolExecutor() as pool:
            found = list(pool.map(shelf.find, [Question({"id": name})] * 4))
        assert [row["moves"] for row in found[-1]["rows"]] == [["f5"], ["9-13"]]
        assert read.call_count == reads
