"""Games of the engine against itself, and the labelled positions that training learns from.

A position's value is its expected result for the mover, from -1 to 1, discounted a little for each
ply to the end so that a win that is nearer is worth more. It blends the score of the position's own
search with the value of the next position, and so leans on the game's result. Where the databases
know the distance, that gives the value. Where they know only the result, they bound it.
"""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport sqrt
from libc.stdint cimport int8_t, int16_t, uint16_t, uint32_t, uint64_t

from crownhead.ext.bits cimport count_bits, mix
from crownhead.ext.checkers.counting cimport has_moves
from crownhead.ext.checkers.driver cimport QuickSearch, Variation
from crownhead.ext.checkers.features cimport TRAIT_GROUPS, both_sides, find_traits, stage_of
from crownhead.ext.checkers.network cimport SCORE_SPREAD
from crownhead.ext.checkers.notation cimport unpack
from crownhead.ext.checkers.rules cimport (
    MAX_MOVES, Move, Position, generate, play, position_key, set_up,
)
from crownhead.ext.checkers.squares cimport (
    BLACK, Bitboard, from_squares, rotate, row, square, to_squares,
)
from crownhead.ext.checkers.tactics cimport is_quiet
from crownhead.ext.search.contract cimport MATE_SCORE, UNKNOWN, is_proved
from crownhead.ext.search.shared cimport BEST, Limits

cdef enum:
    VALUE_ONE = 30000
    DISCOUNT_PLIES = 1000
    # The share of the next position's value in the blend.
    HINDSIGHT_PERCENT = 85
    # The blend is noisy, so what the network is shown gives this share to the score once more.
    STEADYING_PERCENT = 30
    # What a proved win of unknown length is worth.
    PROVED_PERCENT = 92
    # The bounds. A flat zero for a draw would not tell which side has to be careful.
    LEAST_WON_PERCENT = 82
    MOST_DRAWN_PERCENT = 50

    # In place of the score of a forced capture.
    UNSEARCHED = 32000

    # A depth that has begun is finished, unless that takes so many times the nodes.
    MAX_OVERRUN = 20

    MAX_GAME_PLIES = 300
    DRAW_PLIES = 80
    SHUFFLING_PLIES = 40
    MAX_RANDOM_OPENING_PLIES = 8

    # Every so many moves a random one is tried, and played if the game then stays open.
    PLIES_PER_DETOUR = 7
    OPEN_SCORE = 75
    # Only one game in so many goes on once it is this one-sided.
    DECIDED_SCORE = 220
    GAMES_PER_ROUT = 6
    # A level ending has little more to teach, and is left after about so many plies.
    LEVEL_SCORE = 8
    LEVEL_PIECES = 10
    LEVEL_PLIES = 8
    # Within the databases a game goes on for about this long, to show the network endings.
    ENDING_PLIES = 24

# As apps/training/samples.py reads it. Bit n - 1 is square n, as the mover sees the board.
cdef packed struct Sample:
    uint32_t own
    uint32_t other
    uint32_t kings
    int16_t value           # in 1 / VALUE_ONE
    int16_t score
    int8_t result           # of the game; UNKNOWN where a random move came between
    int8_t truth            # from the databases, or UNKNOWN
    uint16_t ply


cdef inline double value_of_score(int score) noexcept nogil:
    if is_proved(score):
        return (0.01 if score > 0 else -0.01) * PROVED_PERCENT
    return score / sqrt(<double>score * score + SCORE_SPREAD * SCORE_SPREAD)


cdef inline double bounded(double value, int truth) noexcept nogil:
    if truth == 0:
        return min(max(value, -0.01 * MOST_DRAWN_PERCENT), 0.01 * MOST_DRAWN_PERCENT)
    return value if truth == UNKNOWN else truth * max(truth * value, 0.01 * LEAST_WON_PERCENT)


cdef class SelfPlay:
    """Plays with the search of `kernel`. `ending_evaluator` is `evaluator` without databases.
    `oracle` takes the fields of a position of up to `oracle_pieces` pieces, and gives its result
    and its plies to the end, or None. It has the distances of up to `exact_pieces`."""

    cdef QuickSearch search
    cdef object searcher, evaluator, ending_evaluator, oracle
    cdef Variation best     # of the last search
    cdef int oracle_pieces, exact_pieces
    cdef uint64_t seed, draws
    cdef bytearray samples
    cdef bint explores
    cdef int plies
    cdef Position game[MAX_GAME_PLIES + 2]
    cdef int scores[MAX_GAME_PLIES]
    cdef bint is_detour[MAX_GAME_PLIES]

    def __cinit__(
        self, kernel, evaluator, ending_evaluator, oracle, int oracle_pieces, int exact_pieces,
        uint64_t seed,
    ):
        self.search = <QuickSearch>PyCapsule_GetPointer(kernel.QUICK_SEARCH, "QuickSearch")
        self.searcher = kernel.Searcher(1, 1)
        self.evaluator, self.ending_evaluator = evaluator, ending_evaluator
        self.oracle, self.oracle_pieces, self.seed = oracle, oracle_pieces, seed
        self.exact_pieces = exact_pieces

    def play_game(self, uint64_t nodes, bint explores):
        """The samples of one more game, with about so many nodes a move. Unless it `explores`,
        every move after the opening is the best that was found."""
        self.explores = explores
        self.samples = bytearray()
        self.play_opening()
        self.play_middle_game(nodes)
        return self.samples

    cdef int below(self, int bound) noexcept:
        self.draws += 1
        return mix(mix(self.seed, self.draws), self.draws) % bound

    cdef Bitboard first_men(self, bint one_fewer) noexcept:
        cdef Bitboard men = row(0) | row(1) | row(2)
        return men ^ square(1 + self.below(12)) if one_fewer else men

    cdef void play_opening(self) noexcept:
        cdef bint eleven_men = self.below(2)
        cdef Bitboard black = self.first_men(eleven_men)
        set_up(self.game, black, rotate(self.first_men(eleven_men)), 0, BLACK, 0)
        self.plies = 0
        for _ in range(2 + self.below(MAX_RANDOM_OPENING_PLIES - 1)):
            self.play_at_random()

    cdef void advance(self, Move move) noexcept:
        play(&self.game[self.plies], move, &self.game[self.plies + 1])
        self.plies += 1

    cdef void play_at_random(self) noexcept:
        cdef Move moves[MAX_MOVES]
        cdef int count = generate(&self.game[self.plies], moves)
        if count:
            self.advance(moves[self.below(count)])

    cdef int think(self, uint64_t nodes, object evaluator) noexcept:
        # The score of the last position, with its line left in `best`.
        cdef Limits limits = Limits(0, MAX_OVERRUN * nodes, 0, 0, 1, DRAW_PLIES, BEST, False)
        self.best.score, self.best.length = -MATE_SCORE, 0
        if has_moves(&self.game[self.plies]):
            self.search(self.searcher, evaluator, self.game, self.plies, &limits, nodes, &self.best)
        return self.best.score

    cdef tuple ask_oracle(self):
        # The result and the value of the last position, or None.
        cdef const Position* pos = &self.game[self.plies]
        if not has_moves(pos):
            return -1, -1.0
        if count_bits(pos.own | pos.other) > self.exact_pieces:
            return None
        answer = self.oracle(unpack(pos))
        if answer is None:
            return None
        result, plies = answer
        if plies is None:
            return result, result * 0.01 * PROVED_PERCENT
        return result, result * (1 - 1.0 / DISCOUNT_PLIES) ** <int>plies

    cdef int truth_of(self, const Position* pos) except? -2:
        if count_bits(pos.own | pos.other) > self.oracle_pieces:
            return UNKNOWN
        answer = self.oracle(unpack(pos))
        return UNKNOWN if answer is None else answer[0]

    cdef bint is_level_ending(self, int score) noexcept:
        cdef const Position* pos = &self.game[self.plies]
        return abs(score) < LEVEL_SCORE and count_bits(pos.own | pos.other) <= LEVEL_PIECES

    cdef int record(
        self, const Position* pos, int ply, double value, int score, int result, int truth
    ) except -1:
        cdef Sample sample
        if is_quiet(pos) and has_moves(pos):
            sample.own = to_squares(rotate(pos.own) if pos.side else pos.own)
            sample.other = to_squares(rotate(pos.other) if pos.side else pos.other)
            sample.kings = to_squares(rotate(pos.kings) if pos.side else pos.kings)
            sample.value = <int16_t>(value * VALUE_ONE)
            sample.score, sample.result, sample.truth, sample.ply = score, result, truth, ply
            self.samples += (<char*>&sample)[:sizeof(Sample)]
        return 0

    cdef int record_refutation(self, int score) except -1:
        # Where the captures end that punish a bad move. A search is full of such positions.
        cdef Position pos = self.game[self.plies]
        cdef Position child
        cdef int index = 0
        while index < self.best.length and not is_quiet(&pos):
            play(&pos, self.best.moves[index], &child)
            pos, score, index = child, -score, index + 1
        cdef int truth = self.truth_of(&pos)
        cdef double value = bounded(value_of_score(score), truth)
        return self.record(&pos, self.plies + index, value, score, UNKNOWN, truth)

    cdef bint try_detour(self, Move best, uint64_t nodes) except -1:
        cdef Position usual
        cdef int score
        play(&self.game[self.plies], best, &usual)
        self.play_at_random()
        if position_key(&usual) != position_key(&self.game[self.plies]):
            score = self.think(nodes, self.evaluator)
            if abs(score) < OPEN_SCORE and self.below(2):
                return True
            self.record_refutation(score)
        self.plies -= 1
        return False

    cdef int play_middle_game(self, uint64_t nodes) except -1:
        cdef bint plays_out = self.below(GAMES_PER_ROUT) == 0
        cdef int first = self.plies
        cdef int ply, score
        cdef Move moves[MAX_MOVES]
        cdef Move best
        cdef double value
        while True:
            ply = self.plies
            if (known := self.ask_oracle()) is not None:
                self.label(first, known[0], known[1])
                return self.play_ending(nodes // 4) if self.explores else 0
            if ply >= MAX_GAME_PLIES - 1 or self.game[ply].reversible_plies >= SHUFFLING_PLIES:
                return self.label(first, 0, 0)
            if self.game[ply].jumpers and generate(&self.game[ply], moves) == 1:
                self.scores[ply], self.is_detour[ply] = UNSEARCHED, False
                self.advance(moves[0])
                continue
            score = self.scores[ply] = self.think(nodes, self.evaluator)
            if abs(score) >= DECIDED_SCORE and not plays_out and not is_proved(score):
                return self.label(first, 1 if score > 0 else -1, value_of_score(score))
            if self.explores and self.is_level_ending(score) and not self.below(LEVEL_PLIES):
                value = bounded(value_of_score(score), self.truth_of(&self.game[ply]))
                return self.label(first, UNKNOWN, value)
            best = self.best.moves[0]
            self.is_detour[ply] = (
                self.explores and not self.below(PLIES_PER_DETOUR) and self.try_detour(best, nodes)
            )
            if not self.is_detour[ply]:
                self.advance(best)

    cdef int label(self, int first, int result, double value) except -1:
        # Backwards from the last position, whose result and value are given.
        cdef double searched, hindsight
        cdef int ply, truth
        for ply in range(self.plies - 1, first - 1, -1):
            result = UNKNOWN if result == UNKNOWN else -result
            value *= 1.0 / DISCOUNT_PLIES - 1
            if self.scores[ply] == UNSEARCHED:
                continue
            searched = value_of_score(self.scores[ply])
            hindsight = 0.01 * HINDSIGHT_PERCENT
            if self.is_detour[ply]:
                # What followed a random move says nothing of the position before it.
                hindsight, result = 0, UNKNOWN
            elif is_proved(self.scores[ply]):
                hindsight = 1 if searched * value > 0.5 else 0
            truth = self.truth_of(&self.game[ply])
            value = bounded(hindsight * value + (1 - hindsight) * searched, truth)
            # Kings that walk to and fro give many positions and little news.
            if not self.below(1 + self.game[ply].reversible_plies // 6):
                self.record(&self.game[ply], ply, value, self.scores[ply], result, truth)
        return 0

    cdef int play_ending(self, uint64_t nodes) except -1:
        cdef int score
        while self.plies < MAX_GAME_PLIES and has_moves(&self.game[self.plies]):
            score = self.think(nodes, self.ending_evaluator)
            if is_quiet(&self.game[self.plies]) and self.below(2):
                if (known := self.ask_oracle()) is not None:
                    self.record(
                        &self.game[self.plies], self.plies, known[1], score, known[0], known[0]
                    )
            if not self.below(ENDING_PLIES):
                break
            if self.below(PLIES_PER_DETOUR):
                self.advance(self.best.moves[0])
            else:
                self.play_at_random()
        return 0


# A sample as the network takes it: a bit for each feature.
cdef packed struct Input:
    uint64_t men
    uint64_t kings
    uint32_t traits
    int16_t value
    int8_t lead             # in pieces
    int8_t stage


cdef int16_t steadied_value(const Sample* sample) noexcept:
    if sample.truth != UNKNOWN or is_proved(sample.score):
        return sample.value
    cdef double searched = VALUE_ONE * value_of_score(sample.score)
    return <int16_t>(sample.value + 0.01 * STEADYING_PERCENT * (searched - sample.value))


def network_inputs(bytes samples not None):
    """The `Input` of each `Sample`."""
    cdef size_t count = len(samples) // sizeof(Sample)
    cdef bytearray inputs = bytearray(count * sizeof(Input))
    cdef const Sample* sample = <const Sample*><const char*>samples
    cdef Input* out = <Input*><char*>inputs
    cdef int traits[TRAIT_GROUPS]
    cdef Position pos
    for _ in range(count):
        set_up(
            &pos, from_squares(sample.own), from_squares(sample.other), from_squares(sample.kings),
            BLACK, 0,
        )
        find_traits(&pos, traits)
        out[0] = Input(
            both_sides(&pos, ~pos.kings), both_sides(&pos, pos.kings),
            1u << traits[0] | 1u << traits[1] | 1u << traits[2], steadied_value(sample),
            count_bits(pos.own) - count_bits(pos.other), stage_of(&pos),
        )
        sample += 1
        out += 1
    return inputs
