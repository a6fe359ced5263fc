import shutil

import pytest

from support import RELEASED


@pytest.fixture
def released_run(tmp_path):
    """A folder as the first release left it, stopped in the `fit` or the `match`.

    The fit had taken three of its six steps, and the match had played two of its four games.
    """

    def stopped_in(step):
        source, folder = RELEASED / "training", tmp_path / "released"
        shutil.copytree(source / f"stopped-in-{step}", folder / "generation-1")
        shutil.copy(source / "stopped-in-fit/000000.samples", folder / "generation-1")
        shutil.copy(source / "start.weights", folder)
        return folder

    return stopped_in
