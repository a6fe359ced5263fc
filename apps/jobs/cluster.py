"""The connection to a Dask scheduler. Only `executor` imports it, and only for `--cluster`."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import distributed
from distributed.comm.addressing import get_address_host_port

from crownhead import CrownheadError, __version__
from crownhead.errors import quote

CONNECT_SECONDS = 10
# How long to go on with no worker at all: at the start, or while a lost one is replaced.
NO_WORKER_SECONDS = 60
RECOUNT_SECONDS = 2
CLIENT_LIBRARIES = ("distributed", "tornado", "asyncio")


class Cluster:
    """A scheduler whose workers may come and go."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        # Equal arguments do not make equal tasks: a timed search differs every time.
        self.executor: Executor = client.get_executor(pure=False)
        self._checked: set[str] = set()
        self._slots = 1
        self._counted_at = -float("inf")
        self._staffed_at = time.monotonic()

    def slots(self) -> int:
        """The threads of all workers. Raises CrownheadError if the cluster cannot go on."""
        now = time.monotonic()
        if now - self._counted_at >= RECOUNT_SECONDS:
            self._counted_at = now
            if threads := self._threads():
                self._staffed_at = now
                self._slots = sum(threads.values())
                self._check_versions(sorted(threads.keys() - self._checked))
            elif now - self._staffed_at > NO_WORKER_SECONDS:
                raise CrownheadError(
                    f"the cluster has had no worker for {NO_WORKER_SECONDS} s; "
                    f"start one with: dask worker {self._address}"
                )
        return self._slots

    def _threads(self) -> dict[str, int]:
        try:
            if self._client.status == "running":
                return dict(self._client.nthreads())
        except OSError:
            pass
        raise CrownheadError(f"the connection to the scheduler at {self._address} was lost")

    def _check_versions(self, workers: list[str]) -> None:
        if not workers:
            return

        # A nested function travels as code, so that a worker without Crownhead can answer too.
        def installed_version() -> str | None:
            try:
                import crownhead
            except ImportError:
                return None
            return crownhead.__version__

        versions = self._client.run(installed_version, workers=workers, on_error="ignore")
        for worker, version in versions.items():
            if version != __version__:
                found = f"crownhead {version}" if version else "no crownhead installed"
                raise CrownheadError(f"the worker at {worker} has {found}; it needs {__version__}")
            self._checked.add(worker)


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Raises CrownheadError if no scheduler answers at `address`."""
    try:
        # A client that is given a malformed address takes long to say so.
        get_address_host_port(address)
    except (ValueError, NotImplementedError):
        raise CrownheadError(
            f"--cluster takes a scheduler's address, such as tcp://host:8786, not {quote(address)}"
        ) from None
    _silence_client()
    client_type: Any = distributed.Client
    try:
        client = client_type(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrownheadError(f"no Dask scheduler answers at {quote(address)}: {error}") from None
    try:
        yield Cluster(client, address)
    except distributed.KilledWorker:
        raise CrownheadError("one task brought down several workers; see their logs") from None
    finally:
        client.close()


def _silence_client() -> None:
    """Its failures reach us as exceptions, and would otherwise be told twice, with tracebacks."""
    # Dask gives some of the loggers below these a level of their own.
    for name in {*CLIENT_LIBRARIES, *logging.root.manager.loggerDict}:
        if name.partition(".")[0] in CLIENT_LIBRARIES:
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
