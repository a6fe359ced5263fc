import io
from xml.etree import ElementTree

import pytest

from crownhead import Board, CrownheadError
from crownhead.games import GAME_NAMES

CROSSROADS = "B:W14,15,22,23:B10,K29"


def drawn(board, **options):
    return ElementTree.fromstring(board.svg(**options))


def places(drawing):
    return {(int(disc.get("cx")), int(disc.get("cy"))) for disc in drawing.findall("{*}circle")}


def test_flipping_turns_the_board_half_round():
    board = Board(CROSSROADS)
    side = int(drawn(board).get("width"))
    assert places(drawn(board, flipped=True)) == {
        (side - x, side - y) for x, y in places(drawn(board))
    }


def test_numbers_can_be_left_out():
    assert [*drawn(Board()).itertext()] == [str(square) for square in range(1, 33)]
    assert [*drawn(Board(), numbers=False).itertext()] == []


def test_the_arrow_of_a_jump_follows_its_route():
    board = Board("B:W14,22:B10")
    assert board.svg(arrows=["10x26"]) == board.svg(arrows=["10x17x26"])
    [landing] = places(drawn(Board("B:W17")))
    line = drawn(board, arrows="10x26").find(".//{*}polyline").get("points").split()
    assert tuple(map(float, line[1].split(","))) == landing


def test_a_number_steps_aside_for_an_arrow():
    numbers = drawn(Board(), arrows=["32-27", "22-18", "10x19"]).findall("{*}text")
    assert [text.text for text in numbers if text.get("text-anchor")] == ["15", "19", "32"]


def test_a_highlight_lies_under_its_piece():
    drawing = drawn(Board("B:W17"), highlights={17: "red"}, numbers=False)
    *_, tint, disc, _ = drawing
    assert float(tint.get("x")) + float(tint.get("width")) / 2 == float(disc.get("cx"))
    assert tint.get("fill") != drawn(Board("B:W17"), highlights=[17], numbers=False)[-3].get("fill")


def test_a_caption_stays_text_and_is_wrapped():
    words = '<script>alert("x")</script> & \x1b more ' * 3
    drawing = drawn(Board(), caption=f"Title\n{words}", numbers=False)
    title, *lines = drawing.findall("{*}text")
    assert (title.text, title.get("font-weight")) == ("Title", "bold")
    assert len(lines) > 1
    assert " ".join(line.text for line in lines).split() == words.replace("\x1b", "").split()
    assert int(lines[-1].get("y")) < int(drawing.get("height"))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_png_shows_its_caption_without_the_systems_fonts(game, monkeypatch):
    import resvg_py

    render = resvg_py.svg_to_bytes
    monkeypatch.setattr(
        resvg_py, "svg_to_bytes", lambda *a, **k: render(*a, **k, skip_system_fonts=True)
    )
    one, other = (Board(game).png(caption=caption, size=100) for caption in "AB")
    assert one.startswith(b"\x89PNG")
    assert one != other


def test_a_png_prints_four_inches_wide():
    image = pytest.importorskip("PIL.Image").open(io.BytesIO(Board().png()))
    image.load()
    assert image.width / image.info["dpi"][0] == pytest.approx(4, abs=0.001)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"arrows": ["11-33"]}, "no square '33'"),
        ({"arrows": ["11-11"]}, "goes nowhere"),
        ({"arrows": {"11-15": '"/><script>'}}, "no colour"),
        ({"highlights": [0]}, "no square '0'"),
        ({"style": "neon"}, "color or print"),
        ({"size": 10**6}, "8000 pixels"),
        ({"caption": "a" * 2001}, "at most 2,000"),
    ],
)
def test_what_cannot_be_drawn_is_refused(options, cause):
    with pytest.raises(CrownheadError, match=cause):
        Board().svg(**options)
