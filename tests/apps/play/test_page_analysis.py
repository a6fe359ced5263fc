import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from crownhead import Board, pdn
from crownhead.book import Book
from crownhead.endgames import Endgames
from support.matches import wait_until

pytestmark = pytest.mark.system

GAME = '[Event "Club night"]\n1. 11-15 23-19 2. 8-11 {solid} 22-17 3. 4-8 17-13 1/2-1/2\n'
[RECORD] = pdn.parse(GAME)
FENS = [board.fen() for board, _ in RECORD.walk()] + [RECORD.board().fen()]


def test_the_score_bar_and_the_best_lines_follow_the_position(page):
    for fen, share in [("W:W21-28:B1-5", r"^[12]?\d$"), ("W:W28-32:B1-8", r"^([789]\d|100)$")]:
        page.load(fen)
        expect(page["#analysis"]).to_have_attribute("aria-busy", "false")
        expect(page["#score-bar"]).to_have_attribute("aria-valuenow", re.compile(share))
    lines = [text.split() for text in page["#lines .line > span"].all_inner_texts()]
    assert len({line[0] for line in lines}) == 3
    for line in lines:
        board = Board(fen)
        for move in line:
            board.push(move)
    page["#lines .line"].nth(1).click()
    page.lists(lines[1][0])
    page.press("Analysis")
    expect(page["#score-bar"]).to_be_hidden()


def test_the_books_moves_and_the_openings_name_are_shown(page):
    board = Board()
    page.press("Analyse")
    for move, name in [("11-15", "Old Faithful"), ("23-18", "Cross")]:
        in_book = [entry.move for entry in Book().moves(board)]
        expect(page["#book .chip strong"]).to_have_text(in_book)
        page.type_move(move)
        expect(page["#opening"]).to_have_text(name)
        board.push(move)
    page.press("First position")
    choice = Book().moves(Board())[0].move
    page["#book .chip:enabled"].filter(has_text=choice).click()
    expect(page["#moves [aria-current]"]).to_have_text(choice)
    page.load("B:W25-32:B1-8")
    expect(page["#book"]).to_be_hidden()


def test_every_move_of_an_ending_has_its_result(page):
    board = Board("W:WK19,K23:B12,K28")
    page.load(board.fen())
    chips = page["#results .chip"]
    expect(chips.first).to_have_text("23-27 Win in 31")
    expect(page["#lines .score"].first).to_have_text("White in 31")
    shown = dict(text.lower().split()[:2] for text in chips.all_inner_texts())
    assert shown == {move: probe.result for move, probe in Endgames().probe_moves(board).items()}
    chips.last.click()
    page.moves(1)
    expect(chips).to_have_text([re.compile("Win in 1")])


def test_the_move_list_and_the_graph_lead_to_positions(page):
    page.load(GAME)
    page.lists(*RECORD.moves)
    page.shows(FENS[0])
    page.press("8-11")
    page.shows(FENS[3])
    expect(page["#comment"]).to_have_text("solid")
    expect(page["#graph .curve"]).to_have_attribute("points", re.compile(r"^(\S+ ){6}\S+$"))
    graph = page["#graph .graph"]
    graph.click(position={"x": graph.bounding_box()["width"] - 6, "y": 30})
    page.shows(FENS[6])
    expect(page["#opening"]).to_have_text("Old Fourteenth")
    expect(page["#moves [aria-current]"]).to_have_text("17-13")


def test_trying_another_move_does_not_lose_a_loaded_game(page):
    page.load(GAME)
    page.press("23-19")
    page.rests()
    page.click(9, 14)
    page.lists("11-15", "23-19", "9-14")
    expect(page["#comment"]).to_be_hidden()
    page.press("Back to the game")
    page.lists(*RECORD.moves)
    page.shows(FENS[2])


def test_the_engine_can_take_a_side_in_a_loaded_game_and_give_it_up(page):
    page.load("1. 11-15 *")
    page.press("Last position")
    page.press("Play Crownhead")
    page.type_move("23-19")
    page.moves(3)
    page.says("Your move")
    page.press("Play both sides")
    page.press("Undo")
    page.says("Black to move")


def test_a_game_is_saved_as_pdn_and_its_position_as_fen(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.start()
    page.click(11, 15)
    moves = page.moves(2)
    page.press("Save")
    with page.page.expect_download() as download:
        page.press("Download")
    [record] = pdn.read(download.value.path())
    assert (record.moves, record.players) == (moves, ("", "Crownhead (medium)"))
    page.press("Copy FEN")
    expect(page["#export-note"]).to_have_text("Copied.")
    assert page.page.evaluate("navigator.clipboard.readText()") == record.board().fen()


def test_the_game_that_the_release_saved_opens_whole(page):
    stored = json.loads((Path(__file__).parents[2] / "released/page.json").read_text())
    page.page.evaluate("items => Object.assign(localStorage, items)", stored)
    page.page.reload()
    expect(page["#level"]).to_have_value("hard")
    expect(page["#start"]).to_have_value("eight-men")
    page.press("Continue your game")
    page.lists("11-15", "23-19", "9-13")
    page.press("Back to the game")
    page.lists("11-15", "23-19", "8-11", "22-17")
    page.press("Save")
    with page.page.expect_download() as download:
        page.press("Download")
    [record] = pdn.read(download.value.path())
    assert (record.players, record.result) == (("A", "B"), "1/2-1/2")
    assert record.nodes[0].comment == 'The "Old Faithful"'
    assert record.nodes[2].variations[0].nodes[0].move == "9-14"


def test_a_position_keeps_its_count_of_plies_without_progress(page):
    page.start("Two people", fen="W:WK19,K23:B12,K28:H78")
    expect(page["#board [data-square]:not(.square):has(circle)"]).to_have_count(4)
    page.type_move("23-27")
    page.shows("B:WK19,K27:B12,K28:H79")
    page.type_move("28-32")
    page.says("without a capture")


def test_a_game_is_chosen_from_a_file_and_a_faulty_one_says_why(page, tmp_path):
    path = tmp_path / "games.pdn"
    path.write_text(f'{GAME}\n[Black "José"]\n1. 9-13 9-14 *\n', encoding="utf-16")
    page.press("Analyse")
    page.press("Load PDN or FEN")
    page["#import-file"].set_input_files(path)
    expect(page["#records option"]).to_contain_text(["Club night", "José"])
    page["#records"].select_option(index=1)
    expect(page["#import-problem"]).to_contain_text("9-14 is illegal")
    page.press("Load up to there")
    page.lists("9-13")


def test_bad_text_is_refused_and_the_game_stays(page):
    page.load(GAME)
    page.press("Load PDN or FEN")
    page["#import-text"].fill("W:W21,33:B1")
    page.press("Load")
    expect(page["#import-problem"]).to_contain_text("no square 33")
    page["#import-file"].set_input_files(
        {"name": "large.pdn", "mimeType": "text/plain", "buffer": b" " * (3 << 20)}
    )
    expect(page["#import-problem"]).to_contain_text("limit of 2 MiB")
    page.press("Close")
    page.lists(*RECORD.moves)


def test_text_from_a_pdn_stays_text(page):
    markup = "<img src=x onerror=alert(1)><b id=injected>"
    record = f'[Event "{markup}"]\n[Black "{markup}"]\n{{{markup}}} 1. 11-15 *\n'
    page.press("Analyse")
    page.press("Load PDN or FEN")
    page["#import-text"].fill(record * 2)
    page.press("Load")
    expect(page["#records option"].first).to_contain_text(markup)
    page.press("Load")
    for place in ("#game-title", "#far-player strong", "#comment"):
        expect(page[place]).to_have_text(markup)
    page.press("Save")
    expect(page["#export-pdn"]).to_have_value(re.compile(re.escape(markup)))
    expect(page["#injected"]).to_have_count(0)


def test_closing_the_tab_stops_its_search(open_page, patient_server):
    page = open_page(patient_server)
    page.press("Analyse")
    expect(page["#depth"]).to_contain_text("depth")
    assert patient_server.pool.running
    page.page.close()
    wait_until(lambda: not patient_server.pool.running)
