"""Warms the compiled code in the background, while the service already answers."""

import logging
import subprocess
import sys
import threading
from concurrent.futures import Future

from numba.core.event import Listener, install_listener

from playsense.service.settings import COMPILE_PATIENCE
from playsense.warming import PARTS, warm_up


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


def _warm(*parts: str) -> None:
    """Another process fills the cache: compiling holds up frames, and keeps its memory for good."""
    try:
        with install_listener("numba:compile", _OnlyCached()):
            warm_up(*parts)
    except _NotCachedError:
        command = [sys.executable, "-P", "-c", f"import playsense; playsense.warm_up(*{parts})"]
        try:
            subprocess.run(command, stderr=subprocess.DEVNULL, timeout=COMPILE_PATIENCE)
        except subprocess.TimeoutExpired:
            logging.getLogger("uvicorn.error").warning(
                "The compiler was stopped after %g seconds. The service will compile the rest.",
                COMPILE_PATIENCE,
            )
        warm_up(*parts)


def start_warming() -> tuple[Future[None], Future[None]]:
    """Return what tells that the arena is ready, and that all is."""
    arena: Future[None] = Future()
    rest: Future[None] = Future()

    def run() -> None:
        try:
            try:
                _warm("arena")
            finally:
                arena.set_result(None)
            _warm(*(part for part in PARTS if part != "arena"))
        finally:
            rest.set_result(None)

    for future in arena, rest:
        future.set_running_or_notify_cancel()  # so that no one who waits for it can cancel it
    threading.Thread(target=run, name="warming", daemon=True).start()
    return arena, rest
