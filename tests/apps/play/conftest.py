import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from crownhead.apps.play.web.api import Settings
from crownhead.apps.play.web.library import Library
from support.play_page import PlayPage, serving
from support.process import PATIENCE


@pytest.fixture(scope="module")
def server():
    settings = Settings(move_seconds=0.05, analysis_seconds=0.1, seed=1, review_nodes=2000)
    with serving(settings) as running:
        yield running


@pytest.fixture
def patient_server():
    """Its searches outlast any test, unless they are stopped."""
    with serving(Settings(move_seconds=10 * PATIENCE, analysis_seconds=10 * PATIENCE)) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own.

    An error in the page's scripts, or a request to anywhere else, fails the test.
    """
    contexts, faults = [], []

    def visit(address, **options):
        options = {"viewport": {"width": 1366, "height": 650}, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(1000 * PATIENCE)
        contexts[-1].on("weberror", lambda failure: faults.append(failure.error))
        page, own = contexts[-1].new_page(), (urljoin(address, "/"), "blob:")
        page.on("console", lambda line: "Failed to load" in line.text or faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(address)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def open_page(visit, server):
    shutil.rmtree(Library().folder, ignore_errors=True)

    def open_page(server=server, **options):
        page = visit(server.address, **options)
        expect(page.locator("body:not([inert]) #home")).to_be_visible()
        return PlayPage(page)

    return open_page


@pytest.fixture
def page(open_page):
    return open_page()
