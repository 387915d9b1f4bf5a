import shutil

import pytest


@pytest.fixture(scope="session")
def stockfish():
    if not (path := shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")):
        pytest.skip("needs Debian's stockfish")
    return path
