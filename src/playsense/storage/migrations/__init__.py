"""The database's revisions, for Alembic."""

import sqlalchemy as sa

_FIRST = {"profiles", "events", "snapshots", "ratings", "classes", "tokens", "open_matches"}
_EXPERIMENTS = {"experiments", "participants", "trials"}

# Each revision's tables. They are listed here so that opening a current database needs no Alembic.
TABLES = {
    "0001": _FIRST | {"learners"},
    "0002": _FIRST | {"learners"},
    "0003": _FIRST
    | {"assignments", "contents", "enrolments", "former_learners", "stories"}
    | _EXPERIMENTS,
}
REVISIONS = tuple(TABLES)


def upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "playsense.storage:migrations")
    command.upgrade(config, revision)
