"""Fixtures for a throwaway PostgreSQL server, and for running one test on both databases."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from playsense.profiles.store import Store


@pytest.fixture(scope="session")
def new_postgres_database(program):
    """Return what makes an empty schema and gives its URL. A whole database is slower to make."""
    binaries = Path(program("initdb")).resolve().parent
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = f"postgresql://tester@127.0.0.1:{port}/postgres"

    def new_database():
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{server}?options=-csearch_path%3D{name}"

    with tempfile.TemporaryDirectory() as folder:  # the postgres user cannot enter pytest's own

        def run(name, *arguments):
            command = [binaries / name, "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k ''"
        run("pg_ctl", "-o", options, "-l", "log", "-w", "start")
        yield new_database
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/profiles.db"
    return request.getfixturevalue("new_postgres_database")()


@pytest.fixture
def store(location):
    with Store(location) as opened:
        yield opened
