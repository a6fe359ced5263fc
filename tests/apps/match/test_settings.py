import pytest

from crownhead import CrownheadError
from crownhead.apps.match.parsing import (
    parse_pace,
    parse_player,
    parse_sprt,
    parse_streak,
)
from crownhead.apps.match.settings import Pace, TimeControl

USUAL = Pace(movetime=100)


def test_words_after_the_command_are_the_engine_s_settings():
    player = parse_player('./old -v "name=Old one" "option.Skill Level=a=b" nodes=500', USUAL)
    assert (player.command, player.name) == (("./old", "-v"), "Old one")
    assert (player.options, player.pace) == ((("Skill Level", "a=b"),), Pace(nodes=500))


def test_other_words_stay_in_the_command():
    player = parse_player("env depth=1 engine --depth=3 #1", USUAL)
    assert (player.command, player.pace) == (("env", "depth=1", "engine", "--depth=3", "#1"), USUAL)


def test_a_program_s_path_needs_no_inner_quotes(tmp_path):
    program = tmp_path / "Bob's engine"
    program.touch()
    assert parse_player(str(program), USUAL).command == (str(program),)


@pytest.mark.parametrize(
    ("text", "control"),
    [
        ("10+0.1", TimeControl(10, 0.1)),
        ("60", TimeControl(60)),
        ("40/2:30+1", TimeControl(150, 1, 40)),
        ("0+.5", TimeControl(0, 0.5)),
    ],
)
def test_time_controls(text, control):
    assert parse_pace(tc=text).tc == control


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (parse_pace, "fast", "a time control is"),
        (parse_pace, "0+0", "a time control is"),
        (parse_pace, "inf", "a time control is"),
        (parse_sprt, "5,0", "ELO0 below ELO1"),
        (parse_sprt, "0,nan", "--sprt takes"),
        (parse_sprt, "0,5,0,0.05", "ALPHA and BETA"),
        (lambda text: parse_streak(text, "--win"), "300,0", "at least one move"),
        (lambda text: parse_player(text, USUAL), "name=X", "has no command"),
        (lambda text: parse_player(text, USUAL), "'x", "no closing quotation"),
        (lambda text: parse_player(text, USUAL), "x nodes=0", "nodes must be"),
        (lambda text: parse_player(text, USUAL), f"x nodes={10**15}", "nodes must be at most"),
        (lambda text: parse_player("x", USUAL, [text]), "Game=othello", "by --game"),
        (lambda text: parse_player(text, USUAL), "x tc=1 movetime=1", "either tc or movetime"),
        (lambda text: parse_player("x", USUAL, [text]), "Hash=1\nquit", "on one line"),
    ],
)
def test_bad_settings_are_refused_with_their_cause(parse, text, message):
    with pytest.raises(CrownheadError, match=message):
        parse(text)
