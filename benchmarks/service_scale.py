"""Reads, writes, memory and disk with 10,000 players and a million events. It takes minutes."""

import asyncio
import itertools
import random
import time

import sqlalchemy as sa
from service_harness import choice, load, options, serve, show

from playsense.groups import classes
from playsense.groups.plans import Plan
from playsense.profiles.events import ChoiceEvent
from playsense.profiles.store import Store
from playsense.profiles.writing import Entry

# Each player's 100 choices come in two parts, which leaves 47 after the snapshot: nearly the most.
PARTS = (53, 47)
LEARNERS, MATCHES, LONG_HISTORY = 300, 30, 20_000


def fill(store, players, draw):
    for start in range(0, players, 100):
        for count in PARTS:
            batch = [
                Entry("g", f"p{player}", ChoiceEvent(**choice(draw)))
                for player in range(start, start + 100)
                for _ in range(count)
            ]
            assert isinstance(store.writer.write([batch])[0], list)


def fill_class(store, draw):
    roster = [classes.Learner(player=f"p{it}", group="AB"[it % 2]) for it in range(LEARNERS)]
    classes.set_plan(store, "c", Plan(game="connect-four", goal="1600"))
    classes.add_learners(store, "c", roster)
    for learner in roster:
        results = ({"result": draw.randrange(2), "strength": 0.3} for _ in range(MATCHES))
        matches = [{"type": "match", "target": 0.5, "evidence": it} for it in results]
        store.record("connect-four", learner.player, *matches)


def show_sizes(store, players):
    sqlite = (
        "SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) WHERE tbl_name = :table"
    )
    query = sa.text(sqlite if store.database.is_sqlite else "SELECT pg_total_relation_size(:table)")
    with store.database.reading() as connection:
        for table, rows in ("events", 100 * players), ("snapshots", players), ("profiles", players):
            size = connection.scalar(query, {"table": table})
            print(f"{table}: {size / 1e6:,.1f} MB with indexes, {size / rows:,.0f} bytes a row")


async def main(given):
    draw, began = random.Random(1), time.perf_counter()
    with Store(given.database) as store:
        fill(store, given.players, draw)
        print(f"{100 * given.players:,} events stored in {time.perf_counter() - began:.0f} s")
        show_sizes(store, given.players)
        fill_class(store, draw)
        store.record("g", "veteran", *(ChoiceEvent(**choice(draw)) for _ in range(LONG_HISTORY)))
    in_turn, last_first = itertools.cycle(range(given.players)), reversed(range(given.players))

    def read(_):
        return "GET", f"/v1/games/g/players/p{next(last_first)}/taste"

    def write(_):
        return "POST", f"/v1/games/g/players/p{next(in_turn)}/choices", choice(draw)

    def get(path):
        return lambda _: ("GET", path)

    with await serve(given) as server:
        for name, most, request in [
            ("One profile, not in memory", min(500, given.players), read),
            (f"One with {LONG_HISTORY:,} events", 1, get("/v1/games/g/players/veteran/taste")),
            (f"A class of {LEARNERS}, {MATCHES} matches each", 1, get("/v1/classes/c")),
            ("The same again", 30, get("/v1/classes/c")),
            ("Its curves as CSV", 10, get("/v1/classes/c/curves.csv")),
        ]:
            show(name, await load(server, 1, 10, request, most))
        # No player comes round again before the server has forgotten them.
        first = await load(server, 32, 300, write, most=given.players)
        show("First choice since a restart, 32 clients", first)
        show("Choices of players not in memory, 32 clients", await load(server, 32, 10, write))
        print(f"Memory after all that: {server.megabytes():.0f} MB")


with options(__doc__, players=10_000) as given:
    asyncio.run(main(given))
