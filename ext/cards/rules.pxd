# The rules of the card battle; docs/cards.md tells them in words.

from libc.stdint cimport uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memmove

from crownhead.ext.bits cimport mix
from crownhead.ext.search.contract cimport DRAWN, LOST, WON

cdef enum:
    LANES = 5
    KINDS = 6
    POINTS_PER_TURN = 3
    MAX_POINTS = 7
    LAST_TURN = 40
    # With every card in hand, every lane free and MAX_POINTS to spend.
    MAX_MOVES = 711
    FINISHED_LEAVES = 0
    PASS = 0

# Three bits a lane: the kind of card that is summoned there, from 1, or 0 for none.
ctypedef uint16_t Move

cdef struct Card:
    char letter
    int health
    int attack
    int cost

cdef struct Player:
    uint8_t life
    uint8_t points
    uint8_t deck[KINDS]     # from the top, then zeros; the kinds that are not here are the hand
    uint8_t health[LANES]   # 0 in a free lane
    uint8_t attack[LANES]

# Its bytes are the fields that Python sees.
cdef struct Position:
    Player players[2]
    uint8_t turns_played


cdef inline Card card_of(int kind) noexcept nogil:
    if kind == 1:
        return Card(c'W', 5, 0, 1)
    if kind == 2:
        return Card(c'S', 5, 5, 3)
    if kind == 3:
        return Card(c'C', 8, 3, 3)
    if kind == 4:
        return Card(c'N', 6, 2, 2)
    if kind == 5:
        return Card(c'D', 19, 7, 7)
    return Card(c'F', 4, 3, 2)


cdef inline int summoned_kind(Move move, int lane) noexcept nogil:
    return move >> 3 * lane & 7


cdef inline int side_to_move(const Position* pos) noexcept nogil:
    return pos.turns_played & 1


cdef inline bint has_moves(const Position* pos) noexcept nogil:
    return pos.turns_played < LAST_TURN and pos.players[0].life > 0 and pos.players[1].life > 0


cdef inline Move* add_summons(
    const Player* player, int first_lane, int spent_kinds, int points, Move move, Move* out
) noexcept nogil:
    # Writes `move`, and every way to add cards to it from `first_lane` on; returns the end.
    cdef int lane, kind
    out[0] = move
    out += 1
    for kind in range(1, KINDS + 1):
        if spent_kinds >> kind & 1 or card_of(kind).cost > points:
            continue
        for lane in range(first_lane, LANES):
            if not player.health[lane]:
                out = add_summons(
                    player, lane + 1, spent_kinds | 1 << kind, points - card_of(kind).cost,
                    move | kind << 3 * lane, out,
                )
    return out


cdef inline int generate(const Position* pos, Move* out) noexcept nogil:
    cdef const Player* player = &pos.players[side_to_move(pos)]
    cdef int in_deck = 0
    cdef int place
    if not has_moves(pos):
        return 0
    for place in range(KINDS):
        in_deck |= 1 << player.deck[place]
    return add_summons(player, 0, in_deck, player.points, PASS, out) - out


cdef inline int count_moves(const Position* pos) noexcept nogil:
    cdef Move moves[MAX_MOVES]
    return generate(pos, moves)


cdef inline void summon(Player* player, int kind, int lane) noexcept nogil:
    cdef int place = 0
    player.health[lane] = card_of(kind).health
    player.attack[lane] = card_of(kind).attack
    player.points -= card_of(kind).cost
    while player.deck[place]:
        place += 1
    player.deck[place] = kind


cdef inline void strike(Player* enemy, int lane, int attack) noexcept nogil:
    if not enemy.health[lane]:
        enemy.life = max(0, enemy.life - attack)
    elif enemy.health[lane] > attack:
        enemy.health[lane] -= attack
    else:
        enemy.health[lane] = enemy.attack[lane] = 0


cdef inline void play(const Position* pos, Move move, Position* child) noexcept nogil:
    cdef Player* player = &child.players[side_to_move(pos)]
    cdef Player* enemy = &child.players[1 - side_to_move(pos)]
    cdef int lane
    child[0] = pos[0]
    for lane in range(LANES):
        if summoned_kind(move, lane):
            summon(player, summoned_kind(move, lane), lane)
        strike(enemy, lane, player.attack[lane])
    memmove(player.deck, &player.deck[1], KINDS - 1)
    player.deck[KINDS - 1] = 0
    player.points = min(player.points + POINTS_PER_TURN, MAX_POINTS)
    child.turns_played += 1


cdef inline uint64_t position_key(const Position* pos) noexcept nogil:
    cdef uint64_t words[5]
    cdef uint64_t key = 0
    cdef int index
    words[4] = 0
    memcpy(words, pos, sizeof(Position))
    for index in range(5):
        key = mix(key + words[index], 0)
    return key


cdef inline int outcome(const Position* pos) noexcept nogil:
    cdef int side = side_to_move(pos)
    cdef int lead = pos.players[side].life - pos.players[1 - side].life
    return WON if lead > 0 else LOST if lead < 0 else DRAWN


cdef inline int write_move(const Position* pos, Move move, char* out) noexcept nogil:
    cdef int length = 0
    cdef int lane
    if move == PASS:
        memcpy(out, b"pass", 4)
        return 4
    for lane in range(LANES):
        if summoned_kind(move, lane):
            out[length] = card_of(summoned_kind(move, lane)).letter
            out[length + 1] = c'1' + lane
            length += 2
    return length


cdef inline void pack(tuple fields, Position* out) except *:
    cdef size_t index
    for index in range(sizeof(Position)):
        (<uint8_t*>out)[index] = fields[index]


cdef inline tuple unpack(const Position* pos):
    return tuple((<const char*>pos)[:sizeof(Position)])
