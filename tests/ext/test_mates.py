"""Every `mate` that the tree search says, against a brute force that knows the draw rules."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from crownhead import Board, Engine, IllegalMoveError, Limit
from crownhead.score import MATE_SCORE
from support import plain_checkers as plain

# Longer claims take the brute force too long.
MAX_PLIES = 13
ALGORITHMS = ("best", "minimax", "alphabeta", "negascout", "mtdf")


@cache
def successors(position):
    """Each move, with the position after it and whether the no-progress count runs on."""
    pieces, turn = dict(position[0]), position[1]
    return {
        move: (
            (frozenset(after.items()), plain.opponent(turn)),
            "-" in move and pieces[int(move.split("-")[0])].isupper(),
        )
        for move, after in plain.successors(pieces, turn).items()
    }


class Game:
    """A board, and beside it the same game by the plain rules."""

    def __init__(self, start, count=0, moves=(), draw_plies=80):
        fen = f"{plain.fen(dict(start[0]), start[1])}:H{count}"
        self.board = Board(fen, draw_plies=draw_plies)
        self.position, self.count, self.seen = start, count, Counter([start])
        for move in moves:
            self.board.push(move)
            self.position, self.count = self.after(self.position, self.count, move)
            self.seen[self.position] += 1
        self.ends = cache(self._ends)

    @staticmethod
    def after(position, count, move):
        child, runs_on = successors(position)[move]
        return child, count + 1 if runs_on else 0

    def _ends(self, position, count, plies, mover_wins):
        # The quickest win repeats no position of its own, so only the game's repetitions matter.
        if not successors(position):
            return not mover_wins
        if not plies or self.seen[position] >= 2 or 0 < self.board.draw_plies <= count:
            return False
        return (any if mover_wins else all)(
            self.ends(*self.after(position, count, move), plies - 1, not mover_wins)
            for move in successors(position)
        )

    def check(self, line):
        """Whether the line claims a mate that could be checked. It must then be true."""
        plies = MATE_SCORE - abs(line.score)
        if plies > MAX_PLIES:
            return False
        loses_anyhow = line.score < 0 and line.multipv == 1
        for move in successors(self.position) if loses_anyhow else line.pv[:1]:
            child = self.after(self.position, self.count, move)
            assert self.ends(*child, plies - 1, line.score < 0), (self.board.starting_fen, line)
        return True

    def search(self, engine, limit, multipv=1):
        """The number of mates that were claimed and checked."""
        lines = []
        lines += engine.search(self.board, limit, multipv=multipv, on_info=lines.append).lines
        return sum(map(self.check, lines))


def new_engine(**options):
    return Engine(hash=1, egdb_pieces=0, **options)


def decided_endings(seed, count, kinds=("BBW", "BBW", "BBBW", "BBbW", "BBWw")):
    """Positions with a mate of some length, and its plies."""
    random, engine = Random(seed), new_engine()
    while count:
        kind = random.choice(kinds)
        pieces = dict(zip(random.sample(range(5, 29), len(kind)), kind, strict=True))
        start = frozenset(pieces.items()), random.choice("bw")
        engine.new_game()
        plies = MATE_SCORE - abs(engine.search(Game(start).board, Limit(depth=14)).score)
        if 6 <= plies <= 11:
            count -= 1
            yield start, plies


def primed(engine, board):
    """The engine, with a table full of this board's mates."""
    engine.new_game()
    engine.search(board, Limit(depth=16), multipv=8)
    return engine


def search_briefly(game, engine):
    """Also with stops on a fail-high, where the score comes straight from the table."""
    limits = [*(Limit(nodes=nodes) for nodes in range(100, 700, 75)), Limit(depth=8)]
    return sum(game.search(engine, limit, 1 + index % 2) for index, limit in enumerate(limits))


def test_a_mate_from_another_no_progress_count_is_not_believed():
    engine, checked = new_engine(), 0
    for start, plies in decided_endings(1, 12):
        primed(engine, Game(start).board)
        for plies_left in range(plies, 4, -1):
            checked += search_briefly(Game(start, 80 - plies_left), engine)
    assert checked > 100


@pytest.mark.parametrize("draw_plies", [80, 3])
def test_a_draw_by_no_progress_does_not_hide_a_mate_where_there_is_time(draw_plies):
    engine = new_engine()
    for start, plies in decided_endings(2, 9):
        too_late = Game(start, max(0, draw_plies - plies + 4), draw_plies=draw_plies)
        engine.new_game()
        engine.search(too_late.board, Limit(depth=40, nodes=300_000))
        assert Game(start).search(engine, Limit(depth=20))


def test_threads_find_the_mates_that_the_no_progress_count_allows_and_no_others():
    engine = new_engine(threads=2)
    for start, plies in decided_endings(5, 9):
        for plies_left in (80, plies, plies - 2):
            engine.new_game()
            checked = Game(start, 80 - plies_left).search(engine, Limit(depth=24))
            assert checked or plies_left < 80


def backwards(move):
    return "-".join(reversed(move.split("-")))


def game_that_has_seen_twice(start, line):
    """A game of kings that has been twice at the end of `line`, and then went back to `start`."""
    *_, first, second = line
    there_and_back = [backwards(first), backwards(second), first, second]
    pairs = zip(line[-2::-2], line[::-2], strict=True)
    try:
        moves = [*there_and_back, *(backwards(move) for pair in pairs for move in pair)]
        game = Game(Game(start, moves=line).position, moves=moves)
    except (KeyError, IllegalMoveError):
        return None
    return game if game.position == start else None


def repeating_games(seed, count):
    for start, _ in decided_endings(seed, count, ["BBW"]):
        for info in new_engine().search(Game(start).board, Limit(depth=14), multipv=2).lines:
            for plies in (2, 4, 6):
                if len(info.pv) > plies + 2:
                    yield from filter(None, [game_that_has_seen_twice(start, info.pv[:plies])])


def test_a_mate_through_a_position_that_would_now_repeat_is_not_believed():
    engine, checked = new_engine(), 0
    for game in repeating_games(3, 12):
        checked += search_briefly(game, primed(engine, Board(game.board.fen())))
    assert checked > 100


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_search_that_is_stopped_anywhere_claims_no_more_than_it_knows(algorithm):
    random, engine, checked = Random(4), new_engine(algorithm=algorithm), 0
    for _ in range(25):
        pieces = dict(zip(random.sample(range(5, 29), 4), "BBbW", strict=True))
        game = Game((frozenset(pieces.items()), "w"))
        for nodes in range(2, 400, 7) if game.board.legal_moves else ():
            engine.new_game()
            checked += game.search(engine, Limit(nodes=nodes), multipv=1 + nodes % 2)
    assert checked > 50


def test_a_stop_after_the_first_move_has_lost_is_no_loss_of_the_game():
    # The position is level, but the move that a shallow search likes loses by the databases.
    board, engine = Board("B:WK6,14,16,27:B12,K19,22"), Engine(hash=1)
    for nodes in range(20, 300, 5):
        engine.new_game()
        assert engine.search(board, Limit(nodes=nodes)).score > -1000
