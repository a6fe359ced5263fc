"""Hub, line by line. test_pydraughts.py has it driven by the real client."""

import pytest

from crownhead import Board, Limit, Score, __version__
from crownhead.protocol.dialects import hub
from support.process import Conversation, script, starting

START = "W" + "b" * 12 + "e" * 8 + "w" * 12
MIDDLE_GAME = "W:W21,23,26,27,30,K32:BK1,3,6,7,10,12"


def talk(*lines):
    return script(*lines, arguments=["hub"])


def literal(fen):
    pieces = Board(fen).piece_map()
    return fen[0] + "".join(pieces.get(square, "e") for square in range(1, 33))


def move_in(done):
    return hub.parse_fields(done)["move"]


@pytest.mark.parametrize("arguments", [["hub"], []])
def test_the_handshake_names_the_engine_and_its_parameters(arguments):
    lines = script("hub", "init", "ping", arguments=arguments)
    assert lines[0].startswith(f"id name=Crownhead version={__version__} ")
    assert lines[-3:] == ["wait", "ready", "pong"]
    assert "param name=variant value=english type=enum values=english" in lines
    assert 'param name=orientation value=flipped type=enum values="flipped literal"' in lines
    assert "param name=Threads value=1 type=int min=1 max=512" in lines
    assert 'param name=EgdbPath value="" type=string' in lines
    assert not starting("param name=Game", lines)


def test_a_position_is_flipped_as_pydraughts_sends_it():
    fen = hub.position_to_fen("BeebeeBeeeeeeeebeeWeeeeeeeeweeeew", flipped=True)
    assert Board(fen) == Board("W:W18,K27,30:B1,6,K15")
    assert Board(hub.position_to_fen(START, flipped=True)) == Board()


def test_the_literal_orientation_reads_the_same_letters_the_other_way():
    search = (f"pos pos={START}", "level depth=2", "go think")
    flipped = talk(*search)[-1]
    unflipped = talk("set-param name=orientation value=literal", *search)[-1]
    assert move_in(flipped) in Board().legal_moves
    assert move_in(unflipped) in Board("W:W21-32:B1-12").legal_moves


def test_a_client_of_the_other_orientation_is_told_of_the_parameter():
    (error,) = talk(f'pos pos={START} moves="22-18"')
    assert "22-18 is illegal" in error
    assert "orientation" in error


@pytest.mark.parametrize(
    ("fen", "written", "move"),
    [
        ("W:W22:B10,18", "22x6x10x18", "22x15x6"),
        ("B:W14,15,22,23:B10,11", "10x26x14x22", "10x17x26"),
        ("B:W14,15,22,23:B10,11", "10x26x15x23", "10x19x26"),
        ("B:W21-32:B1-12", "11-15", "11-15"),
    ],
)
def test_a_capture_is_its_ends_and_then_the_squares_it_takes(fen, written, move):
    assert hub.format_move(move) == written
    assert hub.parse_move(written, Board(fen)) == move


def test_captured_squares_come_in_any_order_and_a_round_trip_is_one_move():
    assert hub.parse_move("22x6x18x10", Board("W:W22:B10,18")) == "22x15x6"
    board = Board("B:W14,15,22,23:BK10")
    assert set(map(hub.format_move, board.legal_moves)) == {"10x10x14x15x22x23"}
    board.push(hub.parse_move("10x10x23x22x15x14", board))
    assert board == Board("W:W:BK10")


@pytest.mark.parametrize(
    ("score", "text"),
    [
        (Score(-35), "-0.35"),
        (Score.win_in(5), "99.95"),
        (Score.loss_in(2), "-99.98"),
        (Score(9_500), "80.00"),
        (Score(15_000), "82.50"),
    ],
)
def test_scores_are_in_men_and_only_a_counted_win_is_beyond_ninety(score, text):
    assert hub.format_score(score) == text


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("level depth=7", Limit(depth=7)),
        ("level nodes=500 move-time=0.25", Limit(nodes=500, time=0.25)),
        ("level time=-0.5", Limit(black_clock=-0.5, white_clock=-0.5)),
        ("level moves=8 time=9 inc=1", Limit(None, None, None, 10, 10, 1, 1, 8)),
        ("level infinite", Limit()),
        ("level depth = 0  foo=3 nodes=-1 bar", Limit(depth=1, nodes=1)),
        ("level move-time=-1", Limit(time=0)),
    ],
)
def test_levels(line, limit):
    assert hub.add_level(Limit(), hub.parse_fields(line)) == limit


def test_each_search_has_the_levels_given_since_the_last():
    lines = talk(
        *("level depth=2", "level nodes=1000000", "go think"),
        *("level depth=4", "go think", "level foo=3", "go think"),
    )
    totals = [lines[index - 1] for index, line in enumerate(lines) if line.startswith("done")]
    assert [hub.parse_fields(line)["depth"] for line in totals] == ["2", "4", "4"]


@pytest.mark.parametrize(
    ("search", "ending"),
    [
        (("level depth=3", "go ponder"), "ponder-hit"),
        (("level time=1000", "go ponder"), "stop"),
        (("level infinite", "go think"), "stop"),
        (("go analyze",), "stop"),
    ],
)
def test_a_search_without_an_end_answers_pings_and_waits_to_be_ended(search, ending):
    with Conversation("hub") as engine:
        engine.send("set-param name=orientation value=literal")
        engine.send(f"pos pos={literal(MIDDLE_GAME)}", *search)
        lines = engine.until("info")
        engine.send("ping")
        assert not starting("done", lines + engine.until("pong"))
        engine.send(ending)
        move = move_in(engine.until("done")[-1])
    assert move in Board(MIDDLE_GAME).legal_moves


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("pos pos=W" + "e" * 50, "51 letters"),
        (f"pos {START}", "has no name"),
        (f"pos pos={START} moves=11-15 22-18", "'22-18' has no name"),
        (f'pos pos={START} moves="11-15 11-15"', "move 2 of the list"),
        (f'pos pos={START} moves="11-15 22-18 15x22x19"', "the moves are 15x22x18"),
    ],
)
def test_after_a_refused_position_a_search_ends_without_a_move(position, cause):
    lines = talk(position, "level depth=1", "go think", f"pos pos={START}", "go think")
    assert lines[0].startswith("error message=")
    assert cause in lines[0]
    assert lines[2] == "done"
    assert move_in(lines[-1]) in Board().legal_moves


def test_a_finished_game_has_no_move():
    position = f"pos pos={literal('W:W29:B22,25')}"
    lines = talk("set-param name=orientation value=literal", position, "go think")
    assert lines == ['error message="the game is over: there is no move"', "done"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("set-param name=variant value=normal", "variant must be one of english"),
        ("set-param name=hash value=lots", "Hash must be a whole number"),
        ("set-param name=Game value=othello", "checkers alone"),
        ("set-param name=Hash", "needs a name and a value"),
        ("level depth=deep", "depth needs a whole number"),
        ("level time=nan", "time needs a number"),
    ],
)
def test_a_bad_line_gets_one_error(line, cause):
    error, pong = talk(line, "ping")
    assert cause in error
    assert pong == "pong"


def test_what_clients_send_unasked_is_taken_in_silence(tmp_path):
    folder = tmp_path / "my endgames"
    folder.mkdir()
    assert talk(
        "set-param name=initial-time value=60",
        "set-param name=move-overhead value=50",
        f"set-param name=EgdbPath value={folder}",
        f'set-param name=EgdbPath value="{folder}"',
        "new-game",
        "unheard-of key=value",
        "set-param name=Hash value=8 foo",
        f"pos pos={START} 3d=true",
        "level foo=3",
        "level",
        "ping",
    ) == ["pong"]


def test_a_damaged_database_is_named_and_play_goes_on(tmp_path):
    (tmp_path / "0m1k-0m1k.wdl").write_bytes(b"rubbish")
    lines = talk(f"set-param name=EgdbPath value={tmp_path}", "init", "level depth=1", "go think")
    assert "0m1k-0m1k.wdl" in starting("error", lines)[0]
    assert move_in(lines[-1]) in Board().legal_moves
