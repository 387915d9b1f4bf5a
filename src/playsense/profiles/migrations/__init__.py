"""The database's revisions, for Alembic."""
