"""Our opponents and bots as a pyftg agent."""

import functools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playsense.bridges.fightingice.agreement import explains
from playsense.bridges.fightingice.bout import Bout, Match
from playsense.bridges.sides import Side, contender
from playsense.errors import InputError, import_extra
from playsense.fighting.game import FightingGame
from playsense.games.arena.actions import Key
from playsense.games.arena.arena import Round
from playsense.saving import FilePath

pyftg = import_extra("pyftg", "fightingice")

# pyftg names each key by its initial.
_KEYS = [
    pyftg.Key(**{key.name[0]: bool(keys & key) for key in Key}) for keys in range(sum(Key) + 1)
]


class Agent(pyftg.AIInterface):  # type: ignore[misc, name-defined]
    """Plays from the delayed frame alone, and adds each finished match to `matches`.

    It takes every match to be against the same player, whose rating it carries on.

    Args:
        player: Whom to play as: an opponent such as "even", or a bot such as "hard".
        characters: The game's data/characters folder, as the game does not send its tables.
        target: For the even opponent, the other side's score in the long run.
        seconds: The length of a round, which the game does not send either.
        replays: The game's log/replay folder, if it is not beside data/. The game never sends
            the other side's keys, so its moves can only be rated from there.
    """

    def __init__(
        self,
        player: str = "even",
        *,
        characters: FilePath,
        target: float | None = None,
        seconds: int = 60,
        replays: FilePath | None = None,
        seed: int | None = None,
    ) -> None:
        self.matches: list[Match] = []
        self.heard_at = time.monotonic()
        """When the game last spoke."""
        self.characters = Path(characters)
        self._contender = functools.partial(contender, name=player, seed=seed, target=target)
        self._seconds = seconds
        self._replays = Path(replays or self.characters.resolve() / "../../log/replay").resolve()
        self._contenders: dict[str, Callable[[int], Side]] = {}
        self._rule_sets = ["7.1", "7.0"]
        self._bout: Bout | None = None
        self._ended, self._keys = False, 0
        self._rehearse()

    def _rehearse(self) -> None:
        """Refuse bad arguments and load the compiled code before any game waits for us."""
        arena = FightingGame(characters=self.characters, seconds=self._seconds)
        trial, seat = Round(arena), self._contender(arena)(0).new_seat()
        for _ in range(3):
            explains(arena, trial.frame, trial.step(trial.ask(seat, 0), 0))

    def name(self) -> str:
        return "playsense"

    def is_blind(self) -> bool:
        return False

    def initialize(self, game_data: Any, player_number: bool) -> None:
        self.close()
        hp, other_hp = game_data.max_hps
        if hp != other_hp:
            raise InputError(f"The sides must start with equal health, not {hp} and {other_hp}.")
        (p1, p2), side = game_data.character_names, 0 if player_number else 1
        terms = {"characters": self.characters, "p1": p1, "p2": p2, "seconds": self._seconds}
        arenas = [FightingGame(hp=hp, rules=rules, **terms) for rules in self._rule_sets]

        def take_side(arena: FightingGame) -> Side:
            if arena.fingerprint not in self._contenders:
                self._contenders[arena.fingerprint] = self._contender(arena)
            return self._contenders[arena.fingerprint](side)

        self._bout = Bout(arenas, take_side, game_data.ai_names[1 - side])
        self.heard_at = time.monotonic()

    def get_information(self, frame_data: Any, is_control: bool) -> None:
        if self._bout is not None:
            self._keys = self._bout.keys(frame_data, is_control)
        self.heard_at = time.monotonic()

    def input(self) -> Any:
        return _KEYS[self._keys]

    def round_end(self, round_result: Any) -> None:
        if self._bout is not None:
            self._bout.end_round(tuple(round_result.remaining_hps), round_result.elapsed_frame)
        self.heard_at = time.monotonic()

    def game_end(self) -> None:
        self._ended = True

    def close(self) -> None:
        """Rate the match that has ended. Only now has the game closed its replay file."""
        bout, ended, self._bout, self._ended = self._bout, self._ended, None, False
        if bout is not None and ended:
            self.matches.append(bout.finish(self._replays, self.characters))
            self._rule_sets.sort(key=lambda rules: rules != bout.arena.rule_set)
        self.heard_at = time.monotonic()  # the time that rating took was not the game's silence

    def processing(self) -> None:
        """The keys were chosen as the frame arrived."""

    def get_non_delay_frame_data(self, frame_data: Any) -> None:
        """A fair bot does not look."""

    def get_screen_data(self, screen_data: Any) -> None:
        """The frame says all that the picture does."""

    def get_audio_data(self, audio_data: Any) -> None:
        """The sound is not delayed, so a fair bot does not listen."""
