"""The checker takes sound proofs, and refuses every kind of change that spoils one."""

import pytest
from hypothesis import given

from crownhead import BLACK, WHITE, Board, DataFileError
from crownhead.endgames import Endgames
from crownhead.proofs import Proof, UnsoundProofError
from crownhead.proofs.bounds import Claim
from crownhead.proofs.strategy import LINE, Strategy, open_line, split
from crownhead.proofs.walking import after, children
from support import plain_checkers as plain
from support.proofs import DRAW, EXCHANGE, LONG_LOSS, SHORT_WIN, proof_of

FOUR, NONE = Endgames(max_pieces=4), Endgames(max_pieces=0)


def lines_of(strategy):
    return list(split(strategy.lines()))


def line(board, move):
    def occupied(position):
        return sum(1 << square - 1 for square in position.piece_map())

    changed = occupied(board) ^ occupied(after(board, move))
    return LINE.pack(*LINE.unpack(open_line(board))[:3], changed)


def check(fen, claim, lines, endgames=FOUR):
    Proof(Board(fen), endgames.pieces, [Strategy.of_lines(claim, sorted(lines))]).check(endgames)


@pytest.mark.parametrize("fen", [SHORT_WIN, LONG_LOSS, DRAW])
def test_any_reply_left_out_is_noticed(fen):
    for strategy in proof_of(fen).strategies:
        lines = lines_of(strategy)
        check(fen, strategy.claim, lines)
        for number in range(0, len(lines), len(lines) // 20 + 1):
            with pytest.raises(UnsoundProofError, match="no move is given"):
                check(fen, strategy.claim, lines[:number] + lines[number + 1 :])


def test_a_wrong_leaf_is_noticed():
    holding = proof_of(EXCHANGE).strategies[0]
    with pytest.raises(UnsoundProofError, match="ends in a worse result"):
        check(EXCHANGE, holding.claim._replace(wins=True), lines_of(holding))
    # White gives its only king away.
    board = Board("W:WK22:BK14")
    with pytest.raises(UnsoundProofError, match="worse result at W:W:BK23"):
        check(board.fen(), Claim(WHITE, wins=False), [line(board, "22-18")], NONE)


def test_a_cycle_holds_but_does_not_win():
    fen = "W:WK1:BK32"
    holding = proof_of(fen, 0).strategies[1]
    check(fen, Claim(WHITE, wins=False), lines_of(holding), NONE)
    with pytest.raises(UnsoundProofError, match="cycle"):
        check(fen, Claim(WHITE, wins=True), lines_of(holding), NONE)


def test_a_line_that_play_cannot_reach_is_checked_too():
    (strategy,) = proof_of(SHORT_WIN).strategies
    for extra, flaw in [
        (line(Board(), "11-15"), "no move is given"),
        (open_line(Board()), "illegal"),
        (LINE.pack(1 << 31, 1 << 9, 0, 3), "impossible"),
        (lines_of(strategy)[0], "out of order"),
    ]:
        with pytest.raises(UnsoundProofError, match=flaw):
            check(SHORT_WIN, strategy.claim, [*lines_of(strategy), extra])


def test_a_proof_needs_the_databases_that_it_was_made_with():
    with pytest.raises(
        UnsoundProofError, match="made with databases of 4 pieces, and these have 3"
    ):
        proof_of(DRAW).check(Endgames(max_pieces=3))
    proof_of(DRAW).check(Endgames())


@given(plain.positions())
def test_its_own_rules_give_the_same_replies(position):
    """With a line for all of the replies but one, it asks for a line for just that one."""
    from crownhead.ext.checkers.proofs.checker import Checker, FlawError

    board = Board(plain.fen(*position))
    replies = {open_line(child): child for _, child in children(board) if child.legal_moves}
    for missing, child in replies.items():
        others = b"".join(sorted(replies.keys() - {missing}))
        checker = Checker(others, child.turn.value, False, NONE.address(), int)
        with pytest.raises(FlawError) as flaw:
            checker.check_from(*board.state.fields()[:4])
        is_missed = flaw.value.args[0] == "no move is given"
        assert flaw.value.args[1][:4] == child.state.fields()[:4] or not is_missed
        assert is_missed or len(replies) < len(board.legal_moves)


def test_the_export_passes_a_plain_checker():
    strategies = {}
    for text in proof_of(DRAW).export():
        if text.startswith("strategy"):
            moves = strategies[text] = {}
        else:
            moves.update([text.split()])
    assert list(strategies) == ["strategy black holds", "strategy white holds"]
    for side, moves in zip("bw", strategies.values(), strict=True):
        stack, seen = [(Board(DRAW).piece_map(), "b")], set()
        while stack:
            pieces, turn = stack.pop()
            if (fen := plain.fen(pieces, turn)) in seen:
                continue
            seen.add(fen)
            following = plain.successors(pieces, turn)
            if len(pieces) <= 4 or not following:
                result = FOUR.probe(Board(fen)).result if following else "loss"
                assert result != ("loss" if turn == side else "win")
            else:
                chosen = [following[moves[fen]]] if turn == side else following.values()
                stack += ((next_pieces, plain.opponent(turn)) for next_pieces in chosen)
        assert moves.keys() <= seen


def test_a_file_keeps_a_proof_and_is_refused_when_damaged(tmp_path):
    proof, path = proof_of(DRAW), tmp_path / "draw.proof"
    proof.save(path)
    assert list(Proof.open(path).export()) == list(proof.export())
    data = path.read_bytes()
    for damaged, cause in [
        (data[:-1], "truncated"),
        (data[:300] + bytes([data[300] ^ 1]) + data[301:], "damaged"),
        (data[:8] + b"\2" + data[9:], "newer"),
        (b"strategy black holds\n", "not a Crownhead proof"),
    ]:
        path.write_bytes(damaged)
        with pytest.raises(DataFileError, match=f"draw.proof .*{cause}"):
            Proof.open(path)


@pytest.mark.parametrize("claims", [[], [Claim(BLACK, True), Claim(WHITE, False)]])
def test_a_file_must_make_one_claim(tmp_path, claims):
    Proof(Board(), 4, [Strategy(claim, b"") for claim in claims]).save(tmp_path / "a.proof")
    with pytest.raises(DataFileError, match="no one claim"):
        Proof.open(tmp_path / "a.proof")
