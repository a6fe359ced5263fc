import csv
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from random import Random

import pytest

from crownhead import Board
from crownhead.endgames import Endgames, Probe
from crownhead.endgames.catalogue import Catalogue, folders_for
from crownhead.endgames.material import Material, endings_up_to
from support.endings import fen_of, random_board


def read_table(path):
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def solve_plainly(materials):
    """The plies to the end of each decided position, by passes over all of them."""
    successors = {}
    for material in materials:
        for squares in permutations(range(1, 33), sum(material)):
            for fen in filter(None, (fen_of(material, squares, turn) for turn in "BW")):
                board = Board(fen)
                successors[board.fen()] = reached = []
                for move in board.legal_moves:
                    board.push(move)
                    reached.append(board.fen() if board.legal_moves else None)
                    board.pop()
    plies = {None: 0}
    for depth in range(20):
        for fen, reached in successors.items():
            known = [plies.get(successor, depth) for successor in reached]
            wins = depth % 2 == 1 and depth - 1 in known
            loses = depth % 2 == 0 and all(p % 2 and p < depth for p in known)
            if fen not in plies and (wins or loses):
                plies[fen] = depth
    return {fen: plies.get(fen) for fen in successors}


def test_two_pieces_match_a_plain_solver(shipped):
    expected = solve_plainly([(0, 1, 0, 1), (1, 0, 0, 1), (0, 1, 1, 0), (1, 0, 1, 0)])
    assert len(expected) == 2 * 3488
    for fen, plies in expected.items():
        result = "draw" if plies is None else "win" if plies % 2 else "loss"
        assert shipped.probe(Board(fen)) == (result, plies), fen


def test_every_shipped_slice_agrees_with_its_successors(shipped):
    random = Random(1)
    for ending in endings_up_to(5):
        for _ in range(12):
            board = random_board(ending, random)
            after = shipped.probe_moves(board).values()
            wins = [probe.plies for probe in after if probe.result == "win"]
            if wins:
                expected = Probe("win", min(wins))
            elif Probe("draw") in after:
                expected = Probe("draw")
            else:
                expected = Probe("loss", max((probe.plies for probe in after), default=0))
            assert shipped.probe(board) == expected, board


def test_slices_match_the_public_counts(public_data):
    rows = [
        [*map(int, r.values())] for r in read_table(public_data / "checkers/endgame-slices.tsv")
    ]
    tallies = Catalogue(folders_for(None), max_pieces=5).tallies
    assert tallies == {Material(*row[:4]): tuple(row[4:]) for row in rows}


def test_six_pieces_match_kingsrows_values(shipped, public_data):
    rows = read_table(public_data / "checkers/kingsrow-values.tsv")
    expected = {row["fen"]: row["result"] for row in rows if row["pieces"] == "6"}
    assert len(expected) > 30
    assert {fen: shipped.probe(fen).result for fen in expected} == expected


def test_samples_match_the_public_values(shipped, public_data):
    for row in read_table(public_data / "checkers/endgame-samples.tsv"):
        probe = shipped.probe(Board(row["fen"]))
        assert (probe.result, probe.plies or 0) == (row["result"], int(row["plies"])), row


def test_a_pending_capture_is_answered(shipped):
    assert shipped.probe(Board("B:W14,22:B9")) == ("win", 1)


@pytest.mark.parametrize(("fen", "result"), [("B:W22:B", "loss"), ("W:W22:B", "win")])
def test_a_side_without_pieces_has_lost(shipped, fen, result):
    assert shipped.probe(Board(fen)) == (result, 0)


def test_more_pieces_than_are_covered_are_unknown(shipped):
    board = Board("B:WK8,12,13,32:BK1,3,6")
    assert shipped.probe(board) is None
    assert set(shipped.probe_moves(board).values()) == {None}
    assert shipped.advise(board) is None


@pytest.mark.parametrize(("max_pieces", "known"), [(0, False), (3, False), (4, True)])
def test_max_pieces_limits_the_answers(max_pieces, known):
    probe = Endgames(max_pieces=max_pieces).probe(Board("W:WK19,K23:B12,K28"))
    assert (probe is not None) == known


def test_threads_share_an_instance(shipped):
    random = Random(2)
    boards = [random_board((1, 2, 1, 1), random) for _ in range(100)]
    fresh = Endgames()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.probe, boards)) == [shipped.probe(board) for board in boards]
