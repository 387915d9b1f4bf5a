"""Runs each piece of compiled code once, so that no match stalls while it compiles or loads."""

import logging
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future

from numba.core.event import Listener, install_listener

from playsense.games.arena.arena import Arena
from playsense.matches import catalogue
from playsense.matches.matcher import Matcher
from playsense.matches.opponent import Opponent
from playsense.matches.sparring import spar
from playsense.service.settings import COMPILE_PATIENCE
from playsense.story import Story
from playsense.taste.taste import Taste


def _arena() -> None:
    match = Opponent(Arena(seconds=2), seed=0).new_match()
    while not match.over:
        match.step(0)
    match.report()


def _taste() -> None:
    taste = Taste(["a", "b", "c"], seed=0)
    for turn in range(200):
        offered = ["a", taste.probe(["a"]) or "b"]
        taste.observe(offered, offered[turn // 100])
    taste = Taste.from_json(taste.to_json())
    taste.estimate(), taste.predict(["a"]), taste.recommend(), taste.mix(2)


def _scored_moves() -> None:
    matcher = Matcher(seed=0)
    matcher.choose({"a": 0.0, "b": 0.1})
    matcher.choose({"a": 0.0, "b": 0.1}, lead=0.0)
    matcher.finish(1)


def _connect_four() -> None:
    opponent = Opponent(catalogue.game("connect-four"), simulations=50, seed=0)
    next(spar(opponent, "random", 1, seed=0)).report()


def _story() -> None:
    story = Story(seed=0)
    story.play(story.scene().commands[0])


def _the_rest() -> None:
    for step in _taste, _scored_moves, _connect_four, _story:
        step()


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


def _warm(step: Callable[[], None]) -> None:
    """Another process fills the cache: compiling holds up frames, and keeps its memory for good."""
    try:
        with install_listener("numba:compile", _OnlyCached()):
            step()
    except _NotCachedError:
        code = f"from {__name__} import {step.__name__} as step; step()"
        command = [sys.executable, "-P", "-c", code]
        try:
            subprocess.run(command, stderr=subprocess.DEVNULL, timeout=COMPILE_PATIENCE)
        except subprocess.TimeoutExpired:
            logging.getLogger("uvicorn.error").warning(
                "The compiler was stopped after %g seconds. The service will compile the rest.",
                COMPILE_PATIENCE,
            )
        step()


def warm_up() -> tuple[Future[None], Future[None]]:
    """Start in the background. Return what tells that the arena is ready, and that all is."""
    arena: Future[None] = Future()
    rest: Future[None] = Future()

    def run() -> None:
        try:
            try:
                _warm(_arena)
            finally:
                arena.set_result(None)
            _warm(_the_rest)
        finally:
            rest.set_result(None)

    for future in arena, rest:
        future.set_running_or_notify_cancel()  # so that no one who waits for it can cancel it
    threading.Thread(target=run, name="warming", daemon=True).start()
    return arena, rest
