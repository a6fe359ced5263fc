# What the search knows of checkers positions: an evaluation, and the endgame databases.

from libc.stdint cimport int16_t, uint32_t

from crownhead.ext.checkers.classic cimport TURN, classic_score, classic_terms
from crownhead.ext.checkers.endgames.probe cimport Tablebase, probe_result
from crownhead.ext.checkers.features cimport PIECE_FEATURES, STAGES, stage_of
from crownhead.ext.checkers.network cimport (
    FIRST, MAX_WIDTH, WIDTH_STEP, Head, Network, Sums, empty_the_board, learned_score,
    material_score,
)
from crownhead.ext.system cimport allocate_pages, free_pages, load_word, store_word

cdef enum:
    # Each depth of a search judges many of the positions that the last did.
    KNOWN_SCORES = 1 << 16

cdef struct Judge:
    Sums sums[STAGES][2]            # and by the side to move
    const Network* networks         # by stage; NULL for the classic evaluation
    uint64_t* known_scores          # shared: the top of a key, and 16 bits of score
    const Tablebase* tablebase      # or NULL


cdef inline int evaluate(Judge* judge, const Position* pos) noexcept nogil:
    if not judge.networks:
        return classic_score(pos)
    cdef uint64_t key = position_key(pos)
    cdef uint64_t* slot = &judge.known_scores[key & (KNOWN_SCORES - 1)]
    cdef uint64_t known = load_word(slot)
    if (known ^ key) >> 16 == 0:
        return <int16_t>known
    cdef int stage = stage_of(pos)
    cdef int score = learned_score(&judge.networks[stage], &judge.sums[stage][pos.side], pos)
    store_word(slot, (key >> 16 << 16) | (score & 0xFFFF))
    return score


cdef inline int probe(Judge* judge, const Position* pos) noexcept nogil:
    return probe_result(judge.tablebase, pos) if judge.tablebase else UNKNOWN


def check_network(int width, size_t size):
    """Raises ValueError unless the parameters of a network so wide take so many bytes."""
    if not 0 < width <= MAX_WIDTH or width % WIDTH_STEP:
        raise ValueError(f"no network is {width} wide")
    if size != STAGES * (2 * (PIECE_FEATURES + 2 + FIRST // 2) * width + sizeof(Head)):
        raise ValueError(f"its length does not fit a network {width} wide")


cdef class Weights:
    """Each stage's parameters, laid out as `Network` has them, and the scores given so far."""

    cdef Network networks[STAGES]
    cdef uint64_t* known_scores     # the start of the memory
    cdef size_t size

    def __cinit__(self, int width, bytes parameters not None):
        cdef size_t rows = (PIECE_FEATURES + 2) * width
        cdef size_t first = FIRST * (width // 2)
        cdef Head* head
        cdef int stage
        check_network(width, len(parameters))
        self.size = KNOWN_SCORES * sizeof(uint64_t) + len(parameters)
        self.known_scores = <uint64_t*>allocate_pages(self.size)
        if self.known_scores == NULL:
            raise MemoryError()
        cdef int16_t* start = <int16_t*>(self.known_scores + KNOWN_SCORES)
        memcpy(start, <const char*>parameters, len(parameters))
        for stage in range(STAGES):
            head = <Head*>(start + rows + first)
            self.networks[stage] = Network(width, start, start + rows, head)
            start = <int16_t*>(head + 1)

    def __dealloc__(self):
        free_pages(self.known_scores, self.size)


cdef class Evaluator:
    cdef Judge judge
    cdef Weights weights

    def __cinit__(self, Weights weights=None):
        cdef int stage, side
        self.weights = weights
        if weights is not None:
            self.judge.networks = weights.networks
            self.judge.known_scores = weights.known_scores
            for stage in range(STAGES):
                for side in range(2):
                    empty_the_board(&weights.networks[stage], &self.judge.sums[stage][side])

    def use_tablebase(self, size_t address):
        self.judge.tablebase = <const Tablebase*>address

    def score(self, State state not None):
        return evaluate(&self.judge, state.current())

    def terms(self, State state not None):
        cdef const Position* pos = state.current()
        cdef int sign = 1 - 2 * pos.side
        cdef int material = material_score(pos)
        if self.weights is not None:
            return {"material": material, "network": evaluate(&self.judge, pos) - material}
        cdef dict black_terms = classic_terms(pos)
        terms = {}
        for name, value in black_terms.items():
            terms[name.replace("_", " ")] = sign * value
        terms["turn"] = TURN
        return terms
