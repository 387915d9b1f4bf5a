"""Gets live matches onto the record, even when their socket has closed or the database is down.

A client can send an event again, but no one can play a match again. So a match that the database
does not take at once is also kept in a file, and is retried until it is taken, after a restart too.
"""

import asyncio
import hashlib
import logging
import os
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from fastapi import HTTPException

from playsense.errors import InputError
from playsense.matches.calibrations import data_folder
from playsense.profiles.answers import MatchAnswer
from playsense.profiles.events import parse_event
from playsense.profiles.writing import Entry
from playsense.saving import reading_json, write_json
from playsense.service.recorder import Recorder
from playsense.storage.database import Database
from playsense.storage.errors import ErasedError, StorageError

_Result = TypeVar("_Result")
_RETRY_AFTER = 1.0  # seconds
_log = logging.getLogger("uvicorn.error")


class MatchSaver:
    def __init__(self, recorder: Recorder, database: Database) -> None:
        self._recorder = recorder
        name = os.path.realpath(database.name) if database.is_sqlite else database.name
        self._folder = data_folder() / "unsaved" / hashlib.sha256(name.encode()).hexdigest()[:16]
        self._tasks: set[asyncio.Task[Any]] = set()
        self._stopping = False

    def in_background(self, work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        """Run work that must outlive its request. `close` waits for it."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._forget)
        return task

    def resume(self) -> None:
        """Take up the matches that an earlier run could not save."""
        for path in sorted(self._folder.glob("[!.]*.json")):
            try:
                with reading_json(path) as saved:
                    entry = Entry(**saved)._replace(event=parse_event(saved["event"]))
            except (InputError, KeyError, TypeError) as error:
                _log.error("An unsaved match cannot be read: %s", error)
            else:
                self.in_background(self.save(entry))

    async def close(self) -> None:
        self._stopping = True
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def save(self, entry: Entry) -> MatchAnswer:
        path = self._folder / f"{entry.event.event_id}.json"
        while True:
            attempt = asyncio.ensure_future(self._recorder.record([entry]))
            await asyncio.wait([attempt], timeout=_RETRY_AFTER)
            if not attempt.done() or isinstance(attempt.exception(), StorageError | HTTPException):
                _keep_in_file(path, entry)
            try:
                [answer] = await attempt
            except (StorageError, HTTPException):
                if self._stopping:
                    raise
                await asyncio.sleep(_RETRY_AFTER)
                continue
            except ErasedError:
                _remove(path)
                raise
            _remove(path)
            return cast(MatchAnswer, answer)

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and not isinstance(error := task.exception(), ErasedError | None):
            _log.error("A match is not on the record: %s", error)


def _keep_in_file(path: Path, entry: Entry) -> None:
    try:
        if not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            write_json(path, entry._asdict() | {"event": entry.event.model_dump(mode="json")})
    except (OSError, InputError) as error:
        _log.warning("A match waits in memory only: %s", error)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
