"""The database's revisions, for Alembic."""

import sqlalchemy as sa

REVISIONS = ("0001", "0002")  # listed here, so that opening a current database needs no Alembic


def upgrade(connection: sa.Connection, revision: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "playsense.profiles:migrations")
    command.upgrade(config, revision)
