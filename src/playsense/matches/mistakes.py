"""A player's costliest moves in recorded games, and the kinds of mistake that they repeat."""

import difflib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from playsense.errors import InputError
from playsense.matches.game import Game, Recording
from playsense.matches.report import Mistake
from playsense.parallel import spread

_LISTED = 10


@dataclass(frozen=True)
class MistakeInGame:
    game: int
    """Which of the player's games it was, from 1, in time order."""
    against: str
    mistake: Mistake


@dataclass(frozen=True)
class Mistakes:
    player: str
    costliest: tuple[MistakeInGame, ...]
    kinds: dict[str, int]
    """How often they made each kind, the commonest first."""


def find_player(recordings: Sequence[Recording], typed: str) -> str:
    """Return a player's name as the recordings spell it."""
    names = {name for recording in recordings for name in recording.players}
    alike = [name for name in names if name.casefold() == typed.strip().casefold()]
    if typed in names or len(alike) == 1:
        return typed if typed in names else alike[0]
    near = alike or difflib.get_close_matches(typed, names) or sorted(names)[:3]
    raise InputError(f"No game has a player {typed!r}. There is {', '.join(map(repr, near))}.")


def list_mistakes(game: Game[Any], recordings: Sequence[Recording], player: str) -> Mistakes:
    player = find_player(recordings, player)
    jobs = [(game, it, it.players.index(player)) for it in recordings if player in it.players]
    reviews = spread(_find, jobs, label="Finding mistakes")
    found = [
        MistakeInGame(number, recording.players[1 - side], mistake)
        for number, ((_, recording, side), some) in enumerate(zip(jobs, reviews, strict=True), 1)
        for mistake in some
    ]
    costliest = sorted(found, key=lambda it: -it.mistake.cost)[:_LISTED]
    kinds = Counter(it.mistake.why for it in found if it.mistake.why)
    return Mistakes(player, tuple(costliest), dict(kinds.most_common()))


def _find(job: tuple[Game[Any], Recording, int]) -> Sequence[Mistake]:
    game, recording, side = job
    return game.mistakes(recording, side)
