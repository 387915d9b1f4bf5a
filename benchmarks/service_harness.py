"""What the service's benchmarks share: a server on loopback, and a client that costs little."""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress

import psutil

KINDS = ["look", "talk", "touch", "read", "eat"]


@contextmanager
def options(description, **defaults):
    """Yield the command's options, with a scratch data folder and by default a database in it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--database", help="the URL of an empty PostgreSQL database")
    for name, default in {"workers": 1, **defaults}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYSENSE_HOME"] = folder
        os.environ.pop("PLAYSENSE_TOKEN", None)
        given.database = given.database or f"sqlite:///{folder}/profiles.db"
        yield given


class Server:
    """Runs a command whose first line of output has its address as the fourth word."""

    def __init__(self, database, *arguments):
        self._database = database
        self._process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE)
        self.port = int(self._process.stdout.readline().split()[3].rpartition(b":")[2])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        if self._process.poll() is None:
            for process in self._family():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.communicate()

    def cpu_seconds(self):
        if sys.platform == "linux":  # each process's CPU clock, which is finer than psutil's 10 ms
            return sum(time.clock_gettime(~process.pid << 3 | 2) for process in self._family())
        return sum(sum(process.cpu_times()[:2]) for process in self._family())

    def database_cpu_seconds(self):
        """That of PostgreSQL's processes, if they run on this machine."""
        if self._database.startswith("sqlite"):
            return 0.0
        import psycopg

        with psycopg.connect(self._database) as connection:
            others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            pids = [pid for (pid,) in connection.execute(others) if psutil.pid_exists(pid)]
        return sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids)

    def megabytes(self):
        return max(process.memory_info().rss for process in self._family()) / 1e6

    def _family(self):
        parent = psutil.Process(self._process.pid)
        return [parent, *parent.children()]


def start(given):
    arguments = "--port", "0", "--database", given.database, "--workers", str(given.workers)
    return Server(given.database, "-m", "playsense", "serve", *arguments)


async def serve(given):
    server = start(given)
    for _ in range(4 * given.workers):
        async with Client(server) as client:
            while not json.loads(await client.call("GET", "/v1/status"))["ready"]:
                await asyncio.sleep(0.2)
    return server


class Client:
    """HTTP over one connection. A full client would take more of the two cores than the server."""

    def __init__(self, server):
        self._port = server.port

    async def __aenter__(self):
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", self._port)
        return self

    async def __aexit__(self, *_):
        self._writer.close()

    async def call(self, method, path, body=b""):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
        self._writer.write(f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content)
        headers = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        length = int(headers.partition(b"content-length:")[2].partition(b"\r")[0] or 0)
        answer = await self._reader.readexactly(length)
        if headers.split()[1] not in (b"200", b"204"):
            raise RuntimeError(answer)
        return answer


def choice(draw: random.Random):
    offered = draw.sample(KINDS, 3)
    chosen = "talk" if "talk" in offered and draw.random() < 0.7 else draw.choice(offered)
    return {"event_id": f"{draw.getrandbits(128):032x}", "offered": offered, "chosen": chosen}


async def load(server, clients, seconds, request, most=10**6):
    """Have each client send `request(client)` again and again. Return the figures of the run."""
    cpu, database_cpu = server.cpu_seconds(), server.database_cpu_seconds()
    waits, began = [], time.perf_counter()

    async def keep_sending(number):
        async with Client(server) as client:
            while time.perf_counter() - began < seconds and len(waits) < most:
                sent, sent_at = request(number), time.perf_counter()
                await client.call(*sent)
                waits.append(time.perf_counter() - sent_at)

    await asyncio.gather(*map(keep_sending, range(clients)))
    waits.sort()
    return argparse.Namespace(
        count=len(waits),
        rate=len(waits) / (time.perf_counter() - began),
        median_ms=1000 * waits[len(waits) // 2],
        p99_ms=1000 * waits[int(0.99 * len(waits))],
        cpu_ms=1000 * (server.cpu_seconds() - cpu) / len(waits),
        database_ms=1000 * (server.database_cpu_seconds() - database_cpu) / len(waits),
    )


def show(name, run, events=1):
    print(
        f"{name:44} {run.rate * events:7,.0f} a second   median {run.median_ms:6.1f} ms   "
        f"p99 {run.p99_ms:6.1f} ms   CPU {run.cpu_ms / events:.3f} ms each"
        + (f", and {run.database_ms / events:.3f} in PostgreSQL" if run.database_ms else "")
        + f"   n = {run.count * events:,}",
        flush=True,
    )
