"""Durable events a second over HTTP, beside a bare FastAPI route that commits a row as durably."""

import asyncio
import random
import socket
import sqlite3
import sys
import threading

from service_harness import KINDS, Client, Server, choice, load, options, serve, show

CLIENTS, BATCH = 32, 500


def run_bare_route(database):
    import uvicorn
    from fastapi import FastAPI
    from pydantic import BaseModel

    class Choice(BaseModel):
        event_id: str
        offered: list[str]
        chosen: str | None

    app, table = FastAPI(), "CREATE TABLE IF NOT EXISTS bare (id TEXT PRIMARY KEY, content TEXT)"
    if database.startswith("sqlite"):
        connection = sqlite3.connect(
            database.removeprefix("sqlite:///") + "2", isolation_level=None
        )
        connection.executescript(f"PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; {table}")

        async def record(body: Choice):
            connection.execute("INSERT INTO bare VALUES (?, ?)", (body.event_id, str(body)))
    else:
        import psycopg

        own = threading.local()
        psycopg.connect(database, autocommit=True).execute(table)

        def record(body: Choice):
            if not hasattr(own, "connection"):
                own.connection = psycopg.connect(database, autocommit=True)
            own.connection.execute("INSERT INTO bare VALUES (%s, %s)", (body.event_id, str(body)))

    app.post("/v1/games/g/players/{player}/choices")(record)
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"It is at 127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


async def main(given):
    draw = random.Random(1)

    def single(client):
        return "POST", f"/v1/games/g/players/p{client}/choices", choice(draw)

    def batch(client):
        choices = [choice(draw) for _ in range(BATCH)]
        return "POST", f"/v1/games/g/players/p{client}/choices/batch", {"choices": choices}

    def mixed_batch(_):
        choices = [choice(draw) | {"player": f"p{draw.randrange(100)}"} for _ in range(BATCH)]
        return "POST", "/v1/games/g/choices", {"choices": choices}

    def move(client):
        scores = {kind: draw.uniform(-1, 1) for kind in KINDS}
        body = {"event_id": choice(draw)["event_id"], "scores": scores}
        return "POST", f"/v1/games/g/players/p{client}/moves", body

    with Server(given.database, __file__, "bare", given.database) as server:
        async with Client(server) as client:
            await client.call(*single(0))
        show(
            f"Bare route, {CLIENTS} clients",
            bare := await load(server, CLIENTS, given.seconds, single),
        )
    with await serve(given) as server:
        show(
            f"Choices, {CLIENTS} clients",
            ours := await load(server, CLIENTS, given.seconds, single),
        )
        print(f"  {ours.rate / bare.rate:.1f} times the bare route")
        for name, clients, request, events in [
            ("Choices, 1 client", 1, single, 1),
            (f"Batches of {BATCH}, one player each, 4 clients", 4, batch, BATCH),
            (f"Batches of {BATCH} over 100 players, 4 clients", 4, mixed_batch, BATCH),
            (f"Scored moves, {CLIENTS} clients", CLIENTS, move, 1),
        ]:
            show(name, await load(server, clients, given.seconds / 2, request), events)


if sys.argv[1:2] == ["bare"]:
    run_bare_route(sys.argv[2])
else:
    with options(__doc__, seconds=10) as given:
        asyncio.run(main(given))
