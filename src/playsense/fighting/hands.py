"""A person's hands, which come between the move that a bot means and the keys that it presses."""

import math
from dataclasses import dataclass

from playsense.compiled import Stream, random_below, random_uniform
from playsense.fighting.seats import MoveSeat
from playsense.games.arena.actions import ALL_KEYS, Key
from playsense.games.arena.frame import Frame
from playsense.games.arena.records import FRAMES_A_SECOND

_BUTTONS = Key.A | Key.B | Key.C
_SPECIAL_STROKES = 3


@dataclass(frozen=True, kw_only=True)
class Hands:
    """The defaults are a machine's."""

    reaction: float = 0.0
    """The mean number of frames from choosing a move to its first key, on top of the 14 unseen."""
    stroke: int = 1
    """The number of frames for which each key of a move is held."""
    burst: float = math.inf
    """The longest spell of play, in seconds."""
    rest: float = 0.0
    """The longest rest after one, with no key held."""
    mashing: float = 0.0
    """The chance that any keys at all go down in place of a move."""
    fumbling: float = 0.0
    """The chance that a special move loses one of its directions."""
    impatient: bool = False
    """Whether moves are keyed in while the fighter is not free to make them."""


class HandsSeat(MoveSeat):
    """Plays the moves of another seat with these hands."""

    def __init__(self, mind: MoveSeat, hands: Hands, stream: Stream) -> None:
        super().__init__()
        self._mind, self._hands, self._stream = mind, hands, stream
        self._frame, self._rests_at = 0, self._frames_up_to(hands.burst)

    def keys(self, seen: Frame, control: bool) -> int:
        self._mind.see(seen, control)
        keys = super().keys(seen, control or self._hands.impatient)
        self._mind.pressed(keys)
        self._frame += 1
        return keys

    def next_keys(self, seen: Frame) -> list[int]:
        hands, stream = self._hands, self._stream
        if self._frame >= self._rests_at:
            rest = int(self._frames_up_to(hands.rest))
            self._rests_at = self._frame + rest + self._frames_up_to(hands.burst)
            return [0] * rest
        pause = [0] * int(hands.reaction * (random_uniform(stream) + random_uniform(stream)))
        if random_uniform(stream) < hands.mashing:
            return pause + [random_below(stream, ALL_KEYS + 1)] * (3 + random_below(stream, 6))
        keys = self._mind.next_keys(seen)
        is_special = len(keys) >= _SPECIAL_STROKES and keys[_SPECIAL_STROKES - 1] & _BUTTONS
        if is_special and random_uniform(stream) < hands.fumbling:
            del keys[random_below(stream, _SPECIAL_STROKES - 1)]
        return pause + [held for held in keys for _ in range(hands.stroke)]

    def _frames_up_to(self, seconds: float) -> float:
        return seconds * FRAMES_A_SECOND * (0.2 + 0.8 * random_uniform(self._stream))
