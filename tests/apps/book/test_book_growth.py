import signal
from itertools import islice

import pytest

from crownhead import Board, CrownheadError
from crownhead.apps.book import keeping
from crownhead.apps.book.dropout import most_urgent
from crownhead.apps.book.graph import Graph, state_of
from crownhead.apps.book.growth import Root, grow, usual_roots
from crownhead.apps.book.main_lines import DECIDED, first_shallow
from crownhead.apps.book.study import method_for, study_all
from crownhead.apps.jobs.executor import open_workers
from crownhead.book import Book
from crownhead.book.positions import fields_of, key_of, ordered_moves
from crownhead.games.checkers.fen import format_fen
from crownhead.openings import three_move
from support.books import NODES, board_after, entry, graph_of

SMALL = 1000


def grown(positions, roots=None, graph=None, nodes=SMALL):
    graph = graph or Graph()
    with open_workers(1) as workers:
        for _ in grow(graph, roots or usual_roots(), method_for(nodes, {}), workers, positions):
            pass
    return graph


def urgent(graph, roots, count=1):
    weighted = [(graph.nodes[board_after(line).state.key()], 1.0) for line in roots]
    return most_urgent(graph, weighted, count, NODES)


def keys(*lines):
    return [key_of(board_after(line).state) for line in lines]


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = tmp_path_factory.mktemp("grown") / "a.book"
    path.write_bytes(grown(700).pack())
    return Book(path)


def test_every_ballot_comes_first_and_the_count_is_exact(book):
    assert len(book) == 700
    assert all(ballot.board() in book for ballot in three_move(barred=True))


def test_values_are_the_negamax_of_all_that_is_below(book):
    graph = Graph()
    graph.load(book.path)
    entries = {each.key: each for each in graph.entries()}

    def negamax(board):
        """None outside the book. It uses the rules alone, and no order or cache."""
        moves = sorted(board.legal_moves)
        found = entries.get(key_of(board.state))
        if not (found or (len(moves) == 1 and moves[0].is_capture)):
            return None
        values = []
        for move, own in zip(moves, found.scores if found else [None], strict=True):
            board.push(move)
            below = negamax(board)
            board.pop()
            values.append(own if below is None else -below)
        return max(values)

    for each in entries.values():
        assert each.value == negamax(Board(format_fen(fields_of(each.key))))
    assert any(each.value != max(each.scores) for each in entries.values())


def test_a_transposition_is_one_position_that_serves_both_ways_to_it():
    graph = graph_of(
        entry("9-14 22-17", {"11-15": 0}),
        entry("11-15 22-17", {"9-14": 0}),
        entry("9-14 22-17 11-15", {"25-22": -33}),
    )
    assert [node.value for node in graph.back_up()] == [-33, 33, 33]


def test_the_ways_to_a_transposition_add_up():
    graph = graph_of(
        entry("9-14 22-17", {"5-9": 0, "11-16": -1, "11-15": -2}),
        entry("11-15 22-17", {"8-11": 0, "9-13": -1, "9-14": -2}),
    )
    assert urgent(graph, ["9-14 22-17"], 2) == keys("9-14 22-17 5-9", "9-14 22-17 11-16")
    assert keys("9-14 22-17 11-15")[0] in urgent(graph, ["9-14 22-17", "11-15 22-17"], 3)


def test_a_narrow_defence_grows_deeper_than_a_wide_choice():
    line = ["9-14", "22-17", "11-15", "25-22", "8-11"]
    narrow = [entry(" ".join(line[:ply]), {line[ply]: 0}) for ply in range(1, 5)]
    graph = graph_of(entry("12-16", {"24-20": 0}, others=-2), *narrow)
    assert urgent(graph, ["12-16", "9-14"]) == keys(" ".join(line))


def test_a_game_in_the_balance_comes_before_an_even_one_and_a_decided_one():
    scores = {"9-14": 0, "10-14": 25, "11-15": 300}
    graph = graph_of(*(entry(move, {"22-17": score}) for move, score in scores.items()))
    assert urgent(graph, scores, 3) == keys("10-14 22-17", "9-14 22-17", "11-15 22-17")


def test_once_a_move_is_refuted_its_rival_is_searched_next():
    graph = graph_of(entry("", {"11-15": 0, "9-14": -20}))
    assert urgent(graph, [""]) == keys("11-15")
    graph.add(entry("11-15", {"23-19": 200}))
    assert urgent(graph, [""]) == keys("9-14")


def test_a_chosen_line_is_joined_to_the_start_and_grows_only_below_its_end():
    line = "11-15 23-19 8-11 22-17"
    graph = grown(40, [Root(board_after(line))])
    graph.back_up()
    reached, waiting = set(), [board_after(line).state.key()]
    while waiting:
        if (node := graph.nodes.get(waiting.pop())) and node.key not in reached:
            reached.add(node.key)
            waiting += node.targets
    above = {node.key for node in graph.nodes.values()} - reached
    assert above == set(keys("", "11-15", "11-15 23-19", "11-15 23-19 8-11"))


def test_larger_searches_redo_the_positions_that_matter():
    graph = grown(30, graph=grown(20, [Root(Board())]), roots=[Root(Board())], nodes=4 * SMALL)
    assert graph.searched == 30
    assert graph.nodes[Board().state.key()].nodes == 4 * SMALL
    assert sum(node.nodes == 4 * SMALL for node in graph.nodes.values()) > 11


def test_growth_ends_where_every_line_is_decided():
    assert grown(50, [Root(Board("W:WK14,K15:BK1"))]).searched == 1


def test_a_position_gets_one_best_move_and_a_score_for_each_other():
    (key,) = keys("11-16 22-18 16-20")
    with open_workers(1) as workers:
        (found,) = study_all([key], method_for(50_000, {}), workers)
    scores = dict(zip(ordered_moves(state_of(key)), found.scores, strict=True))
    assert found.nodes == 50_000
    assert found.scores.count(max(found.scores)) == 1
    assert min(scores.values()) > -1000


def test_a_worker_with_another_evaluation_is_refused():
    with open_workers(1) as workers, pytest.raises(CrownheadError, match="another evaluation"):
        list(study_all(keys(""), method_for(SMALL, {})._replace(evaluation=1), workers))


def test_work_is_saved_on_the_way_and_after_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "SECONDS_BETWEEN_SAVES", 0)
    path, graph = tmp_path / "a.book", graph_of(entry("", {}))

    def work():
        keeper = keeping.Keeper(graph, path)
        with keeper.saving():
            keeper.save_if_due()
            assert len(Book(path)) == 1
            graph.add(entry("11-15", {}))
            raise CrownheadError("a worker died")

    with pytest.raises(CrownheadError):
        work()
    assert len(Book(path)) == 2


def test_a_stop_just_after_a_save_does_not_disown_the_file(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "SECONDS_BETWEEN_SAVES", 0)
    path, stamp = tmp_path / "a.book", keeping._stamp
    keeper = keeping.Keeper(graph_of(entry("", {})), path)

    def stopped_stamp(place):
        if place.exists():
            signal.raise_signal(signal.SIGINT)
        return stamp(place)

    monkeypatch.setattr(keeping, "_stamp", stopped_stamp)
    with pytest.raises(KeyboardInterrupt), keeper.saving():
        keeper.save_if_due()
    assert [file.name for file in tmp_path.iterdir()] == ["a.book"]


def test_main_lines_are_deepened_up_to_their_ply_and_nothing_else(tmp_path):
    roots, nodes = [Root(board_after(line)) for line in ("11-15 23-19", "9-13")], 8 * SMALL
    graph = grown(40, roots)
    with open_workers(1) as workers:
        searches = list(grow(graph, roots, method_for(nodes, {}), workers, None, 12))
        assert not list(grow(graph, roots, method_for(nodes, {}), workers, None, 12))
    assert 5 < len(searches) < 80
    (tmp_path / "a.book").write_bytes(graph.pack())
    book = Book(tmp_path / "a.book")
    for board, _ in roots:
        while board.ply() < 12:
            node = graph.nodes.get(board.state.key())
            assert node.effort >= nodes if node else len(board.legal_moves) == 1
            board.push(book.choose(board).move)


def test_a_lost_opening_is_not_deepened_defence_by_defence():
    board = Board("B:W21-31:B1-12")
    graph = grown(40, [Root(board)])
    with open_workers(1) as workers:
        searches = grow(graph, [Root(board)], method_for(8 * SMALL, {}), workers, None, 24)
        assert len(list(islice(searches, 10))) < 10
    assert graph.nodes[board.state.key()].value >= DECIDED


@pytest.mark.parametrize(("rough", "effort"), [(5, NODES), (4, 9 * NODES)])
def test_of_equal_moves_the_main_line_takes_the_one_that_the_book_plays(rough, effort):
    graph = graph_of(
        entry("", {"11-15": 5, "9-13": rough}, nodes=4 * NODES),
        entry("9-13", {"22-18": -5}, nodes=effort),
    )
    assert first_shallow(graph, [Board()], 2, 2 * NODES) == keys("11-15")
