"""Warms the compiled code: what clients cannot wait for at once, and the rest in the background.

A request that comes early compiles just what it needs, ahead of the background's list.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress

from numba.core.event import Listener, install_listener

from playsense.service.settings import COMPILE_TIMEOUT
from playsense.warming import PARTS, warm_up

_FIRST_PAUSE, _LONGEST_PAUSE = 2.0, 600.0  # seconds


class _NotCachedError(Exception):
    pass


class _OnlyCached(Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, event: object) -> None:
        if threading.current_thread() is self._thread:
            raise _NotCachedError

    def on_end(self, event: object) -> None:
        pass


def _warm(*parts: str, urgent: bool = False) -> None:
    """Compile in another process, as compiling here would delay frames and never free memory."""
    try:
        with install_listener("numba:compile", _OnlyCached()):
            warm_up(*parts)
    except _NotCachedError:
        from playsense.parallel import worker_count  # slow to import

        program = f"import playsense; playsense.warm_up(*{parts})"
        if not urgent and hasattr(os, "nice") and worker_count() == 1:
            program = f"import os; os.nice(10); {program}"  # the only core goes to requests first
        command = [sys.executable, "-P", "-c", program]
        try:
            subprocess.run(command, stderr=subprocess.DEVNULL, timeout=COMPILE_TIMEOUT)
        except subprocess.TimeoutExpired:
            logging.getLogger("uvicorn.error").warning(
                "The compiler was stopped after %g seconds. The service will compile the rest.",
                COMPILE_TIMEOUT,
            )
        warm_up(*parts)


def warm_now(*parts: str) -> None:
    """Wait for parts whose calls can take longer to compile than a client waits for an answer."""

    def warm() -> None:
        with suppress(Exception):  # `WarmUp` meets it too, tells of it and tries again
            _warm(*parts, urgent=True)

    thread = threading.Thread(target=warm, name="warming now", daemon=True)
    thread.start()
    thread.join(COMPILE_TIMEOUT)


class WarmUp:
    """Starts at once. After a failure, such as a full disk, it tries again until it succeeds."""

    def __init__(self) -> None:
        self.arena: Future[None] = Future()
        self.everything: Future[None] = Future()
        self.problem: str | None = None
        """Why the last try failed, in words that anyone may read. The log has the details."""
        for future in self.arena, self.everything:
            future.set_running_or_notify_cancel()  # so that no one who waits for it can cancel it
        threading.Thread(target=self._run, name="warming", daemon=True).start()

    def _run(self) -> None:
        pause = _FIRST_PAUSE
        while not self._try():
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _try(self) -> bool:
        others = [part for part in PARTS if part != "arena"]
        try:
            if not self.arena.done():
                _warm("arena")
                self.arena.set_result(None)
            _warm(*others)
        except Exception as error:
            logging.getLogger("uvicorn.error").exception("The warm-up failed, and will be retried.")
            self.problem = f"The service could not start ({type(error).__name__}). See its log."
            return False
        self.problem = None
        self.everything.set_result(None)
        return True
