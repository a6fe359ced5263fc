import random

import pytest

from crownhead import Board, CrownheadError, Engine, Limit, OptionError, pdn
from crownhead.endgames import Endgames
from crownhead.proofs import Bounds, Proof, explain
from crownhead.proofs.shelf import SHIPPED_PROOFS
from crownhead.proofs.strategy import Strategy
from crownhead.proofs.walking import after, children
from support.proofs import DRAW, LONG_LOSS, SHORT_WIN, proof_of, proving_engine

FOUR = Endgames(max_pieces=4)
WIN = "W:WK19,K23:B12,K28"
SHIPPED = sorted(SHIPPED_PROOFS.glob("*.proof"))


def test_a_walk_tells_what_each_move_is_known_to_get():
    proof = proof_of(LONG_LOSS)
    board = proof.board()
    assert set(proof.moves(board, FOUR).values()) == {Bounds("loss", "loss")}
    board.push(board.legal_moves[0])
    assert next(iter(proof.moves(board, FOUR).items())) == (proof.move(board), Bounds("win", "win"))
    assert proof.bounds_at(Board(), FOUR) == Bounds()


def test_the_main_line_ends_in_the_databases():
    board = Board(SHORT_WIN)
    for move in proof_of(SHORT_WIN).line(board, FOUR):
        assert FOUR.probe(board) is None
        board.push(move)
    assert FOUR.probe(board).result != "draw"


def test_pdn_has_variations_and_marks_only_the_only_moves():
    engine, truth = Engine(egdb_pieces=4), Endgames()
    text = pdn.dumps(explain(proof_of(SHORT_WIN), engine, nodes=2000))
    assert '[Result "1-0"]' in text
    assert "(" in text
    assert "By the databases: Black wins." in " ".join(text.split())
    record = explain(proof_of("B:W8,27:B11,23,K32"), engine, depth=0, nodes=2000)
    marked = [(board, node) for board, node in record.walk() if node.nags]
    assert marked
    for board, node in marked:
        wins = [move for move, probe in truth.probe_moves(board).items() if probe.result == "win"]
        assert wins == [node.move]
    with pytest.raises(CrownheadError, match="does not reach"):
        explain(proof_of(DRAW), proving_engine(), Board())


def test_the_engine_wins_from_a_proof_with_no_search(tmp_path):
    proof_of(WIN, 0).save(tmp_path / "first.proof")
    engine, chance = Engine(egdb_pieces=0, proof_path=tmp_path), random.Random(1)
    for _ in range(5):
        board = Board(WIN, draw_plies=0)
        while not board.is_game_over():
            is_ours = board.ply() % 2 == 0
            ours = is_ours and engine.play(board, Limit(nodes=1)).move
            board.push(ours or chance.choice(board.legal_moves))
        assert board.result() == "0-1"


def test_it_keeps_a_draw_until_it_sees_a_win(tmp_path):
    proof = proof_of(DRAW)
    proof.save(path := tmp_path / "draw.proof")
    engine = Engine(egdb_pieces=4, proof_path=path, hash=1)
    for strategy in proof.strategies:
        for fields, _ in list(strategy.positions())[::5]:
            board = Board(proof.board().game.format_fen(fields))
            found = engine.play(board, Limit(depth=1))
            is_kept = proof.moves(board, FOUR)[found.move].least != "loss"
            assert is_kept or found.score > 9000


def test_a_proof_that_cannot_be_read_is_a_bad_option(tmp_path):
    with pytest.raises(OptionError, match=r"ProofPath .* is missing"):
        Engine(proof_path=tmp_path / "none")


def test_an_unsound_proof_is_not_built_on(tmp_path):
    (strategy,) = proof_of(SHORT_WIN).strategies
    Proof(Board(DRAW), 4, [Strategy(strategy.claim, strategy.data)]).save(tmp_path / "bad.proof")
    problems = []
    engine = Engine({"EgdbPieces": 4, "ProofPath": tmp_path}, problems.append)
    assert engine.prove(DRAW).result == "draw"
    assert len(problems) == 1
    assert "bad.proof is not reused" in problems[0]


@pytest.mark.system
@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_the_shipped_proofs_are_sound(path):
    Proof.open(path).check(Endgames())


def test_the_shipped_win_comes_in_time_under_the_no_progress_rule():
    proof = Proof.open(SHIPPED_PROOFS / "fourth-position.proof")
    longest, stack = {}, [proof.board()]
    while stack:
        board = stack.pop()
        plies = board.state.reversible_plies()
        if longest.get(board.fen(), -1) < plies and (move := proof.move(board)):
            longest[board.fen()] = plies
            stack += (child for _, child in children(after(board, move)))
    assert 10 < max(longest.values()) < 78
