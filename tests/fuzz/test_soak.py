import pytest

from support.soak import soak


@pytest.mark.system
def test_games_with_threads_pondering_and_stops_are_played_legally():
    *_, (games, searches, _) = soak(20, seed=1)
    assert games == 20
    assert searches > 500
