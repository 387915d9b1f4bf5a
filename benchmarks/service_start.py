"""Seconds from starting `playsense serve`, with the compile cache full and with it empty."""

import asyncio
import json
import os
import random
import statistics
import tempfile
import time

from service_harness import Client, choice, options, serve, start
from websockets.asyncio.client import connect

STEPS = "The first answer", "A choice is stored", "A scored move", "An arena match", "All is ready"


async def time_start(given):
    began = time.perf_counter()
    player = f"/v1/games/g/players/{began}"  # a new one, with no record to load

    async def call(*request):
        async with Client(server) as client:
            return json.loads(await client.call(*request))

    async def fight():
        address = f"ws://127.0.0.1:{server.port}/v1/games/arena/players/p/live"
        async with connect(address, proxy=None) as socket:
            await socket.send("{}")
            while json.loads(await socket.recv())["type"] != "start":
                pass

    async def ready():
        while not (await call("GET", "/v1/status"))["ready"]:
            await asyncio.sleep(0.05)

    async def end_of(step):
        await step
        return time.perf_counter() - began

    with start(given) as server:
        first = await end_of(call("GET", "/v1/status"))
        choose = call("POST", f"{player}/choices", choice(random.Random()))
        scored = {"event_id": "move", "scores": {"jab": 0.4, "wait": -0.1}}
        stored = await end_of(choose)
        move = call("POST", f"{player}/moves", scored)
        return first, stored, *await asyncio.gather(*map(end_of, (move, fight(), ready())))


async def main(given):
    (await serve(given)).kill()
    warm = [await time_start(given) for _ in range(given.starts)]
    with tempfile.TemporaryDirectory() as empty:
        os.environ["NUMBA_CACHE_DIR"] = empty
        cold = await time_start(given)
    print(f"{'Seconds':24}{f'warm, median of {given.starts}':>20}{'cold':>8}")
    for step, once, *several in zip(STEPS, cold, *warm, strict=True):
        print(f"{step:24}{statistics.median(several):20.1f}{once:8.1f}")


with options(__doc__, starts=3) as given:
    asyncio.run(main(given))
