"""Databases that are another program's, or in another encoding."""

import uuid

import psycopg
import pytest
import sqlalchemy as sa

from playsense import InputError
from playsense.profiles.store import Store, new_event
from playsense.profiles.writing import Entry
from playsense.storage import migrations
from playsense.storage.errors import StorageError

ALEMBIC = "CREATE TABLE alembic_version (version_num VARCHAR(32))"


def choice(kind):
    return new_event("choice", offered=[kind], chosen=kind)


def engine_for(location):
    url = location.replace("postgresql:", "postgresql+psycopg:")
    return sa.create_engine(url, poolclass=sa.NullPool)


@pytest.mark.parametrize(
    ("statements", "cause"),
    [
        (["CREATE TABLE events (id INTEGER)"], "tables there named events"),
        (["CREATE VIEW Profiles AS SELECT 1 AS id"], "tables there named profiles"),
        ([ALEMBIC], "Alembic history"),
        ([ALEMBIC, "INSERT INTO alembic_version VALUES ('ae1027a6acf')"], "Alembic history"),
        ([ALEMBIC, "INSERT INTO alembic_version VALUES ('0001')"], "Alembic history"),
        ([ALEMBIC, "INSERT INTO alembic_version VALUES ('0003')"], "Alembic history"),
    ],
)
def test_a_games_own_database_is_refused_untouched(location, statements, cause):
    engine = engine_for(location)
    with engine.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
    before = sa.inspect(engine).get_table_names()
    with pytest.raises(StorageError, match=f"another program.*{cause}.*of its own"):
        Store(location)
    assert sa.inspect(engine).get_table_names() == before


def test_tables_of_other_names_are_left_alone(location):
    with engine_for(location).begin() as connection:
        connection.exec_driver_sql("CREATE TABLE scores (id INTEGER)")
    with Store(location) as store:
        assert len(store.record("g", "p", choice("a"))) == 1


@pytest.fixture
def encoded(new_postgres_database):
    def make(encoding):
        server, name = new_postgres_database().partition("?")[0], f"d{uuid.uuid4().hex}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0")
        return server.removesuffix("postgres") + name

    return make


def test_sql_ascii_holds_any_name(encoded):
    with Store(location := encoded("SQL_ASCII")) as store:
        store.record("gra", "Łucja", choice("話す"))
    with Store(location) as store:
        assert store.profile("gra", "Łucja").taste.recommend() == "話す"


def test_a_narrow_encoding_is_refused_unless_it_holds_records_already(encoded):
    with pytest.raises(StorageError, match=r"WIN1252 cannot hold.*createdb -E UTF8"):
        Store(location := encoded("WIN1252"))
    with engine_for(location).begin() as connection:
        migrations.upgrade(connection, "0002")
    with Store(location) as store:
        refused, taken = store.writer.write([[Entry("g", it, choice("a"))] for it in "Łë"])
    assert isinstance(refused, InputError) and "UTF8" in str(refused) and len(taken) == 1
