"""The analysis of whole games.

Each position is searched only for the moves that were not played. The move that was played takes
its value from the position that follows, from the end of the game backwards. So a trap too deep for
the search is still laid at the door of the move that walked into it.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache

from crownhead.analysis.decision import with_decision
from crownhead.analysis.findings import Findings, Question, examine
from crownhead.analysis.position import Judge, PositionAnalysis
from crownhead.board import Position
from crownhead.engine import Engine
from crownhead.games import get_game
from crownhead.limit import Limit
from crownhead.pdn import Node, Record
from crownhead.search.control import SearchControl

MAX_TURNING_POINTS = 5
MAX_CHECKS = 4


def analyse_game(
    engine: Engine,
    record: Record,
    limit: Limit,
    *,
    all_moves: bool = False,
    prove: float = 0,
    control: SearchControl | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> list[PositionAnalysis]:
    """The position before each move of the main line; for a record with no moves, its start.

    The game is under the engine's DrawPlies. The prover has `prove` seconds for each position.
    `on_progress` hears how many searches are done, and of how many.
    Raises LimitError if `limit` is endless.
    """
    inquiry = Inquiry(record, int(engine.options["DrawPlies"]), judge_for(engine, record.game))
    waiting, done = deque(enumerate(inquiry.asked)), 0
    while waiting:
        place, question = waiting.popleft()
        found = examine(engine, question, limit, all_moves, prove=prove, control=control)
        waiting += inquiry.take(place, found)
        done += 1
        if on_progress:
            on_progress(done, done + len(waiting))
    return inquiry.positions


class Inquiry:
    """The questions about one game, whoever answers them, and at last its analysis.

    A search that misses a loss makes a later move look like the deciding one. So the position of
    an estimated deciding move is searched again, and the game judged anew. The prover tries that
    position too, and if it succeeds all the later ones, which show whether the move was the last.
    """

    def __init__(self, record: Record, draw_plies: int, judge: Judge) -> None:
        self.asked = questions(record, draw_plies)
        #: What `analyse_game` gives; empty while any question is open.
        self.positions: list[PositionAnalysis] = []
        self._record, self._judge = record, judge
        self._findings: dict[int, Findings] = {}

    def take(self, place: int, findings: Findings) -> list[tuple[int, Question]]:
        """Note the answer to `asked[place]`, and return the questions that it raises."""
        self._findings[place] = findings
        if len(self._findings) < len(self.asked):
            return []
        found = [self._findings[place] for place in range(len(self.asked))]
        positions = conclude(self._record, self.asked, found, self._judge)
        raised = self._sequels(found) or self._check(positions)
        for place, question in raised:
            self.asked[place] = question
            del self._findings[place]
        if not raised:
            self.positions = positions
        return raised

    def _check(self, positions: list[PositionAnalysis]) -> list[tuple[int, Question]]:
        if sum(question.is_check for question in self.asked) >= MAX_CHECKS:
            return []
        moves = ((place, question) for place, question in enumerate(self.asked) if question.played)
        return [
            (place, question._replace(is_check=True, wants_proof=True))
            for (place, question), position in zip(moves, positions, strict=False)
            if position.decisive and not (position.is_proved or question.is_check)
        ]

    def _sequels(self, found: list[Findings]) -> list[tuple[int, Question]]:
        """The open positions after the first check that was proved."""
        sequels, follows_proof = [], False
        for place, (question, findings) in enumerate(zip(self.asked, found, strict=True)):
            is_open = findings.candidates and not (findings.is_proved or question.wants_proof)
            if follows_proof and is_open:
                sequels.append((place, question._replace(wants_proof=True)))
            follows_proof |= question.is_check and findings.is_proved
        return sequels


def judge_for(engine: Engine, game: str) -> Judge:
    return Judge(get_game(game).evaluation(engine.options, None))


def analyse_position(
    engine: Engine,
    board: Position,
    limit: Limit,
    played: str | None = None,
    *,
    all_moves: bool = False,
    prove: float = 0,
) -> PositionAnalysis:
    """Find the best move, and judge `played` against it, under the board's history and rules.

    Raises LimitError or a MoveError.
    """
    if isinstance(board, str):
        board = engine.new_board(board)
    end = board.copy()
    if played is not None:
        end.push(played)
    nodes = [Node(str(move)) for move in end.move_stack]
    record = Record({}, board.root().fen(count=True), nodes, end.result(), game=board.game.name)
    asked = questions(record, board.draw_plies)[board.ply() :]
    findings = [examine(engine, question, limit, all_moves, prove=prove) for question in asked]
    [position] = _judge_backwards(asked, findings, judge_for(engine, record.game))
    return position._replace(fen=board.fen(count=board.starts_with_count))


def questions(record: Record, draw_plies: int) -> list[Question]:
    """One for each move of the main line, and one wherever play breaks off."""
    draw_plies, heeds_repetition = _rules_applied(record, draw_plies)
    board, asked = record.start(), []
    start, history = "", list[str]()

    def ask(played: str | None = None) -> None:
        nonlocal start
        if not (board.ply() and board.state.reversible_plies() and heeds_repetition):
            start = board.fen(count=draw_plies > 0)
            history.clear()
        asked.append(Question(record.game, start, " ".join(history), draw_plies, played))

    for node in record.nodes:
        ask(node.move)
        board.push(node.move)
        history.append(node.move)
        if node.setup:
            ask()
            board.set_fen(node.setup)
    ask()
    return asked


def _rules_applied(record: Record, draw_plies: int) -> tuple[int, bool]:
    """The no-progress rule, and whether a third repetition draws.

    Old games and published problems go on where one of these would have ended them. Such a record
    was not played under that rule, so none of its moves is judged by it.
    """
    board = record.start()
    counts, occurrences = [0], [0]
    for node in record.nodes:
        counts.append(board.state.reversible_plies())
        occurrences.append(board.state.occurrences())
        board.push(node.move)
        if node.setup:
            board.set_fen(node.setup)
    end = board.state
    if record.result in ("1-0", "0-1") and end.outcome() is None:
        counts.append(end.reversible_plies())
    # A repetition has to be claimed, so it ends only a game that is recorded as drawn.
    if record.result != "1/2-1/2":
        occurrences.append(end.occurrences())
    return draw_plies if max(counts) < draw_plies else 0, max(occurrences) < 3


def conclude(
    record: Record, asked: Sequence[Question], findings: Sequence[Findings], judge: Judge
) -> list[PositionAnalysis]:
    """The verdicts on a game, from the findings for its questions."""
    boards = (board for board, _ in record.walk()) if record.nodes else [record.start()]
    positions = [
        position._replace(fen=board.fen(count=board.starts_with_count))
        for position, board in zip(_judge_backwards(asked, findings, judge), boards, strict=True)
    ]
    for place in range(balloted_plies(record)):
        if not positions[place].forced:
            positions[place] = positions[place].as_ballot()
    return with_decision(positions, record.result)


def balloted_plies(record: Record) -> int:
    """How many of the first moves lead, in any order, to a position of the game's usual deck."""
    ballots, board, plies = _ballot_positions(record.game), record.start(), 0
    if board.fen() != board.game.start_fen:
        return 0
    for node in record.nodes[: max((ply for ply, _ in ballots), default=0)]:
        board.push(node.move)
        if (board.ply(), board.fen()) in ballots:
            plies = board.ply()
        if node.setup:
            break
    return plies


@cache
def _ballot_positions(game: str) -> frozenset[tuple[int, str]]:
    """Those on the way too: older games had a shorter ballot."""
    found = set()
    for ballot in next(iter(get_game(game).decks().values()), list)():
        board = ballot.board(game)
        while board.ply():
            found.add((board.ply(), board.fen()))
            board.pop()
    return frozenset(found)


def _judge_backwards(
    asked: Sequence[Question], findings: Sequence[Findings], judge: Judge
) -> list[PositionAnalysis]:
    """The positions in which a move was played; or else the one position."""
    positions, after = [], None
    for question, found in zip(asked[::-1], findings[::-1], strict=True):
        after = judge(question, found, after if question.played else None)
        if question.played or len(asked) == 1:
            positions.append(after)
    return positions[::-1]


def turning_points(positions: Sequence[PositionAnalysis]) -> list[int]:
    """The places in `positions` of the deciding move and the costliest errors, in order of play."""
    places = [place for place, position in enumerate(positions) if position.turns_game]
    places.sort(key=lambda place: (not positions[place].decisive, -positions[place].cost))
    return sorted(places[:MAX_TURNING_POINTS])
