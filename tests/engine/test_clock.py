import pytest

from crownhead import BLACK, WHITE, Limit, LimitError
from crownhead.search.budget import plan

OVERHEAD = 0.010


def worst_case_game(start, increment, period, lag, moves):
    """The clock after each move of a player who always takes the most that it is allowed."""
    clock = start
    for move in range(moves):
        to_go = period - move % period if period else None
        limit = Limit(black_clock=clock, black_inc=increment, remaining_moves=to_go)
        clock -= plan(limit, BLACK, OVERHEAD).max_seconds + lag
        yield clock
        clock += increment + (start if to_go == 1 else 0)


@pytest.mark.parametrize(
    ("start", "increment", "period", "lag", "moves"),
    [
        (1, 0.01, None, 0.009, 1000),
        (0.1, 1, None, 0.009, 1000),
        (300, 2, None, 0.009, 1000),
        (1, 0, None, 0.0005, 150),
        (60, 0, None, 0.0005, 150),
        (10, 0, 40, 0.009, 1000),
        (1, 0, 1, 0.009, 100),
    ],
)
def test_the_clock_never_runs_out(start, increment, period, lag, moves):
    assert min(worst_case_game(start, increment, period, lag, moves)) > 0


def test_the_clock_is_really_used():
    assert 1.5 < plan(Limit(black_clock=60), BLACK, OVERHEAD).target_seconds < 6
    assert plan(Limit(black_clock=60, remaining_moves=1), BLACK, OVERHEAD).target_seconds > 40
    assert plan(Limit(black_clock=10, black_inc=2), BLACK, OVERHEAD).target_seconds > 2


def test_each_side_reads_its_own_clock():
    limit = Limit(black_clock=1, white_clock=100)
    assert plan(limit, BLACK, OVERHEAD).max_seconds < 1 < plan(limit, WHITE, OVERHEAD).max_seconds
    with pytest.raises(LimitError, match="only the other clock"):
        plan(Limit(white_clock=5), BLACK, OVERHEAD)


@pytest.mark.parametrize("limit", [Limit(black_clock=0), Limit(black_clock=-3), Limit(time=0)])
def test_no_time_at_all_is_still_a_limit(limit):
    assert 0 < plan(limit, BLACK, OVERHEAD).max_seconds < 0.001
