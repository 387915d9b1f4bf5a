"""Gathers the events that arrive while the disk is busy, and commits them together."""

import asyncio
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

from fastapi import HTTPException

from playsense.profiles.answers import Answer
from playsense.profiles.writing import Batch, Outcome, Writer, answers_of
from playsense.service.settings import MOST_WAITING
from playsense.storage.errors import StorageError

_EVENTS_A_COMMIT = 2000
_LARGE_BATCH = 50  # from the operator; any batch of a learner's counts as large
_LARGE_AT_ONCE = 4


class Recorder:
    """Small writes share commits. Large ones are worked out apart, so that no one waits for them.

    Each learner has one write under way at a time, so none can fill a commit with slow events.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer, self._thread = writer, ThreadPoolExecutor(1, "recorder")
        self._batch_threads = ThreadPoolExecutor(_LARGE_AT_ONCE, "batch")
        self._queue: deque[tuple[Batch, asyncio.Future[Outcome]]] = deque()
        self._locks: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()
        self._waiting = 0
        self._draining: asyncio.Task[None] | None = None

    async def record(self, batch: Batch, learner: str | None = None) -> list[Answer]:
        """Return the batch's answers, once it is on the disk. `learner` is who sent it."""
        if self._waiting + len(batch) > MOST_WAITING:
            raise HTTPException(503, "Too many events are waiting.", {"Retry-After": "1"})
        large = len(batch) > (1 if learner else _LARGE_BATCH)
        self._waiting += len(batch)
        try:
            if not (learner or large):
                return answers_of(await self._in_shared_commit(batch))
            async with self._locks.setdefault(learner, asyncio.Lock()):
                return answers_of(await (self._apart if large else self._in_shared_commit)(batch))
        finally:
            self._waiting -= len(batch)

    def close(self) -> None:
        self._thread.shutdown()
        self._batch_threads.shutdown()

    def _apart(self, batch: Batch) -> asyncio.Future[Outcome]:
        return asyncio.wrap_future(self._batch_threads.submit(self._writer.write_large, batch))

    def _in_shared_commit(self, batch: Batch) -> asyncio.Future[Outcome]:
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._queue.append((batch, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return done

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            taken, count = [], 0
            while self._queue and count < _EVENTS_A_COMMIT:
                taken.append(self._queue.popleft())
                count += len(taken[-1][0])
            batches = [batch for batch, _ in taken]
            try:
                outcomes = await loop.run_in_executor(self._thread, self._writer.write, batches)
            except Exception as error:
                if isinstance(error, StorageError):  # those behind would each wait as long again
                    taken += self._queue
                    self._queue.clear()
                outcomes = [error] * len(taken)
            for (_, done), outcome in zip(taken, outcomes, strict=True):
                if not done.cancelled():
                    done.set_result(outcome)
