"""Steering a search from another thread."""

import threading

# As in ext/system.pxd.
_STOP_FLAG = 0
_PONDER_FLAG = 1


class SearchControl:
    """Stops one search, or ends its pondering. Safe from any thread, before or during the search.

    A pondering search ignores its time and node limits until `ponderhit`. They count from its
    start, so after long pondering the move comes at once.
    """

    def __init__(self, *, ponder: bool = False) -> None:
        #: The kernels poll these bytes.
        self.flags = bytearray((False, ponder))
        self._changed = threading.Condition()

    @property
    def stopped(self) -> bool:
        return bool(self.flags[_STOP_FLAG])

    @property
    def pondering(self) -> bool:
        return bool(self.flags[_PONDER_FLAG])

    def stop(self) -> None:
        self._set(_STOP_FLAG, True)

    def ponderhit(self) -> None:
        self._set(_PONDER_FLAG, False)

    def hold(self, *, until_stopped: bool) -> None:
        """Wait until stopped or, unless `until_stopped`, until there is no more pondering."""
        with self._changed:
            self._changed.wait_for(lambda: self.stopped or not (until_stopped or self.pondering))

    def _set(self, flag: int, value: bool) -> None:
        with self._changed:
            self.flags[flag] = value
            self._changed.notify_all()
