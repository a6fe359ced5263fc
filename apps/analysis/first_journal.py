"""Version 1 of the journal, as Crownhead 0.1.0 wrote it.

Its settings are only a hash, of the options in the order that they were given. It does not say what
data gave its answers, and those take no account of repetition or the no-progress rule.
"""

from collections.abc import Callable, Container, Iterator
from itertools import chain, combinations, islice, permutations

from crownhead import Board, CrownheadError
from crownhead.analysis.findings import Findings
from crownhead.apps.analysis.worker import Settings, Survey, digest
from crownhead.apps.jobs.journal import Journal
from crownhead.apps.jobs.output import tell
from crownhead.endgames import Endgames
from crownhead.options import OPTIONS

RELEASE = "0.1.0"
# Enough for every order of eight options.
MAX_SPELLINGS = 50_000
# Captures and extensions take a search past its depth.
PLIES_SEEN_A_DEPTH = 2
#: It shipped databases of five pieces. A search of more than these hardly meets those of six.
MAX_PIECES_NEAR_SIX = 12


class _Spelled(str):
    """Text that stands in a hash for the object whose `repr` it is."""

    __slots__ = ()
    __repr__ = str.__str__


def find(hashes: Container[str], settings: Settings, *command: object) -> str | None:
    """The one of `hashes` that these settings had, under any spelling of their options."""
    if settings.prove or settings.rival:
        return None
    limit = settings.limit
    limit_text = (
        f"Limit(time={limit.time}, depth={limit.depth}, nodes={limit.nodes}, black_clock=None, "
        "white_clock=None, black_inc=0.0, white_inc=0.0, remaining_moves=None)"
    )
    for options in islice(_spellings(settings), MAX_SPELLINGS):
        text = f"Settings(limit={limit_text}, options={options}, all_moves={settings.all_moves})"
        if (found := digest(RELEASE, _Spelled(text), *command)) in hashes:
            return found
    return None


def _spellings(settings: Settings) -> Iterator[dict[str, object]]:
    """Every order of the options given; then with others at their default, the fewest first."""
    defaults = {name: option.default for name, option in OPTIONS.items()}
    values = defaults | settings.options
    first = {"Hash": values.pop("Hash")}
    needed = [name for name in values if values[name] != defaults[name]]
    spare = [name for name in values if name not in needed]
    given = [name for name in settings.options if name in spare]
    extras = (names for count in range(len(spare) + 1) for names in combinations(spare, count))
    for names in chain([given], extras):
        for order in permutations([*needed, *names]):
            yield first | {name: values[name] for name in order}


def migrate(
    journal: Journal, settings: Settings, survey: Callable[[str], Survey], advice: str
) -> list[object]:
    """The entries that came from the user's present files, stamped as of today's data: an upgrade
    loses nobody's work. Raises CrownheadError."""
    if not find([journal.settings], settings):
        raise CrownheadError(f"{journal.path} holds an analysis with other settings; {advice}")
    written_at = journal.path.stat().st_mtime if journal.path else 0
    entries: list[object] = []
    for _, (question, findings) in journal.entries():
        data = survey(question[0])
        if data.changed_at < written_at:
            entries.append([[data.stamp, *question], findings])
    if entries:
        tell(f"answers from Crownhead {RELEASE} are kept; with --no-resume all are searched again")
    else:
        tell("the weights or databases have changed, so all positions are searched again")
    return entries


def still_holds(findings: Findings, board: Board) -> bool:
    """Whether neither the rules of the game on `board` nor newer databases bear on an answer."""
    if any(move.exact is not None for move in findings.candidates):
        return True
    if board.game is Endgames.game and len(board.piece_map()) <= MAX_PIECES_NEAR_SIX:
        return False
    reach = board.state.reversible_plies() + PLIES_SEEN_A_DEPTH * max(findings.depth, 1)
    if 0 < board.draw_plies <= reach or any(move.result for move in findings.candidates):
        return False
    past = board.copy()
    while past.ply() and past.state.occurrences() == 1:
        past.pop()
    return not past.ply()
