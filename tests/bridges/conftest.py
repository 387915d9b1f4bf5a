import pytest


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    """The user's calibrations must play no part, and must not be added to."""
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path / "home"))
