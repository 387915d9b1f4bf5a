import pytest


@pytest.fixture(scope="session")
def stockfish(program):
    return program("stockfish")
