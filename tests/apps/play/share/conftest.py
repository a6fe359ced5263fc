import pytest


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """Or one test would take up another's game."""
    monkeypatch.setenv("CROWNHEAD_DATA", str(tmp_path / "data"))
    return tmp_path / "data"
