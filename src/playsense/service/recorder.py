"""Gathers the events that arrive while the disk is busy, and commits them together."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from fastapi import HTTPException

from playsense.profiles.answers import Answer
from playsense.profiles.errors import StorageError
from playsense.profiles.writing import Batch, Outcome, Writer, answers_of
from playsense.service.settings import MOST_WAITING

_EVENTS_A_COMMIT = 2000


class Recorder:
    def __init__(self, writer: Writer) -> None:
        self._writer, self._thread = writer, ThreadPoolExecutor(1, "recorder")
        self._queue: deque[tuple[Batch, asyncio.Future[Outcome]]] = deque()
        self._waiting = 0
        self._draining: asyncio.Task[None] | None = None

    async def record(self, batch: Batch) -> list[Answer]:
        """Return the batch's answers, once it is on the disk."""
        if self._waiting + len(batch) > MOST_WAITING:
            raise HTTPException(503, "Too many events are waiting.", {"Retry-After": "1"})
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._queue.append((batch, done))
        self._waiting += len(batch)
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return answers_of(await done)

    def close(self) -> None:
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            taken, count = [], 0
            while self._queue and count < _EVENTS_A_COMMIT:
                taken.append(self._queue.popleft())
                count += len(taken[-1][0])
            self._waiting -= count
            batches = [batch for batch, _ in taken]
            try:
                outcomes = await loop.run_in_executor(self._thread, self._writer.write, batches)
            except Exception as error:
                if isinstance(error, StorageError):  # those behind would each wait as long again
                    taken += self._queue
                    self._queue, self._waiting = deque(), 0
                outcomes = [error] * len(taken)
            for (_, done), outcome in zip(taken, outcomes, strict=True):
                if not done.cancelled():
                    done.set_result(outcome)
