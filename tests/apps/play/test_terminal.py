import os
import re
from contextlib import contextmanager

import pexpect
import pytest

from crownhead import Board, pdn
from crownhead.games import GAME_NAMES
from support.process import COMMAND, PATIENCE, run

TERMINAL = ["play", "--terminal", "--movetime", "20", "--seed", "1"]
PROMPT = r"(Black|White|Red|Yellow|First|Second|Game over)> "


class Player:
    def __init__(self, child):
        self.child = child
        self.screen = self._read()

    def _read(self):
        self.child.expect(PROMPT)
        self.raw, self.prompt = self.child.before, self.child.match[1]
        return " ".join(re.sub(r"\x1b\[[0-9;?]*[a-z]", "", self.raw).split())

    def type(self, line):
        """What is printed in answer, without its colours and line breaks."""
        self.child.sendline(line)
        return self._read().removeprefix(line).strip()


@contextmanager
def playing(*arguments, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    child = pexpect.spawn(
        COMMAND[0],
        [*COMMAND[1:], *TERMINAL, *arguments],
        env=inherited | {"TERM": "xterm-256color"} | variables,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    child.delaybeforesend = None
    with child:
        yield Player(child)
        child.sendline("quit")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0


@pytest.mark.parametrize("game", GAME_NAMES)
def test_each_game_is_played_to_its_end_on_a_coloured_board(game):
    with playing("--game", game, "--level", "easy") as player:
        assert re.search(r"\x1b\[[0-9;]*(48;[25];|36m)", player.raw)
        while player.prompt != "Game over":
            screen = player.type(player.type("moves").split()[0])
        [record] = pdn.parse(re.sub(r"^pdn ", "", player.type("pdn")))
        board = record.board()
        winner = board.outcome().winner
        assert (f"{board.game.player_names[winner.value]} wins." if winner else "Draw.") in screen
        assert "The game is over" in player.type("hint")
        assert "you (" in player.type("new")
        assert player.prompt == board.game.player_names[0]


def test_undo_redo_and_hint():
    with playing() as player:
        assert "no move to undo" in player.type("undo")
        reply = re.search(r"Crownhead plays (\S+)\.", player.type("11 15"))[1]
        after = player.type("fen")
        assert f"Took back 11-15 and {reply}." in player.type("undo")
        assert player.type("fen") == Board().fen()
        assert player.type("hint").removeprefix("Hint: ") in Board().legal_moves
        player.type("redo")
        assert player.type("fen") == after
        assert "no move to redo" in player.type("redo")


def test_a_refused_move_is_explained_and_changes_nothing():
    fen = "B:W14,15,22,23:B1,10,11"
    with playing("--fen", fen, "--side", "both") as player:
        assert "Captures are compulsory" in player.screen
        assert "compulsory" in player.type("1-5")
        assert re.search("ambiguous.*10x17x26 or 10x19x26", player.type("10x26"))
        assert "'[bold]what' is not a move" in player.type("[bold]what")
        assert "Level must be" in player.type("level god")
        assert "no game is called" in player.type("game chess")
        assert set(re.findall(r"11x\w+", player.type("11"))) == {"11x18x25", "11x18x27"}
        assert player.type("fen") == fen
        assert "Crownhead" not in player.type("10 17 26")
        assert player.prompt == "White"


def test_the_game_the_side_and_the_start_can_be_changed():
    with playing("--side", "white", "--start", "eight-men", NO_COLOR="1") as player:
        assert "Crownhead plays" in player.screen
        assert "48;" not in player.raw
        assert player.screen.count(" w") == 8
        assert "no move to undo" in player.type("undo")
        assert "first-position" in player.type("help")
        assert "Ballot" in player.type("new ballot")
        assert "no move to undo" in player.type("undo")
        assert "Crownhead plays" in player.type("side black")
        assert "level hard" in player.type("level hard")
        assert "Crownhead (Yellow, hard)" in player.type("game connect4")
        assert "Four in a line" in player.type("rules")
        assert "first-position" not in player.type("help")


def test_flip_turns_the_board():
    def numbers(screen):
        return [int(number) for number in re.findall("[0-9]+", screen)]

    with playing() as player:
        assert numbers(player.type("board")) == list(range(32, 0, -1))
        assert numbers(player.type("flip")) == list(range(1, 33))


def test_piped_input_plays_and_its_end_quits():
    arguments = ["--game", "connect4", "--width", "9", "--height", "4", "--side", "both"]
    done = run(*TERMINAL, *arguments, stdin=b"\xef\xbb\xbf9\r\n\xff\n\nfen\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "---------/---------/---------/--------X O" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--terminal", "--side", "blue"], "'blue'"),
        (["--terminal", "--fen", "W:W21:B21"], "square 21 is given twice"),
        (["--terminal", "--width", "9"], "need --game connect4"),
        (["--level", "hard"], "--level needs --terminal"),
    ],
)
def test_bad_options_get_one_line(arguments, cause):
    done = run("play", *arguments)
    assert done.returncode == 1
    assert cause in done.stderr
    assert len(done.stderr.splitlines()) == 1
