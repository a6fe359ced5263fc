import pytest

from crownhead import BLACK, WHITE, Board, CrownheadError
from crownhead.protocol.dialects.ggf import read_game
from support.plain_othello import (
    BLACK_PASSES_NEXT,
    ENDING,
    ENDING_MARGIN,
    WIPEOUT,
    fen_of,
    perfect_margin,
    played,
    random_position,
    successors,
)
from support.process import Conversation, script, starting

START = Board("othello").fen()


def ggf(moves=(), fen=START, clock="15:00"):
    tags = "".join(f"{'BW'[n % 2]}[{move.upper()[:2]}//0.01]" for n, move in enumerate(moves))
    return (
        f"(;GM[Othello]PC[NBoard]PB[B]PW[W]RE[?]TI[{clock}]TY[8]"
        f"BO[8 {fen.replace('X', '*')}]{tags};)"
    )


def nboard(*lines):
    """With no subcommand, so that the first line has to give the protocol away."""
    greeting, *answers = script("nboard 2", *lines)
    assert greeting == "set myname Crownhead"
    return answers


def answers_to_go(lines):
    return [line[4:].split("/") for line in starting("=== ", lines)]


def test_go_names_a_move_without_playing_it():
    lines = nboard(f"set game {ggf(['f5'])}", "set depth 4", "ping 1", "go", "move D6/0.00", "go")
    (first, *_), (second, discs, seconds) = answers_to_go(lines)
    assert lines[0] == "pong 1"
    assert first.lower() in played(["f5"]).legal_moves
    assert second.lower() in played(["f5", "d6"]).legal_moves
    assert abs(float(discs)) < 64
    assert float(seconds) >= 0


def test_passes_are_written_pa():
    lines = nboard(f"set game {ggf(BLACK_PASSES_NEXT)}", "set depth 2", "go", "move PA", "go")
    first, second = (answer[0] for answer in answers_to_go(lines))
    assert first == "PA"
    assert second.lower() in played([*BLACK_PASSES_NEXT, "pass"]).legal_moves


def test_hints_are_legal_lines_for_the_best_moves():
    lines = nboard(f"set game {ggf(['f5', 'd6'])}", "set depth 3", "hint 2")
    hints = [line.split()[1:] for line in starting("search", lines)]
    assert [depth for *_, depth in hints[:6]] == ["1", "1", "2", "2", "3", "3"]
    assert hints[-1][0][:2] != hints[-2][0][:2]
    for line, *_ in hints:
        played(["f5", "d6", *line.split("-")])


def test_hints_near_the_end_are_exact():
    fen = random_position(seed=2, empties=7).fen()
    lines = nboard(f"set game {ggf(fen=fen)}", "hint 60")
    hints = [line.split() for line in lines if line.endswith("100%")]
    margins = {move: -perfect_margin(after) for move, after in successors(fen).items()}
    assert len(margins) > 1
    assert {line[:2].lower(): float(discs) for _, line, discs, *_ in hints} == margins
    # The quick search before them must not pass a mere win off as a margin.
    previews = [line.split()[2] for line in lines if line.endswith("100%W")]
    assert previews
    assert set(previews) <= {"1.00", "-1.00"}


def test_go_solves_an_ending():
    lines = nboard(f"set game {ggf(ENDING)}", "go")
    assert float(answers_to_go(lines)[0][1]) == ENDING_MARGIN


def test_a_clock_that_has_run_out_is_not_kept():
    lines = nboard(f"set game {ggf(['f5', 'd6'], clock='0.001')}", "set depth 9", "go")
    assert starting("search", lines)[-1].endswith(" 9")


def test_ping_stops_a_search_before_it_is_answered():
    with Conversation("nboard") as engine:
        engine.send(f"set game {ggf()}", "set depth 60", "hint 1")
        engine.until("search")
        engine.send("ping 5", "learn")
        assert engine.until("learned")[-2] == "pong 5"
        engine.send("hint 1", "quit")
        assert engine.process.wait(60) == 0


def test_analyze_values_every_position():
    lines = starting("analysis", nboard(f"set game {ggf(WIPEOUT)}", "set depth 2", "analyze"))
    assert [int(line.split()[1]) for line in lines] == list(range(9, -1, -1))
    assert lines[0] == "analysis 9 -64.00"


def test_the_least_depth_and_the_fewest_hints_are_one():
    lines = nboard(f"set game {ggf()}", "set depth 0", "hint 0", "hint")
    assert [line.split()[-1] for line in starting("search", lines)] == ["1", "1"]


def test_unknown_lines_are_ignored():
    assert nboard("set contempt 100", "dance", "set", "ping 3") == ["pong 3"]


def test_no_move_is_given_for_a_refused_game():
    lines = nboard("set depth x", "move A1", "go", f"set game {ggf()}", "set depth 1", "go")
    causes = ["set depth needs a whole number", "a1 is illegal", "the last position was refused"]
    for line, cause in zip(lines, causes, strict=False):
        assert line.startswith(f"status error: {cause}")
    assert len(answers_to_go(lines)) == 1


def test_a_record_gives_its_moves_and_clocks():
    record = read_game(r"(;PC[C:\]PB[F5] TB[1:00:00/2]TW[5:00//2:00] B[f5/-1.5/12]W[F6//1.0E-1] ;)")
    assert record.moves == ["f5", "f6"]
    assert record.clocks == {BLACK: 3590, WHITE: 299.9}


def test_a_record_may_leave_a_pass_out():
    assert read_game(f"(;BO[8 {fen_of('OX')}]W[c1];)").moves == ["pass", "c1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f5d6", "a game is written"),
        ("(;B[F5]oops;)", "not 'oops'"),
        ("(;B[F5]W[A1];)", "move 2 of the list: a1 is illegal"),
        ("(;W[F4];)", "Black is to move"),
        ("(;TY[10];)", "8 by 8"),
        ("(;TY[8a];)", "standard Othello"),
        ("(;BO[8 --- *];)", "64 cells, not 3"),
        ("(;TI[soon];)", "'soon' is not a time"),
    ],
)
def test_a_bad_record_is_refused_by_cause(text, cause):
    with pytest.raises(CrownheadError, match=cause):
        read_game(text)
