import re

import pytest

from crownhead import Board
from support.process import Conversation, script, starting

INFO = re.compile(
    r"info depth \d+ seldepth \d+ multipv \d+ score (cp|mate) -?\d+ (wdl \d+ \d+ \d+ )?nodes \d+ "
    r"nps \d+ hashfull \d+ tbhits \d+ time \d+ pv( \d+([-x]\d+)+)+"
)
SHUFFLE = "position fen B:WK32:BK1 moves" + " 1-5 32-28 5-1 28-32" * 2


def best_moves(lines):
    return [line.split()[1] for line in starting("bestmove", lines)]


def test_it_prints_nothing_until_spoken_to():
    assert script() == []


@pytest.mark.parametrize("name", ["uci", "ugi"])
def test_the_handshake(name):
    lines = script(name, "isready", f"{name}newgame", "quit")
    assert lines[0].startswith("id name Crownhead")
    assert "option name Threads type spin default 1 min 1 max 512" in lines
    assert lines[-2:] == [f"{name}ok", "readyok"]


def test_every_option_takes_its_own_default():
    declared = [re.match(r"option name (\S+) .*?default (\S+)", line) for line in script("uci")]
    settings = [f"setoption name {m[1].upper()} value {m[2]}" for m in declared if m]
    assert len(settings) > 5
    assert script(*settings, "isready") == ["readyok"]


def test_a_search_reports_each_depth_then_its_totals_and_move():
    *infos, best = script("position startpos", "go depth 12")
    assert all(INFO.fullmatch(line) for line in infos)
    assert [int(line.split()[2]) for line in infos] == [*range(1, 13), 12]
    pv = infos[-1].split(" pv ")[1].split()
    assert best == f"bestmove {pv[0]} ponder {pv[1]}"


def test_ugi_never_names_a_move_to_ponder():
    assert len(script("ugi", "go depth 5")[-1].split()) == 2


@pytest.mark.parametrize(
    "limit",
    [
        "nodes 1",
        "movetime 0",
        "movetime 20",
        "btime 100 wtime 100 binc 1 winc 1",
        "btime -5 wtime 100",
        "btime 100 wtime 100 movestogo 0",
        "p1time 100 p2time 9999999 p1inc 0 p2inc 0",
        "depth 9999 nodes 1000",
        "depth 0",
        "depth -1",
        "nodes 0",
        "movetime -1",
        "btime 100 wtime 100 binc -1 movestogo -1",
        "DEPTH 2 nodes 99999999999999999999",
        "wtime 100",
        "mate 2",
        "searchmoves depth 2",
    ],
)
def test_every_kind_of_limit_ends_in_a_legal_move(limit):
    fen = "B:W22-32:B1-11"
    with Conversation() as engine:
        engine.send(f"position fen {fen}", f"go {limit}")
        assert engine.until("bestmove")[-1].split()[1] in Board(fen).legal_moves


@pytest.mark.parametrize(
    ("arguments", "remark"),
    [
        ("depth 2 foo", "'foo'"),
        ("foo 3 depth 2", "'foo 3'"),
        ("searchmoves 9-13 foo depth 2", "'foo'"),
        ("dept 2", "'dept 2'; with no limit, the search runs until stop"),
    ],
)
def test_unknown_words_of_go_are_passed_over_and_named(arguments, remark):
    lines = script(f"go {arguments}")
    assert lines[0] == f"info string ignored {remark}"
    assert best_moves(lines)[0] in Board().legal_moves


def test_unknown_words_before_a_command_are_passed_over():
    lines = script("joho debug on", "register later", "a b Position StartPos MOVES 9-13", "fen")
    assert lines == script("position startpos moves 9-13", "fen")
    assert script("joho isready") == ["readyok"]


def test_the_words_of_a_comment_are_not_obeyed():
    *_, error, fen = script("isready", "# go on, then quit", "fen")
    assert "unknown command '#'" in error
    assert fen == f"fen {Board().fen()}"


def test_the_rest_of_a_mistyped_position_is_not_taken_for_a_command():
    error, fen = script("positon startpos moves 11-15", "fen")
    assert "unknown command 'positon'" in error
    assert fen == f"fen {Board().fen()}"


@pytest.mark.parametrize(
    ("fen", "move"),
    [
        # The usual search ends these lines where they enter the databases, with no count.
        ("B:W5,13,28:B6,K10,K27", "6-9"),
        ("B:W8,16,18:BK11,K12,25", "12x3"),
    ],
)
def test_go_mate_ends_at_the_mate_or_where_there_is_none(fen, move):
    set_up = "setoption name EgdbPieces value 5", f"position fen {fen}"
    lines = script(*set_up, "go mate 40")
    assert " score mate 3 " in lines[-2]
    assert best_moves(lines) == [move]
    *_, last, _ = script(*set_up, "go mate 2")
    assert last.startswith("info depth 4 ")
    assert " score cp " in last


def test_go_mate_asks_the_databases_and_leaves_the_usual_search_as_it_was():
    assert " score mate " in script("position fen B:WK29:BK1,K2", "go mate 40")[-2]
    assert " score cp " in script("position fen B:WK32:BK1", "go mate 40")[-2]
    after, fresh = script("go mate 1", "ucinewgame", "go depth 5"), script("go depth 5")
    assert after[-2].split(" nps ")[0] == fresh[-2].split(" nps ")[0]


def test_after_ugi_a_mate_counts_plies():
    assert " score mate 5 " in script("ugi", "position fen B:W5,13,28:B6,K10,K27", "go mate 3")[-2]
    assert " score mate -2 " in script("ugi", "position fen W:W29:B21,K22", "go depth 3")[-2]


@pytest.mark.parametrize(
    ("lines", "arguments", "from_book"),
    [
        (["uci"], [], True),
        (["ugi"], [], False),
        (["ugi", "uci"], [], True),
        (["ugi", "setoption name ownbook value true"], [], True),
        (["setoption name ownbook value true", "ugi"], [], True),
        (["ugi"], ["uci", "--option", "ownbook=true"], True),
    ],
)
def test_after_ugi_the_book_is_off_unless_the_user_has_asked_for_it(lines, arguments, from_book):
    assert (" nodes 0 " in script(*lines, "go nodes 500", arguments=arguments)[-2]) == from_book


def test_the_other_commands_of_ugi():
    lines = script("ugi", "options", "joho", "moves 11-15", "movelist", "perft 2", "split depth 1")
    end = lines.index("ugiok")
    options, answers = lines[2:end], lines[end + 1 :]
    assert "option name OwnBook type check default false" in options
    board = Board()
    board.push("11-15")
    assert answers == [
        *options,
        " ".join(["moves", *board.legal_moves]),
        f"nodes {board.perft(2)}",
        *(f"{move}: 1" for move in board.legal_moves),
        "nodes 7",
    ]


def test_a_count_of_plies_without_progress_is_echoed_if_it_was_given():
    lines = script("position fen B:WK32:BK1:H70 moves 1-5", "fen", "d")
    assert (lines[0], lines[-1]) == ("fen W:WK32:BK5:H71", "FEN: W:WK32:BK5:H71")
    assert script("position fen B:WK32:BK1 moves 1-5", "fen") == ["fen W:WK32:BK5"]


def test_searchmoves_and_multipv():
    lines = script("setoption name multipv value 3", "go searchmoves 9-13 12-16 depth 4")
    assert {line.split(" pv ")[1].split()[0] for line in lines[:-1]} == {"9-13", "12-16"}
    assert [line.split()[6] for line in lines[-3:-1]] == ["1", "2"]


def test_mate_counts_moves():
    assert " score mate 1 " in script("position fen B:W14,22:B9", "go depth 3")[-2]
    assert " score mate -1 " in script("position fen W:W29:B21,K22", "go depth 3")[-2]


def test_perft_counts_under_each_move_before_readyok():
    *moves, total, ready = script("go perft 7", "isready")
    assert "11-15: 20633" in moves
    assert (len(moves), total, ready) == (7, "nodes 179740", "readyok")


@pytest.mark.parametrize(
    ("position", "answers"),
    [
        ("position startpos moves 11-15", ["false", "false", "none"]),
        ("position fen B:W22:B", ["true", "true", "p2win"]),
        ("position fen W:W29:B22,25", ["false", "true", "p1win"]),
        (SHUFFLE, ["true", "true", "draw"]),
    ],
)
def test_queries(position, answers):
    lines = script(position, "query p1turn", "query gameover", "query result")
    assert lines == [f"response {answer}" for answer in answers]


def test_draw_plies_applies_to_the_position_in_hand():
    lines = script(
        "position fen B:WK32:BK1 moves 1-5 32-28",
        "query result",
        "setoption name DrawPlies value 2",
        "query result",
    )
    assert lines == ["response none", "response draw"]


def test_the_commands_that_describe_a_position():
    lines = script("position fen b:w26,27:bk22.", "moves", "fen", "d", "eval", "help")
    assert lines[:2] == ["moves 22x31x24", "fen B:W26,27:BK22"]
    assert "Black to move" in lines
    assert starting("  total", lines)
    assert starting("go perft", lines)


def test_a_position_drawn_by_rule_still_gets_a_move():
    assert best_moves(script(SHUFFLE, "go depth 4"))[0] in ("1-5", "1-6")


def test_a_finished_game_does_not_get_the_last_search_s_move():
    lines = script("go depth 4", "position fen W:W29:B22,25", "go depth 4")
    assert best_moves(lines)[1] == "(none)"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("position startpos moves 11-15 11-15", "move 2 of the list: 11-15 is illegal"),
        ("position startpos moves 11-15 22-18 9-13", "15x22 is compulsory"),
        ("position fen B:W14,15,22,23:B10,11 moves 10x26", "10x17x26 or 10x19x26"),
        ("position fen W:W21,33:B1", "no square 33"),
        ("position startpos 11-15", "startpos or fen"),
        ("position", "startpos or fen"),
        ("moves 11-15 11-15", "move 2 of the list"),
        pytest.param("position startpos moves" + " 11-15" * 200_000, "1 MiB", id="too long"),
    ],
)
def test_a_refused_position_gets_no_move_until_a_good_one_comes(line, cause):
    lines = script(line, "ucinewgame", "go depth 2", "position startpos", "go depth 2")
    assert lines[0].startswith("info string error: ")
    assert cause in lines[0]
    assert lines[1].startswith("info string error: ")
    assert lines[2] == "bestmove (none)"
    assert best_moves(lines)[1] in Board().legal_moves


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("depth", "depth needs a whole number"),
        ("movetime soon", "movetime needs a whole number"),
        ("searchmoves 1-5 depth 2", "1-5 is illegal"),
        ("perft 999", "at most 64"),
    ],
)
def test_a_go_that_cannot_be_read_gets_one_error_and_no_move(arguments, cause):
    error, best = script(f"go {arguments}")
    assert error.startswith("info string error: ")
    assert cause in error
    assert best == "bestmove (none)"


def test_bad_lines_get_one_error_each_and_change_nothing():
    bad = [
        "frobnicate",
        b"\xff\x80 \x1b",
        "query",
        "setoption",
        "setoption name MultiPV",
        "setoption name MultiPV value -1",
        "setoption name Nonesuch value 1",
    ]
    lines = script("setoption name MultiPV value 2", *bad, "go depth 1")
    assert starting("info string error: ", lines) == lines[: len(bad)]
    assert " multipv 2 " in lines[-2]


def test_another_game_begins_even_after_a_refused_position():
    lines = script("position fen nonsense", "setoption name Game value connect4", "moves")
    assert sorted(lines[-1].split()[1:]) == list("1234567")


def test_a_damaged_book_on_the_command_line_is_reported(tmp_path):
    (tmp_path / "bad.book").write_text("bad")
    lines = script("isready", arguments=["uci", "--option", f"BookFile={tmp_path / 'bad.book'}"])
    assert "bad.book" in lines[0]
