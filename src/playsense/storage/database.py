"""Opens SQLite or PostgreSQL, brings its tables up to date, and hands out transactions."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

from playsense.errors import InputError, import_extra
from playsense.matches.calibrations import data_folder
from playsense.saving import FilePath
from playsense.storage.errors import StorageError
from playsense.storage.migrations import REVISIONS, TABLES, upgrade

TIMEOUT = 10  # seconds to wait for a connection or a lock
_MIGRATION_LOCK = 0x706C6179
_VERSIONS = sa.table("alembic_version", sa.column("version_num"))
_UNTRANSLATABLE = "22P05"  # PostgreSQL's code for a character that its encoding lacks
_USE_UTF8 = "Use a database in UTF8: createdb -E UTF8 -T template0 NAME"
_USE_ANOTHER = "It is untouched. Give playsense a database, or a PostgreSQL schema, of its own."
_SECRETS = ("password", "sslpassword")

# A commit returns only when the disk has it, and what is deleted is overwritten.
_PRAGMAS = ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "secure_delete=ON")


class Database:
    def __init__(self, location: FilePath | None = None) -> None:
        """`location` is a URL or an SQLite file; by default, one in the user's data folder."""
        url = _url(location or data_folder() / "profiles.db")
        self.is_sqlite = url.get_backend_name() == "sqlite"
        # SQLAlchemy hides the password before the @, but not one in the query.
        self.name = str(url.database if self.is_sqlite else url.difference_update_query(_SECRETS))
        self._engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        self._writer_lock = threading.Lock()
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """Yield a view of the database at one moment."""
        repeatable = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        with self._connected() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_sqlite else repeatable)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Yield a transaction, which is on the disk when the block ends, or else undone."""
        with self._write_lock(), self._connected() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def upsert(self, table: sa.Table, keys: list[str], updated: list[str]) -> sa.Insert:
        """Return an insert that sets the `updated` columns of a row whose `keys` are taken."""
        insert = sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)
        changes = {name: insert.excluded[name] for name in updated}
        return insert.on_conflict_do_update(index_elements=keys, set_=changes)

    def scrub(self) -> None:
        """Empty SQLite's log, which still holds rows that were deleted."""
        if self.is_sqlite:
            with self._write_lock(), self._connected() as connection:
                busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            if busy:
                raise self._error("a long read keeps deleted rows in its log. Delete again.")

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        """Threads queue here, as SQLite's own way to wait is to sleep and try again."""
        if not self.is_sqlite:
            yield
            return
        if not self._writer_lock.acquire(timeout=TIMEOUT):
            raise self._error(f"other writes have held it for {TIMEOUT} seconds.")
        try:
            yield
        finally:
            self._writer_lock.release()

    @contextmanager
    def _connected(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            reason = str(getattr(error, "orig", error)).partition("\n")[0]
            if getattr(getattr(error, "orig", None), "sqlstate", None) == _UNTRANSLATABLE:
                raise InputError(
                    f"The database cannot store this: {reason}. {_USE_UTF8}"
                ) from error
            raise self._error(reason) from error

    def _error(self, reason: str) -> StorageError:
        return StorageError(f"Cannot use the database {self.name}: {reason}")

    def _revision(self, connection: sa.Connection) -> str | None:
        """Return the revision of our tables, if they are there. Refuse another program's."""
        inspector = sa.inspect(connection)
        present = {it.lower() for it in inspector.get_table_names() + inspector.get_view_names()}
        revision, ours = None, set[str]()
        if _VERSIONS.name in present:
            revision = ", ".join(connection.scalars(sa.select(_VERSIONS)))
            ours = TABLES.get(revision, {"profiles", "events", "snapshots"})
            if not (revision and ours <= present):
                raise self._error(
                    f"another program keeps its Alembic history there. {_USE_ANOTHER}"
                )
            if revision not in TABLES:
                raise StorageError(
                    f"{self.name} has format {revision}, from a newer playsense. "
                    f"This one reads up to {REVISIONS[-1]}, and has left it untouched."
                )
        needed = TABLES[REVISIONS[-1]] | (set() if revision else TABLES[REVISIONS[0]])
        if taken := (present & needed) - ours:
            tables = ", ".join(sorted(taken))
            raise self._error(f"another program has tables there named {tables}. {_USE_ANOTHER}")
        return revision

    def _migrate(self) -> None:
        with self.reading() as connection:
            revision = self._revision(connection)
            if revision is None and not self.is_sqlite:
                encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
                if encoding not in ("UTF8", "SQL_ASCII"):  # the second stores any bytes
                    raise self._error(f"{encoding} cannot hold every name. {_USE_UTF8}")
        if self.is_sqlite:
            with self._connected() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        if revision != REVISIONS[-1]:
            with self.writing() as connection:
                if not self.is_sqlite:
                    from playsense.storage.postgresql import lift_time_limit

                    lift_time_limit(connection)
                    connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                upgrade(connection, REVISIONS[-1])
            self._engine.dispose()


def _url(location: FilePath) -> sa.URL:
    if "://" not in str(location):
        return sa.URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = sa.make_url(str(location))
    except (sa.exc.ArgumentError, ValueError):
        url = None
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url and url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(drivername="sqlite")
    raise InputError("The database is a file, sqlite:///FILE or postgresql://USER@HOST/NAME.")


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    path = Path(str(url.database))
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except OSError as error:
        raise StorageError(f"Cannot make the database {path}: {error.strerror}.") from error
    # With no isolation level, the driver leaves it to us to begin a transaction.
    options = {"isolation_level": None} | ({} if "timeout" in url.query else {"timeout": TIMEOUT})
    engine = sa.create_engine(url, connect_args=options, pool_timeout=TIMEOUT)

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: Any) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(url: sa.URL) -> sa.Engine:
    import_extra("psycopg", "postgres")
    from playsense.storage.postgresql import postgresql_engine

    return postgresql_engine(url, TIMEOUT)
