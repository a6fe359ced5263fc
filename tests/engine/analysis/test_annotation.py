"""Annotating again replaces our own notes, and keeps the user's."""

import re
from dataclasses import replace

import pytest

from crownhead import Board, Engine, Limit, pdn
from crownhead.analysis import analyse_game, annotate
from crownhead.games import GAME_NAMES
from support.analyses import CARELESS, RELEASED, record_of

GAMES, ANNOTATED = ([*pdn.read(RELEASED / name)] for name in ("games.pdn", "annotated.pdn"))
# Each looks like something of ours.
LOOK_ALIKES = ["[+0.12]", "Blunder.", "Crownhead: a fine program.", "Best: 11-15 (draw).", "draw"]


def analysed(record, depth=6, **options):
    """Through a file, as the command does it."""
    positions = analyse_game(
        Engine(hash=1, evaluation="classic"), record, Limit(depth=depth), **options
    )
    return record_of(pdn.dumps(annotate(record, positions)))


def test_the_records_own_annotations_stay_beside_the_new():
    annotated = analysed(GAMES[0])
    first, second, blunder = (annotated.nodes[ply] for ply in (0, 1, 7))
    assert annotated.comment.startswith("A short game. Crownhead on Ann: inaccuracies 0")
    assert (first.nags, first.comment[:17]) == ((1,), "usual Crownhead: ")
    assert second.variations == GAMES[0].nodes[1].variations
    assert (blunder.nags, blunder.variations[0].nodes[0].move) == ((4,), "27-24")
    assert [*pdn.read(RELEASED / "games.pdn")] == GAMES


@pytest.mark.parametrize("record", GAMES, ids=["game", "ending", "position"])
def test_only_the_last_analysis_shows(record):
    once = analysed(record)
    assert analysed(once) == once
    assert analysed(analysed(record, 1, all_moves=True)) == once


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_notes_of_every_game_are_replaced(game):
    board = Board(game)
    for _ in range(4):
        record = pdn.Record.from_board(board)
        assert analysed(analysed(record, 1, all_moves=True), 2) == analysed(record, 2)
        board.push(board.legal_moves[0])


@pytest.mark.parametrize("place", range(3), ids=["game", "ending", "position"])
def test_the_notes_of_the_first_release_are_replaced(place):
    again, fresh = analysed(ANNOTATED[place]), analysed(GAMES[place])
    assert (again.comment, again.nodes) == (fresh.comment, fresh.nodes)
    assert "Crownhead" not in again.tags["Annotator"]


def test_notes_that_the_first_release_stacked_all_go():
    [stacked] = pdn.read(RELEASED / "annotated-twice.pdn")
    assert analysed(stacked) == analysed(GAMES[0])


@pytest.mark.parametrize("source", [analysed(GAMES[0]), ANNOTATED[0]], ids=["ours", "released"])
def test_words_and_moves_that_the_user_adds_later_are_kept(source):
    blunder = source.nodes[7]
    [line] = blunder.variations
    remarked = replace(line, nodes=[replace(n, comment=f"{n.comment} see") for n in line.nodes])
    nodes = [replace(node, comment=f"Before. {node.comment} After.") for node in source.nodes]
    nodes[7] = replace(nodes[7], variations=(remarked,), nags=(*blunder.nags, 18))
    nodes[7].comment = nodes[7].comment.replace("] Blunder.", "] Oh! Blunder.")
    again = analysed(replace(source, nodes=nodes, comment=f"{source.comment} Why?"), 1)
    assert again.comment.startswith("A short game. Why? Crownhead on Ann")
    assert again.nodes[0].comment.startswith("Before. usual After. Crownhead: ")
    assert re.match(
        r"Before. Blunder. He saw it at once. (Oh! )?After. Crownhead: Blunder",
        again.nodes[7].comment,
    )
    assert 18 in again.nodes[7].nags
    assert {node.comment for node in again.nodes[7].variations[0].nodes} == {"see"}


def test_a_mark_and_a_line_that_the_user_also_gave_outlive_our_verdict():
    blunder = analysed(record_of(CARELESS)).nodes[7]
    line = pdn.Line([pdn.Node(node.move) for node in blunder.variations[0].nodes])
    record = record_of(CARELESS)
    record.nodes[7] = pdn.Node("19-16", nags=(4,), variations=(line,))
    annotated = analysed(record)
    assert (annotated.nodes[7].nags, annotated.nodes[7].variations) == ((4,), (line,))
    positions = analyse_game(Engine(hash=1), record, Limit(depth=1))
    pardoned = [position._replace(verdict=positions[0].verdict) for position in positions]
    for source, kept in ((annotated, ((4,), (line,))), (analysed(record_of(CARELESS)), ((), ()))):
        node = annotate(source, pardoned).nodes[7]
        assert (node.nags, node.variations) == kept


@pytest.mark.parametrize("words", LOOK_ALIKES)
def test_words_that_look_like_ours_are_the_users(words):
    record = record_of(f"{{{words}}} 11-15 {{{words}}} *")
    twice = analysed(analysed(record))
    written = record_of(pdn.dumps(record)).comment
    assert twice.comment.startswith(f"{written} Crownhead on")
    assert twice.nodes[0].comment.startswith(f"{written} Crownhead: ")


@pytest.mark.parametrize(
    "name", ["Crownhead", "Crownhead on 4 cores", '[A "b"] :-(', "\\d+ }", "?"]
)
def test_any_players_summary_is_replaced_and_has_no_brackets(name):
    record = record_of(CARELESS)
    record.tags = {"Black": name, "White": name}
    once = analysed(record)
    assert not set(once.comment) & set("[](){}")
    assert analysed(once) == once
    once.tags = {"Black": "Ann"}
    if "on 4" not in name:
        assert analysed(once).comment == analysed(replace(record, tags=once.tags)).comment
