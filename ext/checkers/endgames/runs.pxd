# Turns runs of results into tokens, and chooses the 256 tokens that suit a table.

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memset

from crownhead.ext.checkers.endgames.probe cimport LINE_BYTES, Token

cdef enum:
    RESULTS = 3
    ANY_RESULT = 3
    SINGLE_RUNS = 4 * RESULTS       # kinds of token: 4 * head_result + result; these, + result
    KINDS = SINGLE_RUNS + RESULTS
    LONGEST_RUN = 1 << 24
    LONGEST_PAIRED_RUN = 1 << 12
    MAX_CANDIDATES = 8192

cdef struct Run:
    # From its first calm position to its last. It may be stretched as far as its neighbours.
    uint32_t first, last
    uint8_t result

cdef struct Dictionary:
    Token tokens[MAX_CANDIDATES]    # by kind, and in each the longest first
    int kinds[KINDS + 1]            # where each kind begins


cdef inline int next_token(const Dictionary* words, const Run* run, uint32_t at) noexcept nogil:
    """The token that reaches furthest from `at`. Two sentinels follow the last run."""
    cdef int kind = 4 * run[0].result + run[1].result, i
    cdef uint32_t shortest = run[0].last - at + 1, longest = run[1].first - at
    cdef const Token* token
    if shortest <= LONGEST_PAIRED_RUN:
        for i in range(words.kinds[kind], words.kinds[kind + 1]):
            token = &words.tokens[i]
            if (token.head - shortest <= longest - shortest) & (token.length <= run[2].first - at):
                return i
    i = words.kinds[SINGLE_RUNS + run[0].result]
    while words.tokens[i].length > longest:
        i += 1
    return i


cdef inline size_t tokenize(
    const Dictionary* words, const Run* run, uint32_t* uses, uint8_t* codes, uint32_t* starts
) noexcept nogil:
    """Count the tokens that the runs take, and either tally their `uses` or write their lines."""
    cdef size_t count = 0
    cdef uint32_t at = 0
    cdef int token
    while run.result != ANY_RESULT:
        if count % LINE_BYTES == 0:
            at = max(at, run.first)
            if starts:
                starts[count // LINE_BYTES] = at
        token = next_token(words, run, at)
        if uses:
            uses[token] += 1
        else:
            codes[count] = token
        count += 1
        at += words.tokens[token].length
        while run.last < at:
            run += 1
    return count


cdef inline list lengths_up_to(int longest, int growth):
    """Lengths that each exceed the one before by about 1 / `growth`."""
    cdef list lengths = []
    cdef int length = 1
    while length <= longest:
        lengths.append(length)
        length += 1 + length // growth
    return lengths


cdef inline void fill_dictionary(Dictionary* words, list tokens):
    """`tokens` are (kind, -length, head), sorted."""
    cdef int i = 0, kind, next_kind = 0
    for kind, minus_length, head in tokens:
        while next_kind <= kind:
            words.kinds[next_kind] = i
            next_kind += 1
        words.tokens[i] = Token(-minus_length, head, kind >> 2 if head else 0, kind & 3)
        i += 1
    words.kinds[KINDS] = i


cdef inline int choose_tokens(Dictionary* words, const Run* sample) except -1:
    """Start from many candidates, and drop the least used a few at a time. Returns the count."""
    cdef uint32_t uses[MAX_CANDIDATES]
    cdef int i
    # These can spell any run, including those that the sample misses.
    essential = {
        (SINGLE_RUNS + result, -(1 << power), 0)
        for result in range(RESULTS) for power in range(0, 24, 4)
    }
    paired = lengths_up_to(LONGEST_PAIRED_RUN, 3)
    optional = [
        (SINGLE_RUNS + result, -length, 0)
        for result in range(RESULTS) for length in lengths_up_to(LONGEST_RUN, 6)
    ] + [
        (4 * first + second, -head - tail, head)
        for first in range(RESULTS) for second in range(RESULTS) if first != second
        for head in paired for tail in paired
    ]
    while True:
        tokens = sorted(essential.union(optional))
        fill_dictionary(words, tokens)
        if len(tokens) <= 256:
            return len(tokens)
        memset(uses, 0, sizeof(uses))
        with nogil:
            tokenize(words, sample, uses, NULL, NULL)
        used = sorted([
            (-<int>uses[i], tokens[i])
            for i in range(len(tokens)) if uses[i] and tokens[i] not in essential
        ])
        optional = [token for _, token in used[:max(len(used) * 5 // 6, 256 - len(essential))]]
