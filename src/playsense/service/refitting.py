"""Fits each game's content again in the background, as its records grow."""

import logging
import threading

from playsense.profiles.contents import Contents
from playsense.service import settings


class Refitter:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._stopped = contents, threading.Event()

    def start(self) -> None:
        """A fit that is under way does not hold up the exit, and writes all or nothing."""
        threading.Thread(target=self._run, name="refitting", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(settings.REFIT_CHECK):
            try:
                while not self._stopped.is_set() and (game := self._contents.claim_due()):
                    self._contents.refit(game)
            except Exception:
                logging.getLogger("uvicorn.error").exception("A game's content was not refitted.")
