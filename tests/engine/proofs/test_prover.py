import csv
import random
from collections import Counter

import pytest

from crownhead import BLACK, Board, CrownheadError, Engine, Limit, LimitError, SearchControl
from crownhead.endgames import Endgames
from crownhead.proofs import Bounds, proving
from crownhead.proofs.walking import after
from support.proofs import AMPLE, DRAW, EXCHANGE, LONG_LOSS, SHORT_WIN, proof_of, proving_engine


def allows(bounds, result):
    exact = Bounds(result, result)
    return bounds.narrowed(exact) == exact


def random_board(chance, pieces):
    squares, share = chance.sample(range(1, 33), pieces), chance.choice([0, 0.3, 0.9])

    def listing(own, last_row):
        return ",".join("K" * (s in last_row or chance.random() < share) + str(s) for s in own)

    white, black = squares[: pieces // 2], squares[pieces // 2 :]
    turn = chance.choice("BW")
    return Board(f"{turn}:W{listing(white, range(1, 5))}:B{listing(black, range(29, 33))}")


def compare_with_databases(pieces, known, count, nodes, **options):
    chance, endgames, results = random.Random(pieces), Endgames(), Counter()
    engine = Engine(egdb_pieces=known, **options)
    for _ in range(count):
        board = random_board(chance, pieces)
        found = engine.prove(board, Limit(nodes=nodes), with_proof=True)
        assert allows(found.bounds, endgames.probe(board).result), board.fen()
        if found.move:
            kept = endgames.probe(after(board, found.move)).result
            assert allows(Bounds(found.bounds.least).opposite(), kept), board.fen()
        results.update({found.result, "hold" if "draw" in found.bounds else None})
    return results


@pytest.mark.parametrize(("pieces", "known"), [(3, 0), (5, 4)])
def test_nothing_proved_contradicts_the_databases(pieces, known):
    results = compare_with_databases(pieces, known, 40, 3000)
    assert min(results["win"], results["loss"]) > 3


@pytest.mark.system
@pytest.mark.parametrize(("pieces", "known"), [(4, 3), (5, 4)])
def test_nor_with_threads_in_a_table_that_overflows(pieces, known):
    results = compare_with_databases(pieces, known, 40, 60_000, hash=1, threads=2)
    assert min(results["win"], results["hold"]) > 3


@pytest.mark.system
def test_nor_kingsrows_values(public_data):
    with (public_data / "checkers/kingsrow-values.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if int(row["pieces"]) > 8]
    engine = Engine()
    found = [(engine.prove(row["fen"], Limit(nodes=10_000)).bounds, row["result"]) for row in rows]
    assert all(allows(*pair) for pair in found)
    assert sum(bounds != Bounds() for bounds, _ in found) > 5


@pytest.mark.parametrize(
    ("fen", "pieces"), [("W:WK1:BK32", 0), ("W:WK1,K5:BK28,K32", 3)], ids=["1 king", "2 kings"]
)
def test_a_draw_by_endless_play_is_proved(fen, pieces):
    assert proof_of(fen, pieces).bounds.result == "draw"


def test_first_position_is_won_by_the_rules_alone():
    assert proof_of("W:WK19,K23:B12,K28", 0).bounds.result == "win"


@pytest.mark.system
def test_paynes_draw_is_held_by_only_moves():
    found = Engine(egdb_pieces=4).prove("W:WK22,K26:B13,K14,K15", Limit(nodes=20_000_000))
    assert found.result == "draw"


def test_a_goal_asks_half_of_the_question():
    engine = proving_engine()
    assert engine.prove(DRAW, AMPLE, goal="draw").bounds == Bounds(least="draw")
    assert engine.prove(DRAW, AMPLE, goal="win").bounds.describe(BLACK) == "White at least draws"
    assert engine.prove(LONG_LOSS, AMPLE, goal="draw").result == "loss"


def test_limits_and_a_stop_end_the_search():
    engine, control, heard = Engine(), SearchControl(), []
    assert 1000 <= engine.prove(Board(), Limit(nodes=1000)).nodes < 1020
    assert engine.prove(Board(), Limit(time=0.01)).bounds == Bounds()
    engine.prove(Board(), control=control, on_progress=lambda f: (heard.append(f), control.stop()))
    assert len(heard) == 1


def test_what_cannot_be_proved_is_refused():
    with pytest.raises(LimitError, match="no depth"):
        Engine().prove(Board(), Limit(depth=3))
    with pytest.raises(CrownheadError, match="no prover for othello"):
        Engine().prove(Board("othello"))


def test_a_finished_game_is_lost():
    assert proof_of("B:W5:B", 0).bounds.result == "loss"


@pytest.mark.parametrize("fen", [LONG_LOSS, DRAW])
def test_a_proof_is_collected_in_rounds(fen, monkeypatch):
    monkeypatch.setattr(proving, "LINES_PER_ROUND", 8)
    engine = Engine(egdb_pieces=4)
    engine.prove(fen, AMPLE, with_proof=True).proof.check(engine.endgames)


def test_a_later_proof_builds_on_an_earlier_one(tmp_path):
    proof_of(LONG_LOSS).save(tmp_path / "loss.proof")
    alone = Engine(egdb_pieces=4).prove(LONG_LOSS, AMPLE)
    found = Engine(egdb_pieces=4, proof_path=tmp_path).prove(LONG_LOSS, AMPLE, with_proof=True)
    assert found.nodes < alone.nodes / 20
    assert list(found.proof.export()) == list(proof_of(LONG_LOSS).export())


@pytest.mark.parametrize(
    ("fen", "sign"), [(EXCHANGE, 0), (DRAW, 0), (SHORT_WIN, 1), (LONG_LOSS, -1)]
)
def test_solve_gives_the_value_and_a_move(fen, sign):
    solution = proving_engine().solve(fen, AMPLE)
    assert (solution.score > 0) - (solution.score < 0) == sign
    assert solution.pv[0] in Board(fen).legal_moves


def test_solve_claims_no_win_that_the_no_progress_rule_would_draw():
    engine, fen = Engine(egdb_pieces=0), "W:WK1,K5:BK32"
    assert engine.solve(f"{fen}:H10", Limit(nodes=2000)).score > 0
    assert engine.solve(f"{fen}:H76", Limit(nodes=2000)) is None
