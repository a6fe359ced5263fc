"""A search that ends in the middle of a depth may know only a bound."""

from types import SimpleNamespace

import pytest

from crownhead import Info, PlayResult, Score
from crownhead.protocol.server import serving
from crownhead.protocol.server.controller import Controller


def answers(dialect, go, lowerbound):
    said = []
    controller = Controller()
    speaker = serving.create(
        dialect, controller, SimpleNamespace(send=lambda *lines: said.extend(lines))
    )
    line = Info(9, 9, 1, Score(777), tuple(controller.board.legal_moves[:1]), lowerbound=lowerbound)
    controller.engine.play = controller.engine.search = lambda *_, **__: PlayResult((line,))
    speaker.execute(go)
    controller.scheduler.finish()
    return "\n".join(said)


@pytest.mark.parametrize(
    ("dialect", "go", "score"),
    [
        ("uci", "go depth 9", "cp 777 nodes"),
        ("hub", "go think", "score=7.77"),
        ("checkers-player", "GO maxdepth 9", "eval 777"),
        ("nboard", "go", "7.77"),
    ],
)
def test_a_bound_is_not_shown_as_a_score(dialect, go, score):
    assert score in answers(dialect, go, lowerbound=False)
    assert score not in answers(dialect, go, lowerbound=True)
