"""Connections to PostgreSQL, with a timeout on every wait. The user's settings come first."""

from typing import Any, cast

import psycopg
import sqlalchemy as sa

_UNLESS_SET = (
    "SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s AND source = 'default'"
)
# Without this, a database in SQL_ASCII gives bytes in place of text.
_UTF8: dict[str, Any] = {"client_encoding": "UTF8"}


class _Connection(psycopg.Connection[Any]):
    """Times out a frozen server or proxy, which keepalives miss because it acknowledges them."""

    answer_within: float | None = None

    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        try:
            return super().wait(gen, interval, timeout or self.answer_within)
        except psycopg.errors._WaitTimeout:
            self.close()
            silence = f"it gave no answer in {self.answer_within:g} seconds."
            raise psycopg.OperationalError(silence) from None


def postgresql_engine(url: sa.URL, seconds: int) -> sa.Engine:
    """Connections and locks get so many `seconds`, and a statement twice that."""
    keepalives = {"keepalives_idle": seconds, "keepalives_interval": 5, "keepalives_count": 2}
    options: dict[str, Any] = {
        "connect_timeout": seconds,
        "tcp_user_timeout": 2000 * seconds,
        **keepalives,
    }
    # The server's own keepalives free the locks of a worker that has been cut off.
    settings = {"lock_timeout": 1000 * seconds, "statement_timeout": 2000 * seconds} | {
        f"tcp_{name}": value for name, value in keepalives.items()
    }
    engine = sa.create_engine(url, pool_pre_ping=True, pool_timeout=seconds)

    @sa.event.listens_for(engine, "do_connect")
    def connect(_dialect: Any, _record: Any, arguments: Any, given: dict[str, Any]) -> _Connection:
        connection = _Connection.connect(*arguments, **(options | given | _UTF8))
        connection.answer_within = seconds
        for name, value in settings.items():
            connection.execute(_UNLESS_SET, [str(value), name])
        if _setting(connection, "synchronous_commit") == "off":
            connection.execute("SET synchronous_commit = on")
        longest = int(_setting(connection, "statement_timeout")) / 1000
        connection.commit()
        connection.answer_within = longest + seconds if longest else None
        return connection

    return engine


def lift_time_limit(connection: sa.Connection) -> None:
    """For a migration, which takes as long as its tables need. Discard the connection after it."""
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
    cast(_Connection, connection.connection.driver_connection).answer_within = None


def _setting(connection: _Connection, name: str) -> str:
    [(value,)] = connection.execute("SELECT setting FROM pg_settings WHERE name = %s", [name])
    return str(value)
