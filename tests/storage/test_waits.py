"""No wait for a database is endless, and an event that meets one is safe to send again."""

import os
import signal
import time
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from playsense.profiles.store import Store
from playsense.storage import database, schema
from playsense.storage.errors import StorageError
from playsense.storage.migrations import upgrade

CHOICE = {"type": "choice", "event_id": "1", "offered": ["a"], "chosen": "a"}


@pytest.fixture(autouse=True)
def _short_timeout(monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT", 1)


@contextmanager
def refused_soon(words):
    began = time.monotonic()
    with pytest.raises(StorageError, match=words):
        yield
    assert time.monotonic() - began < 9


@pytest.mark.parametrize("same_store", [True, False])
def test_a_write_gives_up_on_one_that_does_not_end(store, location, same_store):
    store.record("g", "p", CHOICE | {"event_id": "0"})
    with Store(location) as other, (store if same_store else other).database.writing() as held:
        held.execute(schema.profiles.update().values(game="g"))
        with refused_soon("other writes|is locked|lock timeout"):
            store.record("g", "p", CHOICE)
        assert store.profile("g", "p").events == 1
    assert not store.record("g", "p", CHOICE)[0].duplicate
    assert store.profile("g", "p").events == 2


def test_a_deletion_that_a_reader_holds_up_says_so(tmp_path):
    with Store(tmp_path / "p.db") as store:
        store.record("g", "a-secret-id", CHOICE)
        with store.database.reading() as connection, refused_soon("Delete again"):
            connection.execute(schema.events.select()).all()
            store.delete("a-secret-id")
        store.delete("a-secret-id")
        assert not any(b"a-secret" in file.read_bytes() for file in tmp_path.iterdir())


@pytest.fixture
def freeze():
    """Stop the server's process for one connection. Its kernel still acknowledges what is sent."""
    frozen = []

    def stop(backend):
        frozen.append(backend)
        os.kill(backend, signal.SIGSTOP)

    yield stop
    for backend in frozen:
        os.kill(backend, signal.SIGCONT)


def test_a_postgresql_that_freezes_is_given_up_on(new_postgres_database, freeze):
    with Store(new_postgres_database()) as store:
        with refused_soon("no answer in 3 seconds"), store.database.writing() as connection:
            freeze(connection.scalar(sa.func.pg_backend_pid()))
        assert not store.record("g", "p", CHOICE)[0].duplicate


def test_a_frozen_idle_connection_is_replaced(new_postgres_database, freeze):
    with Store(new_postgres_database()) as store:
        with store.database.reading() as connection:
            backend = connection.scalar(sa.func.pg_backend_pid())
        freeze(backend)
        assert not store.record("g", "p", CHOICE)[0].duplicate


def test_a_slow_statement_is_ended(new_postgres_database):
    with (
        Store(new_postgres_database()) as store,
        refused_soon("statement timeout"),
        store.database.reading() as connection,
    ):
        connection.scalar(sa.func.pg_sleep(60))


def test_what_the_url_says_wins(new_postgres_database):
    own = "%20-cstatement_timeout%3D0&connect_timeout=77&keepalives_idle=88"
    with Store(new_postgres_database() + own) as store, store.database.reading() as connection:
        driver = connection.connection.driver_connection
        options = {"connect_timeout": "77", "keepalives_idle": "88", "tcp_user_timeout": "2000"}
        assert options.items() <= driver.info.get_parameters().items()
        settings = "statement_timeout", "lock_timeout", "tcp_keepalives_idle"
        assert [connection.scalar(sa.func.current_setting(it)) for it in settings] == [
            "0",
            "1s",
            "1",
        ]
        assert driver.answer_within is None


def test_a_migration_may_outlast_a_statement(new_postgres_database, monkeypatch):
    def slow_upgrade(connection, revision):
        connection.scalar(sa.func.pg_sleep(1.7))
        upgrade(connection, revision)

    monkeypatch.setattr("playsense.storage.database.upgrade", slow_upgrade)
    location = new_postgres_database() + "%20-cstatement_timeout%3D500"
    with Store(location) as store, store.database.reading() as connection:
        assert connection.scalar(sa.func.current_setting("statement_timeout")) == "500ms"
