from tests.storage.postgres import location, new_postgres_database, store  # noqa: F401 (fixtures)
