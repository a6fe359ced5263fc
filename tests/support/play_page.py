"""The page of `crownhead play`, used as a person would, and its server in this process."""

import http.client
import json
import re
import threading
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from crownhead import pdn
from crownhead.apps.play.web.server import BoardServer
from support.process import PATIENCE

WINDOWS = [(320, 568), (568, 320), (768, 1024), (800, 600), (1366, 650)]


@contextmanager
def serving(settings):
    server = BoardServer(0, settings)
    server.thread = threading.Thread(target=server.serve_until_stopped, daemon=True)
    server.thread.start()
    try:
        yield server
    finally:
        server.stop()
        server.thread.join()


def send(address, path, body=None, headers=None):
    """The response to a GET, or to a POST of `body`. Closing it closes the connection."""
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=PATIENCE)
    if isinstance(body, dict):
        body = json.dumps(body)
    headers = {"Content-Type": "application/json", "Connection": "close", **(headers or {})}
    connection.request("GET" if body is None else "POST", path, body, headers)
    return connection.getresponse()


class Visitor:
    """At any page that has a board."""

    def __init__(self, page):
        self.page = page

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def press(self, label):
        place = self["dialog[open]"].last if self["dialog[open]"].count() else self.page
        place.get_by_role("button", name=label, exact=True).click()

    def centre(self, square, board="#board"):
        cell = f'[data-square="{square}"]'
        target = self[board].locator(f".square{cell}, {cell} > .square")
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def click(self, *squares, board="#board"):
        for square in squares:
            self.page.mouse.click(*self.centre(square, board))


class PlayPage(Visitor):
    def choose(self, label):
        self.page.get_by_role("radio", name=label, exact=True).check()

    def start(self, *radios, fen=None, **selects):
        """From the home screen to the first position at rest."""
        for label in radios:
            self.choose(label)
        for name, value in (selects | ({"start": "by-hand"} if fen else {})).items():
            self[f"#{name}"].select_option(str(value))
        self.press("Play")
        if fen:
            self["#editor-fen"].fill(fen)
            self.shows(fen, "#editor-board")
            self.press("Start from here")
        expect(self["#game"]).to_be_visible()
        self.rests()

    def load(self, text):
        address = self.page.url
        self.press("Load PDN or FEN")
        self["#import-text"].fill(text)
        self.press("Load")
        expect(self.page).not_to_have_url(address)
        self.rests()

    def load_file(self, path):
        self.press("Load PDN or FEN")
        self["#import-file"].set_input_files(path)
        expect(self["#found"]).to_contain_text(re.compile("[0-9] games"))

    def saved(self):
        """The records that Save offers."""
        self.press("Save")
        expect(self["#download"]).to_be_enabled()
        records = list(pdn.parse(self["#export-pdn"].input_value()))
        self.press("Close")
        return records

    def visit(self, move):
        self["#moves"].get_by_text(move, exact=True).click()
        self.rests()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def another_tab(self):
        page = self.page.context.new_page()
        page.goto(self.page.url)
        return PlayPage(page)

    def play(self, *moves):
        for move in moves:
            self.type_move(move)
            expect(self["#moves [aria-current]"]).to_have_text(move)
        self.rests()

    def rests(self):
        expect(self["body:not([inert]) #game[data-phase=waiting]"]).to_be_visible()

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*self.centre(start))
        mouse.down()
        mouse.move(*self.centre(end), steps=3)
        mouse.up()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type_move(self, move):
        self.rests()
        self["#typed"].fill(move)
        self["#typed"].press("Enter")

    def marked(self, kind, board="#board"):
        """The squares that have a mark of this kind."""
        script = "marks => marks.map(mark => mark.closest('[data-square]').dataset.square)"
        squares = self[f"{board} {kind}"].evaluate_all(script)
        return {int(square) if square.isdigit() else square for square in squares}

    def fen(self):
        return self["#board .board"].get_attribute("aria-label").partition(" position ")[2]

    def shows(self, fen, board="#board"):
        expect(self[f'{board} .board[aria-label$=" position {fen}"]']).to_be_visible()

    def lists(self, *moves):
        """The whole tree, as PDN orders it."""
        expect(self["#moves button"]).to_have_text(list(moves))
        self.rests()

    def moves(self, count):
        """The main line, once it is so long."""
        expect(self["#moves .pair button"]).to_have_count(count)
        self.rests()
        return self["#moves .pair button"].all_inner_texts()

    def says(self, text):
        expect(self["#status"].get_by_role("status")).to_contain_text(text)


def boxes(page, selector):
    """Where each element that is on show lies on the page, by its id or else its text."""
    script = """elements => elements.filter(each => each.checkVisibility()).map(each => {
        const { x, y, width, height } = each.getBoundingClientRect();
        return [each.id || each.textContent, [x, y + scrollY, width, height].map(Math.round)];
    })"""
    return dict(page.locator(selector).evaluate_all(script))


def is_in_view(page, selector):
    script = """elements => elements.length > 0 && elements.every(each => {
        const { left, top, right, bottom, width } = each.getBoundingClientRect();
        return width && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight + 0.5;
    })"""
    return page.locator(selector).evaluate_all(script)
