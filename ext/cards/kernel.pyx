"""The card battle under the shared search."""

from crownhead.ext.cards.rules cimport (
    KINDS, LANES, LAST_TURN, MAX_MOVES, MAX_POINTS, POINTS_PER_TURN, Card, Move, Player, Position,
    card_of, generate, play, position_key, side_to_move, summoned_kind,
    FINISHED_LEAVES, count_moves, has_moves, outcome, pack, unpack, write_move,  # no-cython-lint
)
from crownhead.ext.search.contract cimport HISTORY_LIMIT
from crownhead.ext.search.defaults cimport (
    EvalState, assign_to_thread, count_replies, probe, reversible_plies,  # no-cython-lint
    volatility,  # no-cython-lint
)

cdef enum:
    MOVE_IDS = 251          # a prime below NO_MOVE_ID
    MATERIAL_RULES = 0

    # A logistic fit to the results of 700 games of self-play; 25 is a unit of log odds.
    LIFE_VALUE = 2
    LOW_LIFE = 12
    LOW_LIFE_VALUE = 6      # on top of that, for each of the last LOW_LIFE points
    HEALTH_VALUE = 4
    ATTACK_VALUE = 4
    STRIKE_VALUE = 3        # on top of that for the mover, whose cards strike next
    POINT_VALUE = 19
    TURN_VALUE = 28

    HINT_UNIT = HISTORY_LIMIT // 16

cdef struct Terms:
    int life
    int cards
    int points
    int turn


cdef inline int value_of_life(int life) noexcept nogil:
    return LIFE_VALUE * life + LOW_LIFE_VALUE * min(life, LOW_LIFE)


cdef inline Terms find_terms(const Position* pos) noexcept nogil:
    cdef const Player* own = &pos.players[side_to_move(pos)]
    cdef const Player* enemy = &pos.players[1 - side_to_move(pos)]
    cdef int cards = 0
    cdef int lane
    for lane in range(LANES):
        cards += HEALTH_VALUE * (own.health[lane] - enemy.health[lane])
        cards += ATTACK_VALUE * (own.attack[lane] - enemy.attack[lane])
        cards += STRIKE_VALUE * own.attack[lane]
    return Terms(
        value_of_life(own.life) - value_of_life(enemy.life), cards,
        POINT_VALUE * (own.points - enemy.points), TURN_VALUE,
    )


cdef inline int evaluate(EvalState* eval, const Position* pos) noexcept nogil:
    cdef Terms terms = find_terms(pos)
    return terms.life + terms.cards + terms.points + terms.turn


cdef inline bint is_quiet(const Position* pos) noexcept nogil:
    return True


cdef inline bint is_threatened(const Position* pos) noexcept nogil:
    return False


cdef inline int move_id(Move move) noexcept nogil:
    return move % MOVE_IDS


cdef inline int move_hint(const Position* pos, Move move) noexcept nogil:
    # Spend the points, and best of all on destroying a card.
    cdef const Player* enemy = &pos.players[1 - side_to_move(pos)]
    cdef Card card
    cdef int hint = 0
    cdef int lane
    for lane in range(LANES):
        if summoned_kind(move, lane):
            card = card_of(summoned_kind(move, lane))
            hint += card.cost + (0 < enemy.health[lane] <= card.attack) * enemy.attack[lane]
    return HINT_UNIT * hint


cdef class Evaluator:
    cdef EvalState eval

    def score(self, State state not None):
        return evaluate(&self.eval, state.current())

    def terms(self, State state not None):
        return find_terms(state.current())


def constants():
    return LANES, LAST_TURN, POINTS_PER_TURN, MAX_POINTS


def cards():
    cdef Card card
    table = []
    for kind in range(1, KINDS + 1):
        card = card_of(kind)
        table.append((chr(card.letter), card.health, card.attack, card.cost))
    return table


include "../search/searcher.pxi"
