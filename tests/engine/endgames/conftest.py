import shutil

import pytest

from crownhead.endgames import Endgames, files
from support.endings import build


@pytest.fixture(scope="session")
def shipped():
    endgames = Endgames()
    endgames.open()
    return endgames


@pytest.fixture(scope="session")
def four_pieces(tmp_path_factory):
    folder = tmp_path_factory.mktemp("four-pieces")
    build(4, folder)
    return folder


@pytest.fixture
def alone(four_pieces, tmp_path, monkeypatch):
    """A copy of the four-piece databases, with no shipped ones to fall back on."""
    folder = shutil.copytree(four_pieces, tmp_path / "endgames")
    monkeypatch.setattr(files, "SHIPPED_FOLDER", folder)
    return folder
