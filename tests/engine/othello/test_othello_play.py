import time
from types import SimpleNamespace

import pytest

from crownhead import Engine, Limit
from crownhead.search.budget import Budget
from crownhead.search.request import resolve
from crownhead.search.solving import ExactSearch
from support.plain_othello import ENDING, ENDING_MARGIN, played, random_position
from support.process import script, starting


@pytest.mark.parametrize("limit", [Limit(nodes=2_000_000), Limit(black_clock=600, white_clock=600)])
@pytest.mark.parametrize("seed", range(4))
def test_play_keeps_the_best_margin_once_the_end_is_in_reach(limit, seed):
    board, engine = random_position(seed, empties=14), Engine(hash=1)
    margin = engine.solve(board).score
    result = engine.play(board, limit)
    assert result.score == board.game.proved_score(board.state.fields(), margin)
    board.push(result.move)
    assert engine.solve(board).score == -margin


def test_a_higher_level_beats_a_lower():
    wins = 0
    for seed in range(10):
        board = played([])
        players = [Engine(level=level, seed=seed, hash=1) for level in ("strong", "easy")]
        while not board.is_game_over():
            board.push(players[(board.ply() + seed) % 2].play(board, Limit(nodes=10**6)).move)
        wins += board.result() == ("1-0", "0-1")[seed % 2]
    assert wins >= 8


def test_the_protocol_solves_and_shows_the_four_terms():
    position = f"position startpos moves {' '.join(ENDING)}"
    lines = script("setoption name Game value othello", position, "eval", "solve")
    assert starting("solved", lines)[0].split()[2:4] == ["score", str(ENDING_MARGIN)]
    for term in ("mobility", "stable discs", "square weights", "disc count"):
        assert any(term in line for line in lines)


def test_when_the_solver_gives_up_the_search_has_a_target_of_its_own(monkeypatch):
    def give_up(fields, flags, *, seconds, nodes, report):
        time.sleep(0.05)

    solver = SimpleNamespace(solve=give_up, is_in_reach=lambda *_: True)
    board, asked = played(ENDING), []
    budget = Budget(0, 10**9, 0.04, 10.0)
    request = resolve(Engine().options, board, Limit())._replace(budget=budget)
    monkeypatch.setattr(board.game, "solver", lambda mib: solver)
    ExactSearch(board.game, 1).play(request, asked.append)
    assert asked[0].budget.target_seconds >= 0.09
    assert asked[0].budget.nodes == 4 * 10**8
