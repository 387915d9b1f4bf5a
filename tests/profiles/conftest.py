import pytest

from playsense.profiles.store import Store
from tests.profiles.postgres import location, new_postgres_database  # noqa: F401 (fixtures)


@pytest.fixture
def store(location):  # noqa: F811
    with Store(location) as opened:
        yield opened
