import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A shell starts its background jobs deaf to Ctrl-C, which the tests of interruption need.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def public_data():
    """The folder of public games and tables that CROWNHEAD_TEST_DATA names."""
    folder = os.environ.get("CROWNHEAD_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("CROWNHEAD_TEST_DATA does not name a folder of public test data")
    return Path(folder)


@pytest.fixture(scope="session", autouse=True)
def _private_data_folder(tmp_path_factory):
    """Keeps the databases and books of whoever runs the tests out of them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CROWNHEAD_DATA", str(tmp_path_factory.mktemp("user-data")))
        yield


@pytest.fixture(autouse=True)
def _own_signal_handlers():
    """A command that a test runs in this process sets its own, and the protocol's would end it."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    yield
    for number, handler in handlers.items():
        signal.signal(number, handler)
