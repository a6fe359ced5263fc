"""A sitting as it goes on: time passes, players come and go, and each change is saved and told.

It is used from the server's event loop alone, so requests take effect one at a time.
"""

import asyncio
import secrets
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from crownhead import CrownheadError
from crownhead.apps.jobs.output import tell
from crownhead.apps.play.share import storage
from crownhead.apps.play.share.referee import NOBODY, Terms
from crownhead.apps.play.share.sitting import GUEST, Sitting

#: A page that is open asks at least this often.
POLL_SECONDS = 4
AWAY_SECONDS = POLL_SECONDS + 3
CLOCK_SAVE_SECONDS = 5
# After a longer gap between ticks the computer was asleep, when nobody could have moved.
MAX_TICK_SECONDS = 2


class Table:
    def __init__(
        self, folder: Path, sitting: Sitting, now: Callable[[], float] = monotonic
    ) -> None:
        self.folder, self.sitting, self._now = folder, sitting, now
        self._ticked = self._saved = now()
        #: Until when each seat counts as present.
        self._present_until = [now(), now()]
        self.present = [False, False]
        #: Names the state, and is not used again after a restart.
        self.version = ""
        #: Set at the next change.
        self.changed = asyncio.Event()
        self.is_saved = True
        self.is_closed = False
        #: After a restart the clock waits for the player whose move it is.
        self.is_clock_held = sitting.game.is_clock_running
        self.publish()

    def tick(self) -> None:
        """Bring the clock, and who is present, up to date."""
        game, now = self.sitting.game, self._now()
        ms = int(1000 * (now - self._ticked))
        self._ticked += ms / 1000
        if game.is_clock_running and not self.is_clock_held:
            game.charge(min(ms, 1000 * MAX_TICK_SECONDS))
            if game.is_over:
                self.commit()
            elif now - self._saved >= CLOCK_SAVE_SECONDS:
                self.save()
        present = [now < until for until in self._present_until]
        if present != self.present:
            self.present = present
            self.publish()

    def hear(self, seat: int) -> None:
        """A request has come from this seat."""
        self._present_until[seat] = self._now() + AWAY_SECONDS
        self.tick()
        if self.is_clock_held and self.sitting.side_of(seat) == self.sitting.game.turn:
            self.is_clock_held = False
            self.publish()

    def offer_rematch(self, seat: int) -> None:
        """The same start with the sides changed, once both have asked for it."""
        sitting, terms = self.sitting, self.sitting.game.terms
        if not sitting.game.is_over:
            raise CrownheadError("finish this game first")
        if sitting.rematch_offered_by == 1 - seat:
            self.set_up(terms._replace(host_side=1 - terms.host_side))
        else:
            sitting.rematch_offered_by = seat

    def decline_rematch(self) -> None:
        self.sitting.rematch_offered_by = NOBODY

    def set_up(self, terms: Terms) -> None:
        """Another game with the same friend."""
        if self.sitting.game.is_under_way:
            raise CrownheadError("finish this game first")
        self._put_away()
        self.sitting.begin(terms)
        self.is_clock_held = False

    def change_link(self, terms: Terms) -> None:
        self._put_away()
        self.sitting = self.sitting.with_new_link(terms)
        self._present_until[GUEST], self.is_clock_held = self._now(), False

    def close(self) -> None:
        """Save the clocks, and answer the pages that are waiting."""
        self.tick()
        self.is_closed = True
        self.commit()

    def commit(self) -> None:
        self.save()
        self.publish()

    def save(self) -> None:
        """A full disk does not stop the game. The players are told, and each change tries again."""
        self._saved = self._now()
        try:
            if self.sitting.game.is_over:
                storage.file_game(self.sitting)
            storage.save(self.folder, self.sitting)
        except (OSError, CrownheadError) as error:
            if self.is_saved:
                tell(f"the shared game cannot be saved: {error}")
            self.is_saved = False
        else:
            self.is_saved = True

    def publish(self) -> None:
        self.version = secrets.token_hex(8)
        self.changed.set()
        self.changed = asyncio.Event()

    def _put_away(self) -> None:
        try:
            if self.sitting.has_play:
                storage.file_game(self.sitting)
        except (OSError, CrownheadError) as error:
            # The cause names a file, which the friend is not to see.
            tell(f"the shared game cannot be saved: {error}")
            raise CrownheadError("the last game cannot be saved, so it is not replaced") from None
