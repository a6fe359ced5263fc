"""Runs a game's exact solver."""

from crownhead.games.base import Answer, Game, Solution
from crownhead.results import Info, PlayResult
from crownhead.search.memory import hash_refusal
from crownhead.search.request import Request, Search

# For guessing what a solver can finish in a given time; the guess is only used to decide to try.
NODES_PER_SECOND = 10_000_000
# In play the solver may use this share of the move's limits, which leaves the search the rest.
SHARE_IN_PLAY = 0.6


class ExactSearch:
    """A game's solver with its table."""

    def __init__(self, game: Game, hash_mib: int) -> None:
        assert game.solver
        self.game = game
        self.hash_mib = hash_mib
        try:
            self._solver = game.solver(hash_mib)
        except MemoryError:
            raise hash_refusal(hash_mib) from None

    def clear(self) -> None:
        self._solver.clear()

    def solve(self, request: Request, share: float = 1.0) -> Solution | None:
        """None if the solver is stopped, or uses up that share of the request's limits."""
        budget = request.budget.less(request.elapsed())

        def report(answer: Answer, lowerbound: bool = True) -> None:
            found = Solution(*answer)
            if request.on_info and found.pv:
                request.on_info(self._info(request, found)._replace(lowerbound=lowerbound))

        answer = self._solver.solve(
            request.board.state.fields(),
            request.control.flags,
            seconds=share * budget.max_seconds,
            nodes=max(1, int(share * budget.nodes)) if budget.nodes else 0,
            report=report,
        )
        if answer is None:
            return None
        report(answer, lowerbound=False)
        return Solution(*answer)

    def play(self, request: Request, search: Search) -> PlayResult:
        """The perfect move if the end is within reach of the limits, or else that of `search`."""
        budget = request.budget
        reach = min(filter(None, (budget.nodes, budget.seconds * NODES_PER_SECOND)), default=0)
        fields = request.board.state.fields()
        if not self._solver.is_in_reach(fields, SHARE_IN_PLAY * reach):
            return search(request)
        if solution := self.solve(request._replace(on_info=None), SHARE_IN_PLAY):
            return PlayResult((self._info(request, solution),))
        # On a clock the solver may have overrun the target, which would leave the search no time.
        target = budget.target_seconds and budget.target_seconds + request.elapsed()
        rest = budget._replace(
            nodes=budget.nodes - int(SHARE_IN_PLAY * budget.nodes),
            target_seconds=min(target, budget.max_seconds),
        )
        return search(request._replace(budget=rest))

    def _info(self, request: Request, solution: Solution) -> Info:
        game, fields = self.game, request.board.state.fields()
        score = game.proved_score(fields, solution.score)
        depth = max(game.plies_left(fields), len(solution.pv))
        pv = tuple(map(game.move_type, solution.pv))
        return Info(depth, depth, 1, score, pv, solution.nodes, request.elapsed())
