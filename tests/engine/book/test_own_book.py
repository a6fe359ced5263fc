import pytest

from crownhead import Board, Engine, Limit, OptionError, SearchControl
from crownhead.book.format import MAX_SCORE
from crownhead.search import speed
from support.books import board_after, book_of, entry, write_book
from support.process import Conversation, script, starting

BRIEF = Limit(nodes=2000)


@pytest.fixture
def path(tmp_path):
    """A book that opens 12-16 or else 9-13."""
    path = tmp_path / "my book.book"
    below = entry("12-16", {"21-17": -7}), entry("9-13", {"22-18": -4})
    book_of(path, entry("", {"12-16": 7}), *below)
    return path


@pytest.mark.parametrize(
    "limit", [BRIEF, Limit(time=0.05), Limit(black_clock=5, white_clock=5)], ids=str
)
def test_the_book_answers_nodes_times_and_clocks(path, limit):
    heard = []
    result = Engine(book_file=path).play(Board(), limit, on_info=heard.append)
    assert (result.from_book, result.pv, result.score) == (True, ("12-16", "21-17"), 7)
    assert heard == [result.info]


def test_with_no_time_the_line_is_the_move_alone():
    engine = Engine()
    whole, brief = (engine.play(Board(), limit) for limit in (BRIEF, Limit(time=1e-6)))
    assert len(whole.pv) == 6
    assert (brief.from_book, brief.pv) == (True, whole.pv[:1])


@pytest.mark.parametrize(
    ("options", "limit", "arguments"),
    [
        ({}, Limit(depth=3), {}),
        ({}, Limit(depth=3, nodes=2000), {}),
        ({}, BRIEF, {"root_moves": ["12-16", "11-15"]}),
        ({}, BRIEF, {"multipv": 2}),
        ({"MultiPV": 2}, BRIEF, {}),
        ({"OwnBook": False}, BRIEF, {}),
        ({"Level": "hard"}, BRIEF, {}),
        ({"Algorithm": "alphabeta"}, BRIEF, {}),
    ],
)
def test_other_requests_are_searched(path, options, limit, arguments):
    result = Engine(options, book_file=path).play(Board(), limit, **arguments)
    assert not result.from_book
    assert result.info.nodes


def test_analysis_never_uses_the_book(path):
    assert not Engine(book_file=path).search(Board(), BRIEF).from_book


@pytest.mark.parametrize(
    ("options", "limit", "answers"),
    [
        ({}, Limit(time=60), False),
        ({}, Limit(nodes=10**8), False),
        ({}, Limit(black_clock=3600), False),
        ({}, Limit(time=60, nodes=2000), True),
        ({}, Limit(time=0.2), True),
        ({"Threads": 4}, Limit(time=0.2), False),
        ({"BookTrust": "all"}, Limit(time=60), True),
        ({"BookTrust": "all"}, Limit(), False),
    ],
)
def test_the_book_gives_way_to_a_much_deeper_search(path, options, limit, answers, monkeypatch):
    monkeypatch.setattr("crownhead.book.playing.available_cores", lambda: 4)
    monkeypatch.setattr("crownhead.book.playing.nodes_per_second", lambda game: 5e6)
    assert is_from_book(Engine(options, book_file=path), limit) == answers


@pytest.mark.parametrize(("rate", "answers"), [(1e5, True), (1e7, False)])
def test_a_slower_machine_trusts_the_book_for_longer(path, rate, answers, monkeypatch):
    monkeypatch.setattr("crownhead.book.playing.nodes_per_second", lambda game: rate)
    assert is_from_book(Engine(book_file=path), Limit(time=2)) == answers


def test_the_speed_is_the_nodes_of_a_search_over_its_time(monkeypatch):
    monkeypatch.setattr(speed, "perf_counter", iter([10, 12]).__next__)
    assert speed.nodes_per_second.__wrapped__("checkers") == pytest.approx(
        speed.NODES / 2, rel=1e-3
    )


def is_from_book(engine, limit):
    control = SearchControl()
    control.stop()
    return engine.play(Board(), limit, control=control).from_book


def test_a_proved_result_and_the_databases_positions_are_left_to_the_search(path):
    ending = "W:WK19,K23:B12,K28"
    book_of(path, entry("", {"12-16": MAX_SCORE}), entry("", {"19-15": 0}, fen=ending))
    engine = Engine(book_file=path)
    assert not engine.play(Board(), BRIEF).from_book
    assert not engine.play(Board(ending), BRIEF).from_book


def test_the_seed_fixes_the_variety(path):
    def moves():
        engines = (Engine(book_file=path, book_variety=20, seed=seed) for seed in range(20))
        return [engine.play(Board(), BRIEF).move for engine in engines]

    assert moves() == moves()
    assert set(moves()) == {"12-16", "9-13"}


def test_a_missing_file_is_refused_and_the_old_book_stays(path):
    engine = Engine(book_file=path)
    for name in (path.with_name("none.book"), path.parent, "x" * 5000, "~nobody-at-all/a"):
        with pytest.raises(OptionError, match="BookFile must name a file"):
            engine.configure(book_file=name)
    assert engine.play(Board(), BRIEF).move == "12-16"


def test_damage_that_shows_only_in_play_is_reported_once(path):
    write_book(path, [entry("", {})._replace(scores=(0,) * 8)])
    problems = []
    engine = Engine(book_file=path, on_problem=problems.append)
    assert not any(engine.play(Board(), BRIEF).from_book for _ in range(2))
    assert [str(path) in problem for problem in problems] == [True]
    assert engine.book is None


def test_setting_the_file_again_reads_it_again(path):
    engine = Engine(book_file=path)
    book_of(path, entry("", {"10-14": 1}))
    engine.configure(book_file=path)
    assert engine.play(Board(), BRIEF).move == "10-14"


def test_the_shipped_book_is_on_by_default():
    assert Engine().play(board_after("11-15 23-19 8-11"), BRIEF).from_book


def test_the_book_command_lists_the_moves(path):
    lines = script(
        f"setoption name BookFile value {path}",
        "setoption name OwnBook value false",
        "book",
        "position startpos moves 11-15",
        "book",
        "position startpos moves 11-99",
        "book",
        "setoption name Game value othello",
        "position startpos",
        "book",
    )
    assert lines[:4] == [
        "book 12-16 score 7 depth 16 nodes 500000",
        "book 9-13 score 4 depth 16 nodes 500000",
        "bookok",
        "bookok",
    ]
    assert starting("book", lines[4:]) == ["bookok", "bookok"]


def test_a_damaged_book_is_reported_and_play_goes_on(path):
    path.write_bytes(path.read_bytes()[:-1])
    lines = script(f"setoption name BookFile value {path}", "isready", "book", "go nodes 2000")
    (error,) = starting("info string error", lines)
    assert f"{path} is truncated" in error
    assert starting("book", lines) == ["bookok"]
    assert lines[-1].split()[1] in Board().legal_moves


def test_a_book_move_found_in_pondering_waits_for_the_hit(path):
    with Conversation() as engine:
        engine.send(f"setoption name BookFile value {path}", "go ponder btime 5000 wtime 5000")
        lines = engine.until("info depth")
        engine.send("isready")
        assert not starting("bestmove", lines + engine.until("readyok"))
        engine.send("ponderhit")
        assert engine.until("bestmove")[-1] == "bestmove 12-16 ponder 21-17"
