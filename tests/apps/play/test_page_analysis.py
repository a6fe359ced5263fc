import re
from random import Random

import pytest
from playwright.sync_api import expect

from crownhead import Board, pdn
from crownhead.apps.play.web.guard import MAX_FILE_BYTES
from crownhead.book import Book
from crownhead.endgames import Endgames
from support.matches import wait_until
from support.play_page import is_in_view

pytestmark = pytest.mark.system

GAME = '[Event "Club night"]\n1. 11-15 23-19 2. 8-11 {solid} 22-17 3. 4-8 17-13 1/2-1/2\n'
[RECORD] = pdn.parse(GAME)
FENS = [board.fen() for board, _ in RECORD.walk()] + [RECORD.board().fen()]


def test_the_score_bar_and_the_best_lines_follow_the_position(page):
    for fen, share in [("W:W21-28:B1-5", r"^[12]?\d$"), ("W:W28-32:B1-8", r"^([789]\d|100)$")]:
        page.load(fen)
        expect(page["#analysis"]).to_have_attribute("aria-busy", "false")
        expect(page["#score-bar"]).to_have_attribute("aria-valuenow", re.compile(share))
    lines = [line.locator("button").all_inner_texts() for line in page["#lines .line"].all()]
    assert len({line[0] for line in lines}) == 3
    for line in lines:
        board = Board(fen)
        for move in line:
            board.push(move)
    page["#lines .line"].nth(1).locator("button").last.click()
    page.lists(*lines[1])
    page.press("Analysis")
    expect(page["#score-bar"]).to_be_hidden()


def test_the_books_moves_and_the_openings_name_are_shown(page):
    board = Board()
    page.press("Analyse")
    for move, name in [("11-15", "Old Faithful"), ("23-18", "Cross")]:
        in_book = [entry.move for entry in Book().moves(board)]
        expect(page["#known .chip strong"]).to_have_text(in_book)
        page.type_move(move)
        expect(page["#opening"]).to_have_text(name)
        board.push(move)
    page.press("First position")
    choice = Book().moves(Board())[0].move
    page["#known .chip"].filter(has_text=choice).click()
    expect(page["#moves [aria-current]"]).to_have_text(choice)
    page.load("B:W25-32:B1-8")
    expect(page["#analysis"]).to_have_attribute("aria-busy", "false")
    expect(page["#known .chip"]).to_have_count(0)


def test_every_move_of_an_ending_has_its_result(page):
    board = Board("W:WK19,K23:B12,K28")
    page.load(board.fen())
    chips = page["#known .chip"]
    expect(chips.first).to_have_text("23-27 Win in 31")
    expect(page["#lines .score"].first).to_have_text("White in 31")
    shown = dict(text.lower().split()[:2] for text in chips.all_inner_texts())
    assert shown == {move: probe.result for move, probe in Endgames().probe_moves(board).items()}
    chips.last.click()
    page.moves(1)
    expect(chips).to_have_text([re.compile("Win in 1")])


def test_the_move_list_the_wheel_and_the_graph_lead_to_positions(page):
    page.load(GAME)
    page.lists(*RECORD.moves)
    page.shows(FENS[0])
    page.visit("8-11")
    page.shows(FENS[3])
    expect(page["#comment"]).to_have_value("solid")
    page["#board"].hover()
    page.page.mouse.wheel(0, 100)
    page.shows(FENS[4])
    expect(page["#graph .curve"]).to_have_attribute("points", re.compile(r"^(\S+ ){6}\S+$"))
    graph = page["#graph .graph"]
    graph.click(position={"x": graph.bounding_box()["width"] - 6, "y": 30})
    page.shows(FENS[6])
    expect(page["#opening"]).to_have_text("Old Fourteenth")
    expect(page["#moves [aria-current]"]).to_have_text("17-13")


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
    page.load_file(path)
    expect(page["#found-games .about"]).to_contain_text(["Club night", "José"])
    page["#found-games .about"].last.click()
    expect(page["#confirm-text"]).to_contain_text("9-14 is illegal")
    page.press("Load up to there")
    page.lists("9-13")


def test_bad_text_is_refused_and_the_game_stays(page, tmp_path):
    page.load(GAME)
    page.press("Load PDN or FEN")
    page["#import-text"].fill("W:W21,33:B1")
    page.press("Load")
    expect(page["#import-note"]).to_contain_text("no square 33")
    page["#import-text"].fill("hello world")
    page.press("Load")
    expect(page["#import-note"]).to_contain_text("this is not PDN")
    expect(page["#confirm"]).to_be_hidden()
    with (path := tmp_path / "large.pdn").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    page["#import-file"].set_input_files(path)
    expect(page["#import-note"]).to_contain_text("limit of 32 MiB")
    page.press("Close")
    page.lists(*RECORD.moves)


def test_text_from_a_pdn_stays_text(page):
    markup = "<img src=x onerror=alert(1)><b id=injected>"
    record = f'[Event "{markup}"]\n[Black "{markup}"]\n{{{markup}}} 1. 11-15 *\n'
    page.load(record * 2)
    page["#found-games .about"].filter(has_text=markup).first.click()
    for place in ("#game-title", "#far-player strong", "#moves .remark"):
        expect(page[place]).to_have_text(markup)
    page.press("Save")
    expect(page["#export-pdn"]).to_have_value(re.compile(re.escape(markup)))
    page.press("Close")
    page.press("Your games")
    expect(page["#entries .about"].first).to_contain_text(markup)
    expect(page["#injected"]).to_have_count(0)


def test_closing_the_tab_stops_its_search(open_page, patient_server):
    page = open_page(patient_server)
    page.press("Analyse")
    expect(page["#depth"]).to_contain_text("depth")
    assert patient_server.pool.running
    page.page.close()
    wait_until(lambda: not patient_server.pool.running)


def test_every_move_of_an_ending_and_the_whole_of_a_line_can_be_seen(page):
    page.load("B:WK1,K32:BK14,K15,K23")
    expect(page["#known .chip"]).to_have_count(12)
    expect(page["#known-count"]).to_contain_text("12 moves")
    assert is_in_view(page.page, "#known .chip")
    page.load("W:WK19,K23:B12,K28")
    expect(page["#lines .line"].first.locator("button")).to_have_count(61)
    assert (
        page["#lines .line"].first.evaluate("""line => [...line.children].filter(
        move => move.getBoundingClientRect().bottom <= line.getBoundingClientRect().bottom
    ).length""")
        > 16
    )


def test_enter_on_a_book_move_leaves_the_focus_on_the_next(page):
    page.press("Analyse")
    page["#known .chip"].first.focus()
    for count in (1, 2):
        expect(page["#known .chip"].first).to_be_focused()
        page.keys("Enter")
        page.moves(count)


def test_a_long_games_graph_has_every_point(page):
    random, board = Random(5), Board("othello")
    while board.legal_moves:
        board.push(random.choice(board.legal_moves))
    page.load(pdn.dumps(pdn.Record.from_board(board)))
    points = re.compile(rf"^(\S+ ){{{board.ply()}}}\S+$")
    expect(page["#graph .curve"]).to_have_attribute("points", points)


def test_a_whole_game_is_analysed_and_its_deciding_move_found(page):
    page.load('[FEN "W:W30,K31,K32:BK23,K28"] 1... 30-26 2. 23x30 *')
    page.tab("Review")
    page.press("Analyse game")
    expect(page["#decision"]).to_contain_text("30-26 turns a win into")
    page.page.reload()
    page.press("Deciding move")
    expect(page["#moves [aria-current]"]).to_have_attribute("data-mark", "??")
    page.press("Better")
    page.rests()
    [record] = page.saved()
    assert (record.moves, len(record.nodes[0].variations)) == (["30-26", "23x30"], 1)


def test_a_collection_is_filtered_by_player_result_and_position(page, tmp_path):
    games = [
        ("Ann", "Bob", "11-15 23-19 8-11 22-17 1-0"),
        ("Bob", "Ann", "11-16 23-19 0-1"),
        ("Cy", "Ann", "11-15 22-18 1/2-1/2"),
        ("Cy", "Bob", "11-15 23-19 9-14 0-1"),
        *[("Di", "Di", "9-13 *")] * 50,
    ]
    path = tmp_path / "club.pdn"
    path.write_text("".join('[Black "{}"]\n[White "{}"]\n{}\n\n'.format(*each) for each in games))
    page.load_file(path)
    found = page["#found-games strong"]
    page.press("More of the other 4")
    expect(found).to_have_count(54)
    page["[name=player]"].fill("ann")
    expect(found).to_contain_text(["1. ", "2. ", "3. "])
    page["#filters [name=result]"].select_option("win")
    expect(found).to_have_text(["1. Ann \u2013 Bob", "2. Bob \u2013 Ann"])
    page["#filters [name=result]"].select_option("")
    page["[name=player]"].fill("")
    page["[name=byPosition]"].check()
    page.press("11-15: 3 games. Black won 1, 1 drawn, White won 1")
    expect(page[".next-move strong"]).to_have_text(["23-19", "22-18"])
    found.last.click()
    page.lists("11-15", "23-19", "9-14")
    expect(page["#moves [aria-current]"]).to_have_text("11-15")
