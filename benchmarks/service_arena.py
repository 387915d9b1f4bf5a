"""Live arena matches at once. A frame is on time if it comes within 1/60 s of when it is due."""

import asyncio
import json
import random
import time

import numpy as np
from service_harness import options, serve
from websockets.asyncio.client import connect

FRAME = 1 / 60
KEYS = [0, 1, 2, 8, 16, 32, 32, 33, 34, 64]


async def press_keys(socket, draw):
    while True:
        await socket.send(json.dumps({"keys": [draw.choice(KEYS)]}))
        await asyncio.sleep(4 * FRAME)  # as often as the page sends


async def fight(server, number, seconds):
    """Play with random keys. Return how late each frame was, by the match's promptest frame."""
    draw, arrivals = random.Random(number), []
    await asyncio.sleep(2 * draw.random())
    address = f"ws://127.0.0.1:{server.port}/v1/games/arena/players/p{number}/live"
    async with connect(address, proxy=None) as socket:
        await socket.send(json.dumps({"seconds": seconds}))
        await socket.recv()
        pressing = asyncio.create_task(press_keys(socket, draw))
        while (message := await socket.recv()).startswith('{"type":"frame"'):
            arrivals.append(time.perf_counter())
            if '"over":true' in message:
                pressing.cancel()
        assert json.loads(message)["type"] == "report"
    offsets = np.array(arrivals) - FRAME * np.arange(len(arrivals))
    return offsets - offsets.min()


async def main(given):
    with await serve(given) as server:
        cpu = server.cpu_seconds()
        fights = (fight(server, number, given.seconds) for number in range(given.matches))
        late = np.concatenate(await asyncio.gather(*fights))
        cpu = server.cpu_seconds() - cpu
        median, p99 = 1000 * np.quantile(late, [0.5, 0.99])
        print(f"{given.matches} matches, {len(late):,} frames: {np.mean(late < FRAME):.2%} on time")
        print(f"Late by {median:.1f} ms at the median, and {p99:.1f} ms at p99")
        print(f"A match takes {cpu / (len(late) * FRAME):.2%} of a core, its report included")
        print(f"Memory: {server.megabytes():.0f} MB")


with options(__doc__, matches=30, seconds=60) as given:
    asyncio.run(main(given))
