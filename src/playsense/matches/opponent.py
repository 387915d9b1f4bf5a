"""The even opponent for a game whose rules we have: an evaluator in front of a controller."""

import dataclasses
import logging
from typing import Any, Generic

import numpy as np

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.matches import catalogue
from playsense.matches.calibrations import find_calibration
from playsense.matches.game import Game, MatchOfGame
from playsense.matches.session import PlayerSession, Style
from playsense.opponents.challenge import Challenge
from playsense.saving import FilePath, Json, reading_json, restoring, stamped, write_json
from playsense.search.settings import Budget
from playsense.skill.evidence import Evidence
from playsense.skill.skill import Skill

_FORMAT, MIGRATIONS = "opponent", (lambda state: state | {"unfinished": None},)


class Opponent(PlayerSession, Generic[MatchOfGame]):
    """Plays one player evenly, rates them, and remembers them from match to match.

    Args:
        target: The player's score in the long run.
        floor, ceiling: Limits to its strength, where −1 plays the worst move, 0 any move and 1
            the best.
        strength: Freezes it at this strength.
        style: "even"; a baseline: "rosas", "rosas-rule", "posas", "challenge" or "strongest"; or a
            class of your own, made for each round, whose `choose(decision)` returns a move's index.
        simulations, seconds: A move's budget. Only a budget in simulations repeats from a seed.
        skill: What is already known of the player. It is updated in place.
    """

    def __init__(
        self,
        game: Game[MatchOfGame],
        *,
        target: float = 0.5,
        floor: float = -1.0,
        ceiling: float = 1.0,
        strength: float | None = None,
        style: Style = "even",
        simulations: int | None = None,
        seconds: float | None = None,
        skill: Skill | None = None,
        seed: int | None = None,
    ) -> None:
        self.game: Game[MatchOfGame] = catalogue.game(game)
        challenge = Challenge(target=target, floor=floor, ceiling=ceiling, strength=strength)
        given = simulations is not None or seconds is not None
        self.budget = Budget(simulations, seconds) if given else None
        super().__init__(style, challenge, skill or Skill(find_calibration(self.game)), seed)
        self.skill.check_game(self.game.fingerprint)
        self._strongest = self.game.strongest(self.budget)
        self.habits = self.game.new_habits()
        """Counts of what the player tends to do, in a game that keeps any."""
        self._match: MatchOfGame | None = None
        self._saved_unfinished: Evidence | None = None

    def new_match(self, first: str = "player") -> MatchOfGame:
        """Start a match. If the last one is not over, the player is taken to have left it.

        `first` is "player" or "opponent", in a game where one of them moves first.
        """
        if first not in ("player", "opponent"):
            raise InputError(f'first must be "player" or "opponent", not {first!r}.')
        if self._match is not None and not self._match.over:
            self._match.leave()
        if self._saved_unfinished is not None:
            self.skill.record(self._saved_unfinished)
            self._saved_unfinished = None
        self._match = self.game.new_match(self, first, self.budget, self.habits)
        return self._match

    def to_json(self) -> Json:
        """Return the state as plain dicts, lists, strings and numbers.

        A match under way is not kept, only what it will count for if the player never ends it.
        """
        unfinished = self._saved_unfinished
        if self._match is not None and not self._match.over:
            # Its signals say all that its turns would, and any language can read them.
            shown, scale = self._match.evidence_if_left(), self.skill.calibration
            unfinished = dataclasses.replace(scale.graded(shown) if scale else shown, turns=[])
        state = self._session_state() | {
            "game": self.game.name,
            "rules": self.game.fingerprint,
            "budget": vars(self.budget) if self.budget else {},
            "habits": habits_to_json(self.habits),
            "unfinished": unfinished and dataclasses.asdict(unfinished),
        }
        return stamped(state, _FORMAT, MIGRATIONS)

    @classmethod
    def from_json(cls, state: Json, game: Any, style: Style | None = None) -> "Opponent[Any]":
        """Rebuild from what `to_json` returned.

        No file loads code, so the game is yours to give, and so is a style of your own.
        """
        game = catalogue.game(game)
        with restoring(state, _FORMAT, MIGRATIONS) as state:
            if state["game"] != game.name:
                raise InputError(f"it plays {state['game']}, not {game.name}.")
            opponent: Opponent[Any] = cls(game, skill=Skill(), **state["budget"])
            opponent._restore_session(state, style)
            habits_from_json(state["habits"], opponent.habits)
            if state["unfinished"] is not None:
                opponent._saved_unfinished = Evidence.from_json(state["unfinished"])
            if state["rules"] != game.fingerprint:
                logging.getLogger("playsense").warning(
                    "The rules of %s have changed since this player was saved. Their rating stays "
                    "on the old scale.",
                    game.name,
                )
        return opponent

    def save(self, path: FilePath) -> None:
        write_json(path, self.to_json())

    @classmethod
    def load(cls, path: FilePath, game: Any, style: Style | None = None) -> "Opponent[Any]":
        with reading_json(path) as state:
            return cls.from_json(state, game, style)


def habits_to_json(counts: Floats) -> dict[str, int]:
    return {str(place): int(counts.flat[place]) for place in np.flatnonzero(counts)}


def habits_from_json(saved: dict[str, int], counts: Floats) -> None:
    for place, count in saved.items():
        counts.flat[int(place)] = max(int(count), 0)
