import pytest

from crownhead import Board, __version__
from crownhead.games.othello import final_margin
from crownhead.protocol.dialects.gtp import Clock, TimeControl
from support.plain_othello import BLACK_PASSES_NEXT, ENDING, ENDING_MARGIN, WIPEOUT, played
from support.process import Conversation, run

QUICK = "time_settings 0 0.01 1"


def gtp(*lines, arguments=("gtp",)):
    """The replies, each of which must end with an empty line."""
    done = run(*arguments, stdin="".join(f"{line}\n" for line in lines))
    assert (done.returncode, done.stderr) == (0, "")
    *replies, rest = done.stdout.replace("\r", "").split("\n\n")
    assert rest == ""
    return [reply.rstrip() for reply in replies]


def plays(moves):
    """As Quarry sends them: in capitals, and with no passes."""
    colors = ("black", "white")
    return [
        f"play {colors[n % 2]} {move.upper()}" for n, move in enumerate(moves) if move != "pass"
    ]


def test_the_greeting_of_quarry():
    replies = gtp(
        *("protocol_version", "name", "version", "list_commands", "list_games", "set_game Othello"),
        *("boardsize 8", "clear_board", "time_settings 600 0 0", "time_left white 600 0"),
    )
    commands = replies.pop(3).split()
    assert {"list_games", "set_game", "genmove", "undo", "time_left"} <= set(commands)
    assert replies == ["= 2", "= Crownhead", f"= {__version__}", "= Othello", *["="] * 5]


@pytest.mark.parametrize(
    ("line", "reply"),
    [("protocol_version", "= 2"), ("7 name", "=7 Crownhead"), ("# Hi\nna\1me#", "= Crownhead")],
)
def test_the_first_line_gives_the_protocol_away(line, reply):
    assert gtp(line, "known_command play", arguments=()) == [reply, "= true"]


def test_ids_comments_and_quit():
    lines = ["# hello", "1\tknown_command fly # why not\r", "2 fly", "3 quit", "name"]
    assert gtp(*lines) == ["=1 false", "?2 unknown command", "=3"]


@pytest.mark.parametrize("arguments", [("gtp",), ()])
def test_control_characters_are_dropped(arguments):
    lines = ["\0\x1b", "1\x7f2 na\rm\x0ce\x01", "\x02# nothing", "play\tb f\x1f5"]
    assert gtp("name", *lines, arguments=arguments) == ["= Crownhead", "=12 Crownhead", "="]


def test_what_the_specification_lets_no_engine_refuse():
    lines = ["komi -1e30", "time_settings 2147483647 0 0", "clear_board now", "quit now", "name"]
    assert gtp(*lines) == ["="] * 4


def test_the_standard_errors_are_given_word_for_word():
    replies = gtp("play b a1", "boardsize 99999999999", "undo", "final_score")
    assert replies == ["? illegal move", "? unacceptable size", "? cannot undo", "? cannot score"]


def test_bad_requests_are_refused_and_change_nothing():
    refusals = {
        "boardsize 10": "unacceptable size",
        "set_game Go": "unsupported game",
        "play black a1": "illegal move",
        "play black pass": "illegal move",
        "play white f4": "illegal move",
        "play black z9": "syntax error: 'z9'",
        "play red f5": "syntax error: 'red'",
        "play black": "syntax error: write play COLOR MOVE",
        "genmove white": "Black is to move",
        "time_left black nan 0": "syntax error",
        "undo": "cannot undo",
        "final_score": "cannot score",
        "crownhead-set Game checkers": "Game cannot be set",
    }
    *replies, board = gtp(*refusals, "showboard")
    for reply, cause in zip(replies, refusals.values(), strict=True):
        assert reply.startswith(f"? {cause}")
    assert board == f"= \n{Board('othello')}"


def test_genmove_plays_its_move_and_reg_genmove_does_not():
    replies = gtp(QUICK, "play b F5", "reg_genmove w", "genmove w", "showboard")
    assert replies[2][2:] in played(["f5"]).legal_moves
    assert replies[4] == f"= \n{played(['f5', replies[3][2:]])}"


def test_a_pass_may_be_said_asked_for_or_left_out():
    board = played([*BLACK_PASSES_NEXT, "pass"])
    reply = f"play white {board.legal_moves[0]}"
    replies = gtp(
        *plays(BLACK_PASSES_NEXT),
        *("genmove black", "undo", "play black PASS", reply, "undo", "undo"),
        *(reply, "undo", "genmove black"),
    )
    assert replies[len(BLACK_PASSES_NEXT) :] == ["= pass", *["="] * 7, "= pass"]


def test_a_finished_game_has_a_score_and_only_passes():
    replies = gtp(*plays(WIPEOUT), "genmove white", "genmove black", "play w pass", "final_score")
    assert replies[-4:] == ["= pass", "= pass", "=", "= B+64"]


def test_an_ending_is_played_perfectly():
    board = played(ENDING)
    with Conversation("gtp") as engine:

        def ask(line):
            engine.send(line)
            return engine.until(("=", "?"))[-1]

        for line in ["time_settings 600 0 0", *plays(ENDING)]:
            assert ask(line) == "= "
        while not board.is_game_over():
            board.push(ask(f"genmove {board.turn.name}")[2:])
    assert final_margin(board.state.fields()) == ENDING_MARGIN


def test_options_come_from_the_command_line_or_a_request():
    game = ["genmove b", "genmove w"] * 60 + ["final_score"]
    first = gtp(*game, arguments=("gtp", "--option", "Level=easy", "--option", "Seed=3"))
    assert first[-1].startswith(("= B+", "= W+", "= 0"))
    assert gtp("crownhead-set level easy", "crownhead-set seed 3", *game)[2:] == first


def test_the_clock_goes_from_main_time_through_periods_of_overtime():
    clock = Clock(TimeControl(main=10, period=6, period_moves=2), 10)
    states = []
    for seconds in (7, 4, 1, 2):
        clock.spend(seconds)
        states.append((clock.seconds, clock.moves))
    assert states == [(3, 0), (5, 1), (6, 2), (4, 1)]


def test_a_move_may_borrow_only_its_own_share_of_overtime():
    assert 2 < Clock(TimeControl(main=10, period=6, period_moves=2), 2).limit(20).time < 2 + 3
