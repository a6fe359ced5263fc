import shutil

import pytest

from crownhead import Board, CrownheadError, pdn
from crownhead.apps.book.display import plies_in_book, summarise_games
from crownhead.apps.book.graph import Graph
from crownhead.apps.book.importing import GameCounter, glance_at, import_journal
from crownhead.apps.book.study import method_for
from crownhead.apps.book.text import export_lines, import_lines
from crownhead.apps.jobs.executor import open_workers
from crownhead.book import Tally
from crownhead.book.positions import key_of, ordered_moves
from crownhead.endgames.files import SHIPPED_FOLDER
from support.books import board_after, book_of, entry, graph_of

GAMES = """
1. 9-14 22-17 2. 11-15 25-22 1-0
1. 11-15 22-17 2. 9-14 25-22 0-1
1. 11-15 23-19 (1... 23-18 2. 8-11) 1/2-1/2
1. 11-15 23-19 *
"""
TEXT = """crownhead-book 1 evaluation 5
W:W18,30:B1,2 nodes 900 depth 7 value 4 18-14:4:1/2/3/4 18-15:-2 30-25:-9 30-26:-9
end"""


def counted(text=GAMES, plies=20, min_games=1, **options):
    counter = GameCounter(plies, **options)
    for record in pdn.parse(text):
        counter.add(record)
    tallies = counter.tallies(min_games)

    def at(line, fen=None):
        state = board_after(line, fen).state
        pairs = zip(ordered_moves(state), tallies.get(key_of(state), ()), strict=False)
        return {move: tally for move, tally in pairs if tally.total}

    return at


def imported(text):
    graph = Graph()
    import_lines(graph, text.splitlines(), "a.txt")
    return graph


def test_results_are_the_movers_and_transpositions_are_merged():
    at = counted()
    assert at("") == {"9-14": Tally(wins=1), "11-15": Tally(0, 1, 1, 1)}
    assert at("11-15") == {"22-17": Tally(wins=1), "23-19": Tally(draws=1, unfinished=1)}
    assert at("9-14 22-17 11-15") == {"25-22": Tally(wins=1, losses=1)}


def test_games_can_be_cut_short_and_rare_moves_left_out():
    assert counted(plies=2)("11-15")
    assert not counted(plies=2)("11-15 22-17")
    assert list(counted(min_games=2)("")) == ["11-15"]


def test_variations_count_as_unfinished_games_when_asked_for():
    assert not counted()("11-15 23-18")
    assert counted(variations=True)("11-15 23-18") == {"8-11": Tally(unfinished=1)}


def test_a_game_that_repeats_a_position_counts_once():
    fen = "B:WK32:BK1"
    at = counted(f'[FEN "{fen}"] 1-5 32-28 5-1 28-32 1-5 1/2-1/2')
    assert at("", fen) == {"1-5": Tally(draws=1)}


def test_text_makes_the_same_file_again():
    graph = graph_of(
        entry("", {"11-15": 3}, games={"9-14": (1, 2, 3, 4)}),
        entry("11-15", {"22-18": -10_000}, others=-10_000),
        entry("9-14", {"22-17": 1}, nodes=0, games={"22-18": (1,)}),
    )
    graph.evaluation = 123
    assert imported("\n".join(export_lines(graph))).pack() == graph.pack()


def test_joined_books_keep_the_larger_search_and_add_their_games():
    deeper = TEXT.replace("nodes 900", "nodes 901").replace("18-15:-2", "18-15:30")
    (joined,) = imported(f"{deeper}\n{TEXT}").entries()
    assert (joined.nodes, joined.value, joined.games[0]) == (901, 30, Tally(2, 4, 6, 8))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("book 1", "book 2", "line 1: .* newer Crownhead"),
        ("evaluation 5", "", "line 1: expected"),
        ("W18,30", "W18,33", "line 2: there is no square 33"),
        ("nodes 900 ", "", "line 2: expected FEN nodes"),
        ("depth 7", "depth 7000", "depth must be a whole number from 0 to 255"),
        ("18-15:-2", "18-22:-2", "18-22 is illegal"),
        ("18-15:-2", "18-14:-2", "18-14 is given twice"),
        ("18-15:-2", "18-15:0.5", "the score of 18-15 must be a whole number"),
        ("18-15:-2", "", "18-15 has none"),
        ("1/2/3/4", "1/2/3", "four counts"),
        ("1/2/3/4", "1/2/3/-4", "a count of 18-14"),
        ("\nend", "", "a.txt is cut short"),
    ],
)
def test_bad_text_is_refused_with_its_line_and_cause(old, new, cause):
    with pytest.raises(CrownheadError, match=cause):
        imported(TEXT.replace(old, new))


def test_a_game_stays_in_the_book_until_its_first_position_outside(tmp_path):
    lines = ("", "11-15", "11-15 22-18 15x22", "9-14 22-17")
    book = book_of(tmp_path / "a.book", *(entry(line, {}) for line in lines))
    assert plies_in_book(book, Board(), ["11-15", "22-18", "15x22", "25x18"]) == 3
    assert plies_in_book(book, Board(), ["9-14", "22-17"]) == 0
    assert summarise_games([3, 0, 1, 3, 3]) == {
        "games": 5,
        "median": 3,
        "mean": 2,
        "staying": [5, 4, 3, 3],
    }


def test_an_export_that_is_cut_short_is_refused_before_another_too():
    with pytest.raises(CrownheadError, match=r"line 3.*cut short"):
        import_lines(Graph(), (TEXT.removesuffix("end") + TEXT).splitlines(), "both")


def test_books_of_two_evaluations_are_known_to_be_mixed():
    graph = Graph()
    import_lines(graph, f"{TEXT}\n{TEXT}".splitlines(), "same")
    assert not graph.is_mixed
    import_lines(graph, TEXT.replace("evaluation 5", "evaluation 6").splitlines(), "other")
    assert graph.is_mixed


def test_a_count_of_plies_in_book_text_is_refused_and_not_dropped():
    with pytest.raises(CrownheadError, match=r"line \d+: .* no count"):
        imported(TEXT.replace(" nodes", ":H78 nodes"))


@pytest.mark.parametrize("change", ["nothing", "inputs", "evaluation", "databases"])
def test_scores_from_before_a_stop_are_used_while_they_hold(tmp_path, monkeypatch, change):
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path))
    counter, method = GameCounter(1), method_for(0, {})
    first, second, *_ = pdn.parse(GAMES)
    counter.add(first)
    with open_workers(1) as workers, import_journal(tmp_path / "a.book") as journal:
        (real,) = glance_at(counter.tallies(1), method, workers, journal)
        journal.add((real.key, [777] * len(real.scores)))
        if change == "inputs":
            counter.add(second)
        elif change == "evaluation":
            method = method_for(0, {"Evaluation": "classic"})
        elif change == "databases":
            shutil.copytree(SHIPPED_FOLDER, tmp_path / "endgames")
        (found,) = glance_at(counter.tallies(1), method, workers, journal)
    assert (max(found.scores) == 777) == (change in ("nothing", "inputs"))
    assert sum(tally.total for tally in found.games) == counter.games
