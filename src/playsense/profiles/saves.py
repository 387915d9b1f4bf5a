"""A player's models as saves, for a game that goes on from them by itself."""

from contextlib import suppress
from dataclasses import dataclass

from playsense.matches.matcher import Matcher
from playsense.profiles.profile import seed_of
from playsense.profiles.store import Store
from playsense.saving import Json
from playsense.storage.errors import NotFoundError


@dataclass(frozen=True)
class Saves:
    difficulty: Json | None
    taste: Json | None
    matcher: Json | None
    """It is between matches, with the last one's target and no limits of strength."""
    director: Json | None
    """It lacks the content, which the game has and a learner's token may not read."""


def saves_of(store: Store, game: str, player: str, target: float | None = None) -> Saves:
    """Return the models as they are now, time away included. `target` is an experiment's."""
    profile, matcher, director = store.profile(game, player), None, None
    profile.come_back()
    if profile.skill.matches and (curve := store.curve(game, player)):
        seed = seed_of(game, player) + profile.events
        matcher = Matcher(target=curve[-1].target, skill=profile.skill, seed=seed).to_json()
    with suppress(NotFoundError), store.directors.reading(game, player, target) as known:
        if known.director.attempts or known.director.picks:
            director = known.director.to_json(content=False)
    taste = profile.taste.to_json() if profile.taste.kinds else None
    difficulty = profile.difficulty.to_json() if profile.difficulty else None
    return Saves(difficulty, taste, matcher, director)
