import struct
from hashlib import sha256

import pytest

from crownhead import Board
from crownhead.apps.training.selfplay import Shard, play_shard
from crownhead.endgames import Endgames
from crownhead.games.checkers.network import Network
from support import RELEASED

UNKNOWN = 2
RESULTS = {"loss": -1, "draw": 0, "win": 1}


def shard(seed, positions=3000):
    return Shard(0, seed, positions, 100, Network.read(RELEASED / "training/start.weights"), "")


def board_of(own, other, kings):
    def squares(pieces):
        return ",".join(
            "K" * (kings >> bit & 1) + str(bit + 1) for bit in range(32) if pieces >> bit & 1
        )

    return Board(f"B:W{squares(other)}:B{squares(own)}")


@pytest.fixture(scope="module")
def samples():
    records = struct.iter_unpack("<IIIhhbbH", play_shard(shard(1))[1])
    return [(board_of(*record[:3]), record[3] / 30_000, *record[4:7]) for record in records]


def test_the_seed_fixes_the_games():
    assert play_shard(shard(1, 300)) == play_shard(shard(1, 300)) != play_shard(shard(2, 300))


def test_a_seed_gives_the_same_samples_on_every_machine():
    assert sha256(play_shard(shard(1))[1]).hexdigest().startswith("87d0d1b421c51283")


def test_positions_are_quiet_and_varied(samples):
    assert len(samples) == 3000
    assert all(board.legal_moves and "x" not in board.legal_moves[0] for board, *_ in samples)
    assert len({board.fen() for board, *_ in samples}) > 2500


def test_endings_are_labelled_with_the_truth(samples):
    endgames = Endgames()
    endings = [
        (b, value, truth) for b, value, _, end, truth in samples if UNKNOWN not in (end, truth)
    ]
    assert {truth for *_, truth in endings} == {-1, 0, 1}
    for board, value, truth in endings:
        probe = endgames.probe(board)
        assert RESULTS[probe.result] == truth
        if len(board.piece_map()) <= 5:
            assert value == pytest.approx(truth * 0.999 ** (probe.plies or 0), abs=1e-4)


def test_results_without_distances_bound_the_labels():
    # The classic evaluation misjudges enough of them to meet both bounds.
    records = struct.iter_unpack("<IIIhhbbH", play_shard(Shard(0, 1, 20_000, 30, None, ""))[1])
    labels = [(r[6], r[3] / 30_000) for r in records if (r[0] | r[1]).bit_count() == 6]
    assert max(abs(value) for truth, value in labels if truth == 0) == 0.5
    assert min(truth * value for truth, value in labels if truth) == pytest.approx(0.82, abs=1e-4)


def test_values_follow_scores_and_results(samples):
    def mean(values):
        return sum(values) / len(values)

    assert mean([value for _, value, score, *_ in samples if score > 100]) > 0.7
    # Among level scores, only the outcome of the game can tell positions apart.
    level = [(value, result) for _, value, score, result, _ in samples if abs(score) < 15]
    assert mean([value * result for value, result in level if abs(result) == 1]) > 0.05
