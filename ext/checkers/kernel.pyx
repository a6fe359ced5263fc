"""Checkers under the shared search."""

from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int16_t, uint64_t
from libc.string cimport memcpy

from crownhead.ext.bits cimport count_bits
from crownhead.ext.checkers.classic cimport TURN, classic_terms
from crownhead.ext.checkers.counting cimport (
    FINISHED_LEAVES, count_moves, count_replies, has_moves,  # no-cython-lint
)
from crownhead.ext.checkers.driver cimport QuickSearch, Variation
from crownhead.ext.checkers.endgames.probe cimport Tablebase, probe_result
from crownhead.ext.checkers.evaluation cimport (
    CACHED_SCORES, CACHES, EvalState, evaluate,
    assign_to_thread, probe, volatility,  # no-cython-lint
)
from crownhead.ext.checkers.features cimport PIECE_FEATURES, STAGES
from crownhead.ext.checkers.network cimport (
    FIRST, MAX_WIDTH, WIDTH_STEP, Gauge, Head, Network, material_score, reset_accumulator,
)
from crownhead.ext.checkers.notation cimport pack, unpack, write_move  # no-cython-lint
from crownhead.ext.checkers.pressing cimport level_bonus, without_contempt
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, generate, outcome, play, position_key,  # no-cython-lint
    reversible_plies, side_to_move,  # no-cython-lint
)
from crownhead.ext.checkers.tactics cimport (
    MATERIAL_RULES, is_quiet, is_threatened, move_hint, move_id,  # no-cython-lint
)
from crownhead.ext.search.contract cimport DRAWN, Volatility, is_proved
from crownhead.ext.search.margins cimport TUNABLE_MARGINS, Margin
from crownhead.ext.search.shared cimport MAX_DEPTH, Limits
from crownhead.ext.system cimport allocate_pages, free_pages


def check_network(int width, size_t size):
    """Raises ValueError unless the parameters of a network so wide take so many bytes."""
    if not 0 < width <= MAX_WIDTH or width % WIDTH_STEP:
        raise ValueError(f"no network is {width} wide")
    if size != STAGES * (2 * (PIECE_FEATURES + 2 + FIRST // 2) * width + sizeof(Head)):
        raise ValueError(f"its length does not fit a network {width} wide")


def tunable_margins():
    """The value and the step of each, by name. There are none in a playing kernel."""
    cdef const Margin* margin = TUNABLE_MARGINS
    found = {}
    while margin.name:
        found[margin.name.decode()] = margin.value[0], margin.step
        margin += 1
    return found


def set_margins(values):
    """Of all, in their order, for every search of this process."""
    for index, value in enumerate(values):
        TUNABLE_MARGINS[index].value[0] = value


cdef class Weights:
    """Each stage's parameters, laid out as `Network` has them, and the evaluation caches."""

    cdef Network networks[STAGES]
    cdef Gauge gauges[STAGES][2]
    cdef char* memory
    cdef uint64_t* caches
    cdef size_t size

    def __cinit__(self, int width, bytes parameters not None, bytes gauges not None):
        cdef size_t rows = (PIECE_FEATURES + 2) * width
        cdef size_t first = FIRST * (width // 2)
        cdef bint has_gauges = any(gauges)
        cdef Head* head
        cdef int stage
        check_network(width, len(parameters))
        if len(gauges) != sizeof(self.gauges):
            raise ValueError("the gauges have the wrong length")
        memcpy(self.gauges, <const char*>gauges, sizeof(self.gauges))
        self.size = len(parameters) + CACHES * CACHED_SCORES * sizeof(uint64_t)
        self.memory = <char*>allocate_pages(self.size)
        if self.memory == NULL:
            raise MemoryError()
        self.caches = <uint64_t*>(self.memory + len(parameters))
        cdef int16_t* start = <int16_t*>self.memory
        memcpy(start, <const char*>parameters, len(parameters))
        for stage in range(STAGES):
            head = <Head*>(start + rows + first)
            self.networks[stage] = Network(width, start, start + rows, head, NULL)
            if has_gauges:
                self.networks[stage].gauges = self.gauges[stage]
            start = <int16_t*>(head + 1)

    def __dealloc__(self):
        free_pages(self.memory, self.size)


cdef class Evaluator:
    cdef EvalState eval
    cdef Weights weights

    def __cinit__(self, Weights weights=None):
        cdef int stage, side
        self.weights = weights
        if weights is not None:
            self.eval.networks = weights.networks
            self.eval.cache = weights.caches
            for stage in range(STAGES):
                for side in range(2):
                    reset_accumulator(
                        &weights.networks[stage], &self.eval.accumulators[stage][side]
                    )

    def use_tablebase(self, size_t address, *, bint rule_free=False):
        self.eval.tablebase = <const Tablebase*>address
        self.eval.is_rule_free = rule_free

    def press(self, int side, int contempt):
        self.eval.pressure[side], self.eval.pressure[1 - side] = 1, -1
        self.eval.contempt = contempt

    def unpressed(self, State end not None, int score):
        """What the presser's score is worth with best play, for a line that leads to `end`."""
        cdef const Position* pos = end.current()
        if is_proved(score):
            return score
        if not score or self.eval.tablebase and probe_result(self.eval.tablebase, pos) == DRAWN:
            return 0
        cdef int bonus = level_bonus(self.eval.contempt, count_bits(pos.own | pos.other))
        return without_contempt(score, bonus)

    def address(self):
        """Of its EvalState, for another kernel; valid for as long as this object lives."""
        return <size_t>&self.eval

    def score(self, State state not None):
        return evaluate(&self.eval, state.current())

    def volatility(self, State state not None):
        cdef Volatility found = volatility(&self.eval, state.current())
        return found.fall, found.rise

    def terms(self, State state not None):
        cdef const Position* pos = state.current()
        cdef int sign = 1 - 2 * pos.side
        cdef int material = material_score(pos)
        if self.weights is not None:
            return {"material": material, "network": evaluate(&self.eval, pos) - material}
        cdef dict black_terms = classic_terms(pos)
        terms = {name.replace("_", " "): sign * value for name, value in black_terms.items()}
        return terms | {"turn": TURN}


include "../search/searcher.pxi"


cdef void quick_search(
    object searcher, object evaluator, const Position* game, int plies, const Limits* limits,
    uint64_t enough_nodes, Variation* best,
) noexcept:
    # See driver.pxd.
    cdef Worker* worker = (<Searcher>searcher).workers
    cdef const RootMove* first = worker.root_moves
    cdef int count = generate(&game[plies], best.moves)
    cdef int depth
    if evaluator is not (<Searcher>searcher).evaluator:
        (<Searcher>searcher).use(evaluator)
    (<Searcher>searcher).begin(limits, game, plies, best.moves, count)
    with nogil:
        for depth in range(1, MAX_DEPTH):
            search_depth(worker, depth)
            if worker.nodes >= enough_nodes or is_proved(first.score):
                break
    best.score, best.length = first.score, first.line.length
    memcpy(best.moves, first.line.moves, best.length * sizeof(Move))


cdef QuickSearch checked_quick_search = quick_search
QUICK_SEARCH = PyCapsule_New(<void*>checked_quick_search, "QuickSearch", NULL)
