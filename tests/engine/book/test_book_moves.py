from random import Random

import pytest

from crownhead import Board
from crownhead.book import Book, Tally
from crownhead.book.format import BookFile
from crownhead.openings import three_move
from support.books import NODES, board_after, book_of, entry, scores_in


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.book"


def choices(book, variety, board=None):
    random = Random(1)
    return {book.choose(board or Board(), variety, random).move for _ in range(200)}


def test_the_shipped_book_has_the_free_opening_and_every_ballot():
    book = Book()
    assert len(book) >= 100_000
    for board in [Board(), *(ballot.board() for ballot in three_move(barred=True))]:
        moves = [move.move for move in book.moves(board)]
        assert moves
        assert set(moves) <= set(board.legal_moves)


def test_a_move_is_listed_only_if_a_full_search_backs_it(path):
    book = book_of(
        path, entry("", {"11-15": 9, "9-14": 8, "11-16": 7}), entry("11-16", {"22-18": -2})
    )
    assert scores_in(book, "") == [("11-15", 9), ("11-16", 2)]
    assert [(move.depth, move.nodes) for move in book.moves(Board())] == [(15, NODES), (16, NODES)]


def test_the_positions_below_overrule_a_search(path):
    book = book_of(
        path,
        entry("", {"11-15": 9, "9-14": 8}),
        entry("9-14", {"22-18": -4}),
        entry("11-15", {"23-19": 0}),
        entry("11-15 23-19", {"8-11": -70}),
    )
    assert scores_in(book, "") == [("9-14", 4), ("11-15", -70)]
    assert book.line(Board()) == ["9-14", "22-18"]


def test_of_equal_moves_the_one_that_looked_best_is_played_before_the_most_searched(path):
    book = book_of(
        path,
        entry("", {"11-15": 9, "10-15": 4, "9-13": -8}),
        entry("11-15", {"23-19": 6}),
        entry("10-15", {"21-17": 0}),
        entry("9-13", {"22-18": 0}, nodes=9 * NODES),
    )
    assert scores_in(book, "") == [("10-15", 0), ("9-13", 0), ("11-15", -6)]
    assert book.choose(Board()).move == "10-15"


def test_in_haste_a_best_move_is_chosen_from_fewer_look_ups(monkeypatch):
    book, boards = Book(), [ballot.board() for ballot in three_move()]
    get, look_ups = BookFile.get, []
    monkeypatch.setattr(BookFile, "get", lambda file, key: look_ups.append(key) or get(file, key))
    hasty = [book.choose(board, in_haste=True) for board in boards]
    few = len(look_ups)
    careful = [book.choose(board) for board in boards]
    assert few < (len(look_ups) - few) / 2
    assert [move and move.score for move in hasty] == [move and move.score for move in careful]


def test_forced_captures_are_in_the_book_without_an_entry(path):
    book = book_of(path, entry("11-15", {"22-18": 0}), entry("11-15 22-18 15x22", {"25x18": 6}))
    assert len(book) == 2
    assert scores_in(book, "11-15") == [("22-18", 6)]
    assert scores_in(book, "11-15 22-18") == [("15x22", -6)]
    assert board_after("11-15 22-18") in book
    assert board_after("11-15 24-19") not in book


def test_another_game_is_never_in_the_book():
    assert Board("othello") not in Book()
    assert Book().moves(Board("connect4")) == []


def test_no_move_is_chosen_where_an_unsearched_one_looks_much_better(path):
    book = book_of(path, entry("", {"11-15": 9, "9-14": 8}), entry("11-15", {"23-19": 60}))
    assert scores_in(book, "") == [("11-15", -60)]
    assert book.choose(Board()) is None


@pytest.mark.parametrize(
    ("variety", "expected"),
    [(0, {"11-15"}), (4, {"11-15"}), (5, {"11-15", "9-14"}), (100, {"11-15", "9-14", "10-15"})],
)
def test_variety_gives_up_no_more_than_it_says_and_never_loses(path, variety, expected):
    replies = {"11-15": 0, "9-14": 5, "10-15": 19, "12-16": 20}
    below = [entry(move, {"22-18": score}) for move, score in replies.items()]
    assert choices(book_of(path, entry("", {"11-15": 0}), *below), variety) == expected


def test_in_a_lost_position_variety_keeps_to_the_best_move(path):
    below = [entry("11-15", {"22-18": 80}), entry("9-14", {"22-18": 81})]
    assert choices(book_of(path, entry("", {"11-15": -80}), *below), 100) == {"11-15"}


def test_a_book_of_games_plays_their_most_successful_move_but_not_their_blunders(path):
    games = {"12-16": (90, 0, 0), "9-14": (2, 1, 0), "10-15": (0, 1, 2)}
    book = book_of(path, entry("", {"11-15": 5, "9-14": -8, "10-15": 0}, nodes=0, games=games))
    assert [move.move for move in book.moves(Board())] == ["9-14", "10-15", "12-16"]
    assert book.moves(Board())[0].games == Tally(wins=2, draws=1)
    assert choices(book, 0) == {"9-14"}
    assert choices(book, 1) == {"9-14", "10-15"}
    assert book.choose(Board(), nodes=10**12).move == "9-14"


def test_a_book_whose_games_all_blunder_chooses_nothing(path):
    book = book_of(path, entry("", {"11-15": 5}, nodes=0, games={"12-16": (9,)}))
    assert book.choose(Board()) is None


def test_a_position_answers_for_as_many_nodes_as_stand_behind_it(path):
    book = book_of(path, entry("", {"11-15": 0}), entry("11-15", {"22-18": 0}))
    assert book.choose(Board(), nodes=1.5 * NODES).move == "11-15"
    assert book.choose(Board(), nodes=2.1 * NODES) is None
    assert book.choose(board_after("11-15"), nodes=NODES).move == "22-18"
    assert book.choose(board_after("11-15"), nodes=1.5 * NODES) is None


def test_kings_do_not_follow_the_book_round_a_circle(path):
    fen, circle = "B:WK32,21:BK1,12", ["1-5", "32-28", "5-1", "28-32"]
    entries = [entry(" ".join(circle[:n]), {move: 0}, fen=fen) for n, move in enumerate(circle)]
    book = book_of(path, *entries)
    assert book.choose(Board(fen)).move == "1-5"
    assert book.choose(board_after(" ".join(circle), fen)) is None
    assert book.line(Board(fen)) == 2 * circle


def test_a_forced_move_that_no_game_has_is_played_with_variety(path):
    after = entry("11-15 22-18 15x22", {"25x18": 0}, nodes=0, games={"25x18": (1, 0, 0, 0)})
    assert book_of(path, after).choose(board_after("11-15 22-18"), 10).move == "15x22"
