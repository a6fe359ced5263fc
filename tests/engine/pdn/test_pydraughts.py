"""The files of the real pydraughts, and ours in its reader."""

import random

import draughts
import pytest
from draughts import tournament
from draughts.PDN import PDNReader, PDNWriter

from crownhead import Board, pdn
from support.process import COMMAND

NOTES = [
    "",
    "best",
    'the "Old 14th" [sic]',
    "won 1-0 in 1904. Or * not",
    "a (b",
    "c) d",
    "{x",
    "0-1",
]


@pytest.mark.parametrize(
    ("fen", "result"), [("startpos", None), ("B:W18,27:B14", "1-0"), ("W:W18:B6,14", "0-1")]
)
def test_its_tournaments_are_read(tmp_path, fen, result):
    path = tmp_path / "games.pdn"
    player = ([*COMMAND, "hub"], "hub", {}, None)
    tournament.RoundRobin(str(path), [player] * 2, 1, 0.01, "english", 1, fen, 12).play()
    [record] = pdn.read(path)
    assert (record.error, len(record.moves)) == (None, int(record.tags["PlyCount"]))
    assert record.start() == (Board() if fen == "startpos" else Board(fen))
    assert result is None or record.result == record.board().result() == result
    assert next(pdn.parse(pdn.dumps(record))) == record


@pytest.mark.parametrize("variant", ["standard", "russian", "brazilian", "italian"])
def test_its_tournaments_of_other_games_are_refused(variant):
    board = draughts.Board(variant)
    board.push(board.legal_moves()[0])
    tags = tournament.RoundRobin("", [], 1, variant=variant).tags
    [record] = pdn.parse(PDNWriter("", board, tags=tags).pdn_text)
    assert "does not look like English checkers" in record.error


def annotated_game(seed, fen=None):
    board, choose = Board("checkers", fen), random.Random(seed).choice
    while not board.is_game_over():
        board.push(choose(board.legal_moves))
    record = pdn.Record.from_board(board, {"Black": "A \u2013 B"})
    record.comment = choose(NOTES)
    for before, node in record.walk():
        node.comment, node.nags = choose(NOTES), choose([(), (2,), (6, 14)])
        other = pdn.Line([pdn.Node(choose(before.legal_moves), choose(NOTES))])
        node.variations = choose([(), (other,)])
    return record


def test_it_reads_every_move_of_our_annotated_games():
    records = [annotated_game(seed) for seed in range(10)]
    games = PDNReader(pdn_text="".join(map(pdn.dumps, records))).games
    assert [game.moves for game in games] == [record.moves for record in records]
    assert {game.tags["Black"] for game in games} == {"A \u2013 B"}
    assert any(move.count("x") > 1 for record in records for move in record.moves)


def test_it_finds_every_move_where_white_starts():
    record = annotated_game(1, "W:W21-32:B1-10,12,15")
    [game] = PDNReader(pdn_text=pdn.dumps(record)).games
    # After 1... it takes the next move number for a move too.
    assert [move for move in game.moves if move != "2"] == record.moves
