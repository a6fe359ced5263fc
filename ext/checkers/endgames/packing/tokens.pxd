# Turns runs into tokens, and learns the 256 tokens that suit a part. All is in whole numbers, so
# that any machine learns the same.
#
# The tokens that fit at a place are found as a set, by a few ANDs of prepared sets.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from crownhead.ext.bits cimport bit, highest_bit, mix
from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, TOKEN_CODES, Token
from crownhead.ext.checkers.endgames.packing.runs cimport NO_RESULT, RESULTS, Run, end_runs

cdef enum:
    LONGEST_TOKEN = 1 << 24
    LONGEST_HEAD = 1 << 15
    # A length has six significant bits at most. Its grade is its rank among such lengths.
    GRADES = 32 * 20 + 2
    CANDIDATES = 2 * TOKEN_CODES
    SET_WORDS = CANDIDATES // 64
    CODE_WORDS = TOKEN_CODES // 64
    WINDOW_RUNS = 128
    # Runs are measured in so many parts, to compare how far tokens reach.
    RUN_PARTS = 64
    ESSENTIAL = 1 << 30

cdef struct Candidate:
    Token token
    uint32_t gain

cdef struct TokenSet:
    uint64_t words[SET_WORDS]

cdef struct Dictionary:
    Candidate candidates[CANDIDATES]    # the shortest first
    int count
    TokenSet singles[RESULTS]
    TokenSet pairs[RESULTS][RESULTS + 1]
    TokenSet heads_within[GRADES]
    TokenSet lengths_within[GRADES]

cdef struct Cursor:
    const Run* run          # the first that is not spelled to its end
    uint64_t at


cdef inline int spare_bits(uint64_t length) noexcept nogil:
    return highest_bit(length | 32) - 5


cdef inline int grade_of(uint64_t length) noexcept nogil:
    """Of the longest token's length that is no longer."""
    length = min(length, <uint64_t>LONGEST_TOKEN)
    return 32 * spare_bits(length) + (length >> spare_bits(length))


cdef inline uint32_t graded(uint64_t length, uint64_t longest) noexcept nogil:
    length = min(length, longest)
    return length >> spare_bits(length) << spare_bits(length)


cdef inline uint64_t key_of(const Token* token) noexcept nogil:
    return <uint64_t>token.length << 32 | token.head << 4 | token.head_result << 2 | token.result


cdef inline int by_length(const void* a, const void* b) noexcept nogil:
    cdef uint64_t first = key_of(<const Token*>a), second = key_of(<const Token*>b)
    return (first > second) - (first < second)


cdef inline int by_gain(const void* a, const void* b) noexcept nogil:
    cdef uint32_t first = (<const Candidate*>a).gain, second = (<const Candidate*>b).gain
    return (first < second) - (first > second) or by_length(a, b)


cdef inline void prepare(Dictionary* words) noexcept nogil:
    cdef const Token* token
    cdef int i, word, grade
    qsort(words.candidates, words.count, sizeof(Candidate), by_length)
    memset(words.singles, 0, <char*>(words + 1) - <char*>words.singles)
    for i in range(words.count):
        token, word = &words.candidates[i].token, i >> 6
        words.candidates[i].gain &= ESSENTIAL
        words.lengths_within[grade_of(token.length)].words[word] |= bit(i & 63)
        words.heads_within[grade_of(token.head)].words[word] |= bit(i & 63)
        if token.head:
            words.pairs[token.head_result][token.result].words[word] |= bit(i & 63)
        else:
            words.singles[token.result].words[word] |= bit(i & 63)
    for grade in range(1, GRADES):
        for word in range(SET_WORDS):
            words.lengths_within[grade].words[word] |= words.lengths_within[grade - 1].words[word]
            words.heads_within[grade].words[word] |= words.heads_within[grade - 1].words[word]


cdef inline void find_fitting(
    const Dictionary* words, Cursor cursor, int size, uint64_t* fitting
) noexcept nogil:
    cdef const Run* run = cursor.run
    cdef int short = grade_of(run[0].last - cursor.at), word
    cdef int first = grade_of(run[1].first - cursor.at), both = grade_of(run[2].first - cursor.at)
    for word in range(size):
        fitting[word] = (
            words.singles[run.result].words[word] & words.lengths_within[first].words[word]
            | words.pairs[run.result][run[1].result].words[word]
            & words.heads_within[first].words[word] & ~words.heads_within[short].words[word]
            & words.lengths_within[both].words[word]
        )


cdef inline int take_longest(uint64_t* fitting, int size) noexcept nogil:
    """Or -1. Free of branches."""
    cdef int longest = -1, word
    for word in range(size):
        longest = 64 * word + highest_bit(fitting[word] | 1) if fitting[word] else longest
    fitting[max(longest, 0) >> 6] &= ~bit(longest & 63)
    return longest


cdef inline Cursor advance(const Dictionary* words, Cursor cursor, int code) noexcept nogil:
    cursor.at += words.candidates[code].token.length
    cursor.run += cursor.run.last < cursor.at
    cursor.run += cursor.run.last < cursor.at
    return cursor


cdef inline uint64_t reach_of(Cursor cursor, const Run* origin) noexcept nogil:
    cdef const Run* run = cursor.run
    cdef uint64_t within = min(max(cursor.at, run.first) - run.first, <uint64_t>LONGEST_TOKEN)
    return RUN_PARTS * (run - origin) + RUN_PARTS // 2 * within // (run.last + 1 - run.first)


cdef inline size_t weigh(Dictionary* words, const Run* sample, Cursor* stops) noexcept nogil:
    """Credit each token with how much further it reaches than the next best. Returns the stops."""
    cdef Cursor cursor = Cursor(sample, sample.first), after
    cdef uint64_t fitting[SET_WORDS]
    cdef size_t count = 0
    cdef int best, second
    prepare(words)
    while cursor.run.result != NO_RESULT:
        if count % LINE_BYTES == 0:
            cursor.at = max(cursor.at, cursor.run.first)
        stops[count % (8 * CANDIDATES)] = cursor
        count += 1
        find_fitting(words, cursor, SET_WORDS, fitting)
        best = take_longest(fitting, SET_WORDS)
        second = take_longest(fitting, SET_WORDS)
        after = advance(words, cursor, best)
        if second >= 0:
            words.candidates[best].gain += 1 + (
                reach_of(after, sample) - reach_of(advance(words, cursor, second), sample)
            )
        cursor = after
    return min(count, <size_t>8 * CANDIDATES)


cdef inline void propose(Dictionary* words, Cursor stop, uint64_t random) noexcept nogil:
    """Add a token that would have fitted at `stop`, of one run or of two."""
    cdef const Run* run = stop.run
    cdef uint64_t shortest = run.last + 1 - stop.at, longest = run[1].first - stop.at
    cdef Token token = Token(graded(longest, LONGEST_TOKEN), 0, 0, run.result)
    cdef uint32_t head = graded(longest - (random >> 2) % (longest - shortest + 1), LONGEST_HEAD)
    cdef int i
    if random & 3 and run[1].result != NO_RESULT and head >= shortest:
        token = Token(
            graded(run[2].first - stop.at, LONGEST_TOKEN), head, run.result, run[1].result
        )
    for i in range(words.count):
        if key_of(&words.candidates[i].token) == key_of(&token):
            return
    words.candidates[words.count] = Candidate(token, 0)
    words.count += 1


cdef inline void sample_runs(
    const Run* runs, size_t count, size_t windows, uint64_t seed, Run* sample
) noexcept nogil:
    """Scattered windows of the runs, as if they were adjacent; or all, if there are few."""
    cdef size_t window, i, size = WINDOW_RUNS
    cdef const Run* start
    cdef uint64_t at = 0
    if count <= windows * WINDOW_RUNS:
        windows, size = 1, count
    for window in range(windows):
        start = runs + mix(seed, window) % (count - size + 1)
        for i in range(size):
            sample[i] = Run(
                start[i].first - start.first + at, start[i].last - start.first + at, start[i].result
            )
        sample += size
        at = (sample - 1).last + 1
    end_runs(sample)


cdef inline void learn_tokens(
    Dictionary* words, const Run* runs, size_t count, size_t windows, int rounds, Run* sample
) noexcept nogil:
    """Each round proposes as many again from the runs, and drops the least useful by halves."""
    cdef Cursor stops[8 * CANDIDATES]
    cdef size_t stop_count = 0
    cdef int result, power, turn, attempt, spare
    words.count = 0
    # These can spell any run, including those that the sample misses.
    for result in range(RESULTS):
        for power in range(4):
            words.candidates[words.count].token = Token(1 << 6 * power, 0, 0, result)
            words.candidates[words.count].gain = ESSENTIAL
            words.count += 1
    for turn in range(rounds if count else 0):
        sample_runs(runs, count, windows, turn, sample)
        stop_count = weigh(words, sample, stops)
        for attempt in range(2 * CANDIDATES):
            if words.count < CANDIDATES:
                propose(words, stops[mix(turn, attempt) % stop_count], mix(attempt, ~turn))
        while words.count > TOKEN_CODES:
            weigh(words, sample, stops)
            qsort(words.candidates, words.count, sizeof(Candidate), by_gain)
            spare = (words.count - TOKEN_CODES) * 2 // 5
            words.count = TOKEN_CODES + (spare if spare > 24 else 0)
    prepare(words)


cdef inline int choose_token(const Dictionary* words, Cursor cursor, int choices) noexcept nogil:
    """Of the longest few that fit, the one after which the next reaches furthest."""
    cdef uint64_t fitting[CODE_WORDS]
    cdef uint64_t following[CODE_WORDS]
    cdef uint64_t reach, furthest = 0
    cdef Cursor after
    cdef int code, best = 0
    find_fitting(words, cursor, CODE_WORDS, fitting)
    for _ in range(choices):
        code = take_longest(fitting, CODE_WORDS)
        if code < 0:
            break
        after = advance(words, cursor, code)
        if after.run.result == NO_RESULT:
            return code
        find_fitting(words, after, CODE_WORDS, following)
        reach = after.at + words.candidates[take_longest(following, CODE_WORDS)].token.length
        best = code if reach > furthest else best
        furthest = max(furthest, reach)
    return best


cdef inline uint64_t write_line(
    const Dictionary* words, Cursor* cursor, int choices, uint8_t* line
) noexcept nogil:
    """Returns the entry at which it starts."""
    cdef uint64_t start = max(cursor.at, min(cursor.run.first, cursor.at + LONGEST_TOKEN))
    cdef int i
    cursor.at = start
    memset(line, 0, LINE_BYTES)
    for i in range(LINE_BYTES):
        if cursor.run.result == NO_RESULT:
            break
        line[i] = choose_token(words, cursor[0], choices)
        cursor[0] = advance(words, cursor[0], line[i])
    return start
