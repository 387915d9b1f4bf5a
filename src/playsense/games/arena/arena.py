"""The arena's options, and a round in progress."""

import hashlib
import numbers
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from playsense.compiled import Record
from playsense.errors import InputError
from playsense.games.arena.actions import ALL_KEYS
from playsense.games.arena.characters import (
    BUILT_IN,
    character_names,
    find_character,
    load_character,
)
from playsense.games.arena.engine import play_frame, start_round
from playsense.games.arena.frame import Frame
from playsense.games.arena.records import (
    FRAMES_A_SECOND,
    ROUND,
    SCENE,
    SETUP,
    SIGHT_DELAY,
    buffer_for,
)
from playsense.saving import FilePath

RULE_SETS = {
    "4.5": (),
    "7.0": (),
    "7.1": ("air_always_lands", "corner_recoil", "early_combo_reset"),
}
MAX_HP, MAX_SECONDS, MAX_ROUNDS = 1_000_000, 600, 99

_SCENE_WORDS = SCENE.itemsize // 8
_WHOLE = int, numbers.Integral  # the first is much the quicker to test


class Arena:
    """Two characters and the terms of a match. Against an `Opponent`, the player is player 1."""

    name = "arena"

    def __init__(
        self,
        *,
        characters: FilePath | None = None,
        p1: str | None = None,
        p2: str | None = None,
        hp: int = 400,
        seconds: int = 60,
        rounds: int = 1,
        rules: str = "4.5",
    ) -> None:
        self.hp = _within("hp", hp, MAX_HP)
        self.seconds = _within("seconds", seconds, MAX_SECONDS)
        self.rounds = _within("rounds", rounds, MAX_ROUNDS)
        self.frames = self.seconds * FRAMES_A_SECOND
        self.rule_set = str(rules).removeprefix("v")
        if self.rule_set not in RULE_SETS:
            raise InputError(f"There are no rules {rules!r}. Choose from {', '.join(RULE_SETS)}.")
        folder = BUILT_IN if characters is None else Path(characters)
        defaults = (
            ("KESTREL", "BASALT") if characters is None else [character_names(folder)[-1]] * 2
        )
        self.p1 = find_character(folder, p1 or defaults[0])
        self.p2 = find_character(folder, p2 or defaults[1])

        self.buffer = buffer_for(SETUP)
        setup = self.setup
        setup["hp"], setup["frames"] = self.hp, self.frames
        for rule in RULE_SETS[self.rule_set]:
            setup[rule] = True
        for side, name in enumerate((self.p1, self.p2)):
            setup["characters"][side] = load_character(folder / name)

    @property
    def setup(self) -> Record:
        """Both characters' tables and the terms of a round, as a NumPy record."""
        return self.buffer.view(SETUP)[0]

    @property
    def fingerprint(self) -> str:
        """The same for two arenas only if their rounds are played alike."""
        return f"arena-{hashlib.sha256(self.buffer.tobytes()).hexdigest()[:12]}"

    def __repr__(self) -> str:
        return f"Arena({self.p1} against {self.p2}, {self.hp} HP, {self.seconds} s)"


def _within(name: str, value: int, most: int) -> int:
    if not (isinstance(value, numbers.Real) and 1 <= value <= most and value == int(value)):
        raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}.")
    return int(value)


def result_of(leads: Iterable[float]) -> float:
    """Return a side's 1, 0.5 or 0 from its lead at the end of each round. Most rounds win."""
    return float(1 + np.sign(sum(map(np.sign, leads)))) / 2


def checked_keys(keys: int) -> int:
    if not (isinstance(keys, _WHOLE) and 0 <= keys <= ALL_KEYS):
        raise InputError(f"The keys must be a whole number from 0 to {ALL_KEYS}, not {keys!r}.")
    return int(keys)


class Seat(Protocol):
    """How anyone plays one round in real time. A seat does not own the game."""

    def keys(self, seen: Frame, control: bool) -> int:
        """Return the keys for the next frame. It is called once before every frame.

        `seen` is 14 frames old, or the start of the round until so many have been played.
        `control` is not delayed: it says whether the seat's fighter is free to act.
        """


class Round:
    """One round, stepped by both players' keys."""

    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        self.key_log: list[tuple[int, int]] = []
        self._buffer = buffer_for(ROUND)
        self._view_fighters()
        start_round(self._buffer, arena.buffer)
        self.frame = self._snapshot(over=False)
        self._recent = deque([self.frame], maxlen=SIGHT_DELAY + 1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy of a view would no longer follow the buffer."""
        vars(self).update(state)
        self._view_fighters()

    @property
    def over(self) -> bool:
        return self.frame.over

    @property
    def result(self) -> float:
        """Player 1's 1, 0.5 or 0, if the round ended now."""
        first, second = self.frame.health
        return result_of([first - second])

    @property
    def seen(self) -> Frame:
        """The latest frame that a bot may see."""
        return self._recent[0]

    def control(self, side: int) -> bool:
        return bool(self._control[side])

    def action(self, side: int) -> int:
        return int(self._action[side])

    def facing(self, side: int) -> int:
        return int(self._facing[side])

    def ask(self, seat: Seat, side: int) -> int:
        """Show a seat what it may see, and return its keys."""
        return seat.keys(self.seen, self.control(side))

    def step(self, p1_keys: int, p2_keys: int) -> Frame:
        if self.frame.over:
            raise InputError("The round is over.")
        keys = checked_keys(p1_keys), checked_keys(p2_keys)
        self.key_log.append(keys)
        self.frame = self._snapshot(play_frame(self._buffer, self.arena.buffer, *keys))
        self._recent.append(self.frame)
        return self.frame

    def play_out(self, first: Seat, second: Seat) -> "Round":
        while not self.frame.over:
            self.step(self.ask(first, 0), self.ask(second, 1))
        return self

    def _view_fighters(self) -> None:
        fighters = self._buffer.view(ROUND)["scene"]["fighters"][0]
        self._control, self._action = fighters["control"], fighters["action"]
        self._facing = fighters["facing"]

    def _snapshot(self, over: bool) -> Frame:
        scene = self._buffer[:_SCENE_WORDS].copy()
        return Frame(scene, self.arena.buffer, len(self.key_log) - 1, over)
