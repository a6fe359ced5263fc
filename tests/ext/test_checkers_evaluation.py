from random import Random

import numpy as np
import pytest
from hypothesis import given

from crownhead import Board, Engine
from crownhead.apps.training.samples import INPUT, SAMPLE
from crownhead.ext.checkers.selfplay import network_inputs
from crownhead.games.checkers import kernel
from crownhead.games.checkers.network import SHIPPED_WEIGHTS, Network
from crownhead.options import OPTIONS
from support import plain_checkers as plain

CLASSIC = Engine(evaluation="classic")
ENGINES = {name: Engine(evaluation=name) for name in OPTIONS["Evaluation"].choices}
NETWORK = Network.read(SHIPPED_WEIGHTS)


def plain_network(pieces, turn):
    """The network's output by plain matrices, from the parameters as network.pxd lays them out."""
    sample = np.zeros(1, SAMPLE)
    for square, piece in pieces.items():
        bit = 1 << (square - 1 if turn == "b" else 32 - square)
        sample["own" if piece.lower() == turn else "other"] |= bit
        sample["kings"] |= bit * piece.isupper()
    (inputs,) = np.frombuffer(network_inputs(sample.tobytes()), INPUT)
    features, traits = (
        np.unpackbits(inputs[name].view("u1"), bitorder="little") for name in ("pieces", "traits")
    )
    width = NETWORK.width
    layout = [
        *[("rows", "<i2", (128, width)), ("zeros", "<i2", width), ("biases", "<i2", width)],
        *[("first", "<i2", (16, width // 2)), ("traits", "<i4", (32, 16))],
        *[("second", "<i4", (16, 32)), ("second_biases", "<i4", 32), ("output", "<i4", 32)],
        *[("output_bias", "<i4"), ("padding", "<i4", 15)],
    ]
    net = np.frombuffer(NETWORK.parameters, layout)[inputs["stage"]]
    left, right = np.split(np.clip(features.astype(int) @ net["rows"] + net["biases"], 0, 255), 2)
    first = np.clip(net["first"] @ (left * right >> 4) + traits @ net["traits"] >> 11, 0, 8191)
    second = np.clip(first @ net["second"] + net["second_biases"] >> 10, 0, 8191)
    return second @ net["output"] + net["output_bias"] >> 14


@pytest.mark.parametrize("name", ENGINES)
@given(plain.positions())
def test_the_colours_are_judged_alike(name, position):
    pieces, turn = position
    swap = str.maketrans("bwBW", "wbWB")
    turned = {33 - square: piece.translate(swap) for square, piece in pieces.items()}
    score = ENGINES[name].evaluate(Board(plain.fen(pieces, turn)))
    assert score == ENGINES[name].evaluate(Board(plain.fen(turned, plain.opponent(turn))))


@given(plain.positions())
def test_the_classic_terms_add_up_to_the_score(position):
    board = Board(plain.fen(*position))
    assert sum(CLASSIC.evaluation_terms(board).values()) == CLASSIC.evaluate(board)


@given(plain.positions())
def test_the_learned_terms_are_the_pieces_and_what_the_network_adds(position):
    pieces, turn = position
    material = sum(100 if piece.lower() == turn else -100 for piece in pieces.values())
    terms = ENGINES["learned"].evaluation_terms(Board(plain.fen(pieces, turn)))
    assert terms == {"material": material, "network": plain_network(pieces, turn)}


def test_an_accumulator_that_is_updated_gives_the_scores_of_a_new_one():
    random, board = Random(1), Board()
    updated = kernel.Evaluator(NETWORK.weights())
    while not board.is_game_over():
        assert updated.score(board.state) == ENGINES["learned"].evaluate(board)
        board.push(random.choice(board.legal_moves))
    assert board.ply() > 30


@pytest.mark.parametrize("name", ENGINES)
def test_a_man_is_worth_about_100(name):
    scores = [ENGINES[name].evaluate(Board(f"B:W{white}:B1-12")) for white in WITHOUT_A_MAN]
    assert 75 <= sum(scores) / len(scores) <= 130


WITHOUT_A_MAN = [",".join(str(s) for s in range(21, 33) if s != gone) for gone in range(21, 33)]


@pytest.mark.parametrize(
    ("term", "better", "worse"),
    [
        ("material", "B:W32:BK1", "B:W32:B1"),
        ("advancement", "B:W32:B20", "B:W32:B5"),
        ("back row", "B:W21-24:B1,3", "B:W21-24:B2,4"),
        ("centre", "B:W32:B14", "B:W32:B13"),
        ("kings", "B:W32:BK18", "B:W32:BK13"),
        ("kings", "B:W29:BK6", "B:W29:BK7"),
        ("runaways", "B:W32:B21", "B:W29:B21"),
        ("mobility", "B:W32:B6", "B:W32:B5"),
        ("trading", "B:W31,32:B1-3", "B:W25-32:B1-9"),
    ],
)
def test_each_classic_term_prefers_what_it_is_named_for(term, better, worse):
    assert (
        CLASSIC.evaluation_terms(Board(better))[term]
        > (CLASSIC.evaluation_terms(Board(worse))[term])
    )
