"""The even opponent for a game whose rules we have: a search in front of a controller."""

import logging
from typing import Any, Generic, TypeVar, overload

import numpy as np

from playsense.errors import InputError
from playsense.games.arena.arena import Arena
from playsense.games.arena.habits import habits_from_json, habits_to_json, no_habits
from playsense.games.turns import TurnGame
from playsense.matches import catalogue
from playsense.matches.arena_match import ArenaMatch, ArenaSide
from playsense.matches.calibrations import find_calibration
from playsense.matches.pairing import Paired, Pairing
from playsense.matches.turn_match import TurnMatch
from playsense.opponents.challenge import Challenge
from playsense.saving import FilePath, Json, reading_json, restoring, stamped, write_json
from playsense.search.settings import Budget
from playsense.skill.skill import Skill

_Game = TypeVar("_Game", Arena, TurnGame)
_FORMAT, _MIGRATIONS = "opponent", ()


class Opponent(Paired, Generic[_Game]):
    """Plays one player evenly, rates them, and remembers them from match to match.

    Args:
        target: The player's score in the long run.
        floor, ceiling: Limits to its strength, where −1 plays the worst move, 0 any move and 1
            the best.
        strength: Freezes it at this strength.
        style: "even", or a baseline: "rosas", "posas", "challenge" or "strongest".
        simulations, seconds: A move's budget. Only a budget in simulations repeats from a seed.
        skill: What is already known of the player. It is updated in place.
    """

    def __init__(
        self,
        game: _Game,
        *,
        target: float = 0.5,
        floor: float = -1.0,
        ceiling: float = 1.0,
        strength: float | None = None,
        style: str = "even",
        simulations: int | None = None,
        seconds: float | None = None,
        skill: Skill | None = None,
        seed: int | None = None,
    ) -> None:
        self.game: _Game = catalogue.game(game)
        challenge = Challenge(target=target, floor=floor, ceiling=ceiling, strength=strength)
        given = simulations is not None or seconds is not None
        self._budget = Budget(simulations, seconds) if given else None
        self._pairing = Pairing(style, challenge, skill or Skill(find_calibration(self.game)), seed)
        self.skill.check_game(self.game.fingerprint)
        self.habits = no_habits() if isinstance(self.game, Arena) else np.zeros(0)
        """In the arena, counts of what the player tends to do."""

    @overload
    def new_match(self: "Opponent[Arena]", first: str = ...) -> ArenaMatch: ...
    @overload
    def new_match(self: "Opponent[TurnGame]", first: str = ...) -> TurnMatch: ...
    def new_match(self, first: str = "player") -> ArenaMatch | TurnMatch:
        """Start a match. One that is never finished leaves the rating as it was.

        `first` is "player" or "opponent". In the arena both start at once, and the player is
        player 1.
        """
        if first not in ("player", "opponent"):
            raise InputError(f'first must be "player" or "opponent", not {first!r}.')
        if isinstance(self.game, Arena):
            return ArenaMatch(self.game, self.take_side(1))
        self._pairing.started += 1
        return TurnMatch(self.game, self._pairing, self._budget, first)

    def take_side(self, side: int) -> ArenaSide:
        """Start an arena match whose rounds you run yourself, with it on side 0 or 1."""
        if not isinstance(self.game, Arena) or side not in (0, 1):
            raise InputError("take_side is for the arena, whose sides are 0 and 1.")
        self._pairing.started += 1
        return ArenaSide(self.game, self._pairing, self._budget, self.habits, side)

    def to_json(self) -> Json:
        """Return the state between matches as plain dicts, lists, strings and numbers."""
        state = self._pairing.state() | {
            "game": self.game.name,
            "rules": self.game.fingerprint,
            "budget": vars(self._budget) if self._budget else {},
            "habits": habits_to_json(self.habits),
        }
        return stamped(state, _FORMAT, _MIGRATIONS)

    @classmethod
    def from_json(cls, state: Json, game: Any) -> "Opponent[Any]":
        """Rebuild from what `to_json` returned. The game is yours to give: no file loads code."""
        game = catalogue.game(game)
        with restoring(state, _FORMAT, _MIGRATIONS) as state:
            pairing = Pairing.restore(state)
            if state["game"] != game.name:
                raise InputError(f"it plays {state['game']}, not {game.name}.")
            if state["rules"] != game.fingerprint:
                logging.getLogger("playsense").warning(
                    "The rules of %s have changed since this player was saved. Their rating stays "
                    "on the old scale.",
                    game.name,
                )
            opponent = cls(game, skill=Skill(), **state["budget"])
            opponent._pairing = pairing
            habits_from_json(state["habits"], opponent.habits)
        return opponent

    def save(self, path: FilePath) -> None:
        write_json(path, self.to_json())

    @classmethod
    def load(cls, path: FilePath, game: Any) -> "Opponent[Any]":
        with reading_json(path) as state:
            return cls.from_json(state, game)
