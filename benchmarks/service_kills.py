"""Kills the server under load, again and again, and counts acknowledged events lost or doubled."""

import asyncio
import json
import random
from collections import Counter
from contextlib import suppress

from service_harness import Client, choice, options, serve

from playsense.profiles.store import Store

CLIENTS, PLAYERS = 32, 8


async def main(given):
    draw, acknowledged, unanswered, retries = random.Random(1), set(), {}, Counter()

    async def write(server, number, forever=True):
        """A client whose request got no answer sends it again to the next server."""
        with suppress(OSError, asyncio.IncompleteReadError):
            async with Client(server) as client:
                while forever or number in unanswered:
                    again, body = number in unanswered, unanswered.setdefault(number, choice(draw))
                    path = f"/v1/games/g/players/p{number % PLAYERS}/choices"
                    retries[json.loads(await client.call("POST", path, body))["duplicate"]] += again
                    acknowledged.add(unanswered.pop(number)["event_id"])

    for _ in range(given.kills):
        with await serve(given) as server:
            writing = asyncio.gather(*(write(server, number) for number in range(CLIENTS)))
            await asyncio.sleep(draw.uniform(0.2, 0.8))
            server.kill()
            await writing

    stored = Counter()
    with await serve(given) as server:
        await asyncio.gather(*(write(server, number, False) for number in range(CLIENTS)))
        async with Client(server) as client:
            for player in range(PLAYERS):
                export = json.loads(
                    await client.call("GET", f"/v1/games/g/players/p{player}/export")
                )
                stored.update(event["event_id"] for event in export["events"])
    with Store(given.database) as store:
        same = sum(
            store.profile("g", f"p{it}").state()
            == store.profile("g", f"p{it}", replay=True).state()
            for it in range(PLAYERS)
        )
    print(f"{given.kills} kills, {len(acknowledged):,} events acknowledged")
    print(f"Lost: {len(acknowledged - set(stored))}   Doubled: {stored.total() - len(stored)}")
    print(f"Retries: {retries.total()}, of which {retries[True]} were on the record already")
    print(f"Models equal to a replay of the record: {same} of {PLAYERS}")


with options(__doc__, kills=20) as given:
    asyncio.run(main(given))
