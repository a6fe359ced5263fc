import functools
import itertools
from random import Random

import pytest

from crownhead import Board, Engine, Limit, SearchControl
from crownhead.endgames import Endgames, files
from crownhead.endgames.catalogue import Catalogue
from crownhead.endgames.checking import plan_checks, run_checks
from crownhead.endgames.material import Material
from crownhead.endgames.playouts import longest_wins, play_out, random_wins
from support.endings import fen_of, random_board

INSTANT = Limit(time=1e-6)
SPOILED_BY_THE_RULE = "B:W29,K1,K3:BK2,K20,K22"
# Black needs 33 plies to take the king.
LONG_CHASE = "B:WK10:BK2,K9"
TWO_KINGS_AGAINST_ONE = Material(0, 2, 0, 1)


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue([files.SHIPPED_FOLDER])


@pytest.fixture
def stopped():
    control = SearchControl()
    control.stop()
    return control


def remove(folder, *kinds):
    for kind in kinds:
        for path in folder.glob(f"*{kind}"):
            path.unlink()


def play(board, choose, defender):
    """Black's moves by `choose`, each of which must keep the win."""
    while not board.outcome():
        is_blacks = board.turn.name == "BLACK"
        board.push(choose(board) if is_blacks else defender.advise(board, nodes=1).verdicts[0].move)
        assert defender.probe(board).result == ("loss" if is_blacks else "win")
    return board.result()


@functools.cache
def plain_plies_to_progress(endgames):
    """Of Black's wins with two kings against one, by backing up one ply at a time."""
    successors = {}
    for (*kings, other), turn in itertools.product(itertools.permutations(range(1, 33), 3), "BW"):
        state = Board(fen_of(TWO_KINGS_AGAINST_ONE, [*kings, other], turn)).state
        if kings[0] < kings[1]:
            successors[state.fields()[:4]] = after = []
            for move in state.moves():
                state.push(move.encode())
                fields = state.fields()
                after.append(
                    fields[:4] if fields[4] else endgames.wdl(fields) == 2 * (turn == "W") - 1
                )
                state.pop()
    plies = {True: 0} | {key: 0 for key, after in successors.items() if key[3] and not after}
    for ply in itertools.count(1):
        found = [
            key
            for key, after in successors.items()
            if key not in plies and (all if key[3] else any)(map(plies.__contains__, after))
        ]
        if not found:
            break
        plies |= dict.fromkeys(found, ply)
    del plies[True]
    return plies


@pytest.mark.system
def test_plies_to_progress_agree_with_a_plain_solver_to_the_last_ply(catalogue):
    reader = catalogue.reader()
    prover, truths = catalogue.prover(reader), plain_plies_to_progress(reader)
    prover.set_game(80, [], bytearray(1))
    assert max(truths.values()) == 34
    for key, plies in truths.items():
        winning = key[3] == 0
        assert prover.mtc((*key, 0), winning) == plies + (plies % 2 == winning), key
        for left in {plies, plies - 1} - {0, -1}:
            assert prover.prove((*key, 80 - left), winning, 0, 10**6, 0)[0] == (left == plies), key


def test_the_longest_wins_of_six_pieces_are_won_with_no_time_and_no_memory(catalogue, shipped):
    engine = Engine(hash=1)
    for board in longest_wins(catalogue, 6)[:3]:
        loser = board.turn
        while not board.outcome():
            engine.new_game()
            if board.turn == loser:
                board.push(shipped.advise(board, nodes=1).verdicts[0].move)
            else:
                board.push(engine.play(board, INSTANT).move)
        assert board.outcome().winner == loser.other, board.root()


def test_random_wins_of_six_pieces_are_won(catalogue, shipped):
    games = play_out(random_wins(catalogue, 6, 8, seed=1), Endgames(), shipped)
    assert [game.ending for game in games] == ["won"] * 8


def test_a_playout_tells_a_missed_win_from_a_draw_by_rule(alone, shipped):
    remove(alone, files.PROGRESS, files.DISTANCES)
    boards = [Board(LONG_CHASE, draw_plies=rule) for rule in (33, 32)]
    games = play_out(boards, Endgames(alone), shipped)
    assert [game.ending for game in games] == ["missed", "drawn by rule"]


def test_a_stopped_winner_still_finds_the_way(alone, shipped, stopped):
    remove(alone, files.DISTANCES)
    endgames = Endgames(alone)

    def choose(board):
        return endgames.advise(board, control=stopped).verdicts[0].move

    assert play(Board(LONG_CHASE, draw_plies=34), choose, shipped) == "1-0"


def test_a_win_with_no_ply_to_spare_is_won_with_no_time_except_on_a_clock(alone, shipped):
    remove(alone, files.DISTANCES)
    engine, board = Engine(hash=1, egdb_path=str(alone)), Board(LONG_CHASE, draw_plies=33)
    assert not engine.search(board, Limit(black_clock=1e-6, white_clock=1)).score.is_proved()
    assert play(board, lambda board: engine.play(board, INSTANT).move, shipped) == "1-0"


def test_a_winner_who_has_dithered_steers_round_the_repeated_positions(alone, shipped):
    remove(alone, files.DISTANCES)
    engine, board = Engine(hash=1, egdb_path=str(alone)), Board(LONG_CHASE)
    line = shipped.advise(board).verdicts[0].line[:2]
    back = ["-".join(reversed(move.split("-"))) for move in line]
    for move in (*line, *back):
        board.push(move)
    assert play(board, lambda board: engine.play(board, INSTANT).move, shipped) == "1-0"


def test_six_pieces_are_sure_without_a_search_unless_a_man_is_in_the_corner(shipped, stopped):
    random, seen = Random(5), 0
    while seen < 40:
        board = random_board((1, 2, 2, 1), random)
        if board.legal_moves and not {4, 29} & board.piece_map().keys():
            worth = shipped.worth(board, control=stopped)
            assert worth.result == worth.probe.result, board
            seen += worth.result != "draw"


@pytest.mark.parametrize(("draw_plies", "result"), [(80, "draw"), (82, "win")])
def test_the_longest_stretch_of_six_pieces_is_too_long_for_the_rule(stopped, draw_plies, result):
    board = Board(SPOILED_BY_THE_RULE, draw_plies=draw_plies)
    assert Endgames().worth(board, control=stopped).result == result


def test_the_winner_makes_no_progress_that_starts_too_long_a_stretch(stopped):
    random, endgames, refusals = Random(6), Endgames(), 0
    for _ in range(200):
        board = random_board((2, 1, 0, 1), random)
        board.draw_plies = 8
        worths = endgames.worth_of_moves(board)
        crownings = [move for move in worths if crowns(board, move)]
        if any(worths[m].is_drawn_by_rule for m in crownings) and endgames.worth(board)[0] == "win":
            endgames.forget()
            hurried = endgames.advise(board, control=stopped).verdicts[0].move
            assert hurried not in crownings or worths[hurried].result == "win", board
            refusals += 1
    assert refusals


def crowns(board, move):
    after = board.copy()
    after.push(move)
    return after.state.fields()[2].bit_count() > board.state.fields()[2].bit_count()


def test_of_equal_ways_to_progress_the_winner_takes_one_that_costs_nothing(shipped):
    board = Board("B:WK23,K32:B1,2,14,15")
    assert {shipped.probe_moves(board)[move].result for move in ("14-18", "1-5")} == {"win"}
    board.push(shipped.advise(board).verdicts[0].move)
    assert board.state.is_quiet()


def test_a_move_that_ends_the_game_is_mate_without_distances():
    info = Engine(hash=1).search(Board("B:W5:B1,2,3,4,K9"), INSTANT).info
    assert info.score.is_proved()


def test_the_line_of_a_win_without_distances_runs_through_the_next_progress(catalogue, shipped):
    plies, _ = catalogue.slowest_losses[Material(2, 1, 0, 3)]
    board = longest_wins(catalogue, 6)[1]
    assert board.state.reversible_plies() == 80 - plies
    counts = []
    for move in shipped.advise(board).verdicts[0].line:
        board.push(move)
        counts.append(board.state.reversible_plies())
    assert counts.index(0) + 1 in (plies - 1, plies)
    assert board.state.is_quiet()


def test_without_plies_to_progress_a_search_finds_the_way_and_is_followed(alone, shipped, stopped):
    remove(alone, files.PROGRESS, files.DISTANCES)
    endgames, board = Endgames(alone), Board(LONG_CHASE)
    assert endgames.worth(board, control=stopped).result is None
    assert endgames.worth(board).result == "win"

    def choose(board):
        return endgames.advise(board, control=stopped).verdicts[0].move

    assert play(board, choose, shipped) == "1-0"


def test_a_damaged_block_is_named_and_never_costs_the_win(tmp_path, monkeypatch, shipped):
    for path in files.SHIPPED_FOLDER.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes())
    data = bytearray((damaged := tmp_path / "0m3k-1m2k.mtc").read_bytes())
    data[4096:-1024:1000] = bytes(byte ^ 1 for byte in data[4096:-1024:1000])
    damaged.write_bytes(data)
    monkeypatch.setattr(files, "SHIPPED_FOLDER", tmp_path)
    endgames, board = Endgames(tmp_path), Board(SPOILED_BY_THE_RULE, draw_plies=20)
    play(board, lambda board: endgames.advise(board, seconds=0).verdicts[0].move, shipped)
    assert endgames.problems == [str(files.damaged(damaged))]


@pytest.mark.parametrize("section", range(3, 6))
def test_a_crafted_file_crashes_nothing_and_fails_verification(alone, shipped, section):
    remove(alone, files.DISTANCES)
    path, random = alone / "0m2k-0m1k.mtc", Random(section)
    database = files.open_database(path, TWO_KINGS_AGAINST_ONE, bytearray(1))
    summary, sections = database.summary, [bytes(part) for part in database.sections]
    del database
    sections[section] = random.randbytes(len(sections[section]))
    files.write_database(path, TWO_KINGS_AGAINST_ONE, summary, [[part] for part in sections])
    endgames = Endgames(alone)
    play(Board(LONG_CHASE), lambda b: endgames.advise(b, seconds=0).verdicts[0].move, shipped)
    catalogue = Catalogue([alone], 3)
    checks = [check for check in plan_checks(catalogue, None) if check.path == path]
    is_wrong = any(finding.problem for finding in run_checks(catalogue, checks, 1))
    assert is_wrong or catalogue.notice_damage()
