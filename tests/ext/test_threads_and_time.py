"""The searcher itself, with no hard limit or other thread that could end a search in its place."""

import threading
import time

import pytest

from crownhead import Board, Engine, Limit, SearchControl
from crownhead.games.checkers import kernel
from crownhead.search.threads import available_cores

PATIENCE = 10
NO_LIMITS = {"depth": 0, "nodes": 0, "target_seconds": 0, "max_seconds": 0}
USUAL = {"multipv": 1, "draw_plies": 80, "algorithm": 0, "textbook_table": True}


def prepare(searcher, control=None, **limits):
    board, flags = Board(), (control or SearchControl()).flags
    arguments = board.state, kernel.Evaluator(), board.legal_moves, flags
    searcher.prepare(*arguments, **NO_LIMITS | USUAL | limits)
    return searcher


def last_depth(target, *, pause_at, control=None):
    """Of a search to depth 12 that loses three times its target after one depth."""
    searcher = prepare(kernel.Searcher(1, 1), control, depth=12, target_seconds=target)
    searcher.run(lambda: searcher.lines()[0][0] == pause_at and time.sleep(3 * target), False)
    return searcher.lines()[0][0]


def test_no_depth_is_begun_once_the_soft_limit_is_well_past():
    assert last_depth(0.05, pause_at=4) <= 4


def test_the_soft_limit_does_not_end_a_search_long_before_its_time():
    start = time.perf_counter()
    searcher = prepare(kernel.Searcher(1, 1), target_seconds=0.1, nodes=200_000_000)
    searcher.run(None, False)
    assert time.perf_counter() - start >= 0.04
    assert searcher.nodes() < 200_000_000


def test_the_soft_limit_waits_while_pondering():
    assert last_depth(0.01, pause_at=4, control=SearchControl(ponder=True)) == 12


@pytest.mark.parametrize("cause", ["deadline", "stop", "finish"])
def test_a_helper_stops_without_the_main_thread(cause):
    control = SearchControl()
    searcher = prepare(kernel.Searcher(1, 2), control, max_seconds=0.02 * (cause == "deadline"))
    helper = threading.Thread(target=searcher.run_helper, args=(1,), daemon=True)
    helper.start()
    {"stop": control.stop, "finish": searcher.finish}.get(cause, list)()
    helper.join(PATIENCE)
    has_stopped = not helper.is_alive()
    searcher.finish()
    assert has_stopped


def test_the_main_thread_gains_from_what_a_helper_has_searched():
    def nodes_to_depth_14(searcher):
        prepare(searcher, depth=14).run(None, False)
        return searcher.nodes()

    helped = prepare(kernel.Searcher(4, 2), nodes=500_000)
    helped.run_helper(1)
    assert nodes_to_depth_14(helped) < nodes_to_depth_14(kernel.Searcher(4, 2)) / 2


def test_a_helpers_results_do_not_outlive_their_search():
    searcher, fresh = prepare(kernel.Searcher(4, 2), nodes=50_000), kernel.Searcher(4, 2)
    searcher.run_helper(1)
    searcher.clear()
    for each in searcher, fresh:
        prepare(each, depth=14).run(None, False)
    assert searcher.nodes() == fresh.nodes()


@pytest.mark.parametrize(
    ("limits", "is_heard"), [({}, True), ({"multipv": 2}, False), ({"depth": 30}, False)]
)
def test_a_helper_that_has_searched_deeper_gives_the_move(limits, is_heard):
    # The helper uses up the nodes, and leaves the main thread only its first depth.
    searcher = prepare(kernel.Searcher(4, 2), nodes=100_000, **limits)
    searcher.run_helper(1)
    searcher.run(None, False)
    own = searcher.lines()
    searcher.hear_helpers()
    depth, _, _, line, _ = searcher.lines()[0]
    assert (own[0][0], searcher.lines() != own, depth >= 10) == (1, is_heard, is_heard)
    board = Board()
    for move in line:
        board.push(move)


def test_a_helper_that_has_not_run_changes_nothing():
    searcher = prepare(kernel.Searcher(4, 2), nodes=20_000)
    searcher.run(None, False)
    own = searcher.lines()
    searcher.hear_helpers()
    assert searcher.lines() == own


@pytest.mark.skipif(available_cores() < 2, reason="an engine runs no more threads than cores")
def test_threads_that_overtake_each_other_finish_every_depth_with_whole_lines():
    engine = Engine(threads=2, hash=1, own_book=False, egdb_pieces=0)
    for first_move in Board().legal_moves:
        board, lines = Board(), []
        board.push(first_move)
        engine.search(board, Limit(depth=17), multipv=2, on_info=lines.append)
        assert [line.depth for line in lines] == sorted(2 * list(range(1, 18)))
        for line in lines:
            assert len(line.pv) > line.depth // 2
            played = board.copy()
            for move in line.pv:
                played.push(move)


@pytest.mark.skipif(available_cores() < 2, reason="an engine runs no more threads than cores")
def test_an_engine_with_two_threads_searches_while_the_main_one_waits():
    control, nodes = SearchControl(), []

    def wait_for_the_helper(info):
        nodes.append(info.nodes)
        time.sleep(0.02 * 2**info.depth)
        # The main thread has a few thousand by depth 8.
        if info.nodes > 50_000:
            control.stop()

    Engine(threads=2).search(Board(), Limit(depth=8), control=control, on_info=wait_for_the_helper)
    assert nodes[-1] > 50_000
