"""Runs each piece of compiled code once, so that no match stalls while it compiles or loads."""

import threading
from concurrent.futures import Future

from playsense.games.arena.arena import Arena
from playsense.matches import catalogue
from playsense.matches.matcher import Matcher
from playsense.matches.opponent import Opponent
from playsense.matches.sparring import spar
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


def warm_up() -> tuple[Future[None], Future[None]]:
    """Start in the background. Return what tells that the arena is ready, and that all is."""
    arena: Future[None] = Future()
    rest: Future[None] = Future()

    def run() -> None:
        try:
            try:
                _arena()
            finally:
                arena.set_result(None)
            for step in _taste, _scored_moves, _connect_four, _story:
                step()
        finally:
            rest.set_result(None)

    for future in arena, rest:
        future.set_running_or_notify_cancel()  # so that no one who waits for it can cancel it
    threading.Thread(target=run, name="warming", daemon=True).start()
    return arena, rest
