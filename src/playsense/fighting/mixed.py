"""Players whose style is drawn at random. `mixed:7` is always the same player.

A scale that is fitted on a few styles misreads the next, so a calibration uses a crowd of these.
"""

import math
from collections.abc import Sequence
from random import Random

from playsense.bots.quirks import sometimes
from playsense.compiled import Stream, random_below, random_uniform
from playsense.fighting.scripts import AIR_MOVES, GROUND_MOVES, SUPER, Script, ScriptSeat, View
from playsense.fighting.seats import SearchSeat
from playsense.games.arena.actions import ALL_KEYS, Posture
from playsense.games.arena.arena import Arena, Seat
from playsense.games.arena.frame import Frame
from playsense.games.arena.habits import no_habits
from playsense.opponents.strength import FixedStrength
from playsense.search.settings import Budget

_FOOTWORK, _BLOWS, _SPECIALS = GROUND_MOVES[:9], GROUND_MOVES[9:19], GROUND_MOVES[19:25]
_APPROACH = ["FORWARD_WALK", "DASH", "FOR_JUMP"]
_LONG_BLOWS = ["STAND_B", "CROUCH_B", "STAND_FA", "STAND_FB", "CROUCH_FB"]

# What a script draws its favourites from. A name that is repeated is drawn more often.
_WHEN_CLOSE = [*_BLOWS * 2, *["STAND_A", "STAND_B", "CROUCH_B"] * 3, *_SPECIALS, *_FOOTWORK]
_WHEN_NEAR = [*_LONG_BLOWS * 3, *_APPROACH * 2, *_SPECIALS, *_FOOTWORK]
_WHEN_FAR = [*_APPROACH * 4, *_FOOTWORK, *_SPECIALS[:2] * 2, *_SPECIALS[4:], "CROUCH_FB"]
_IN_THE_AIR = [*AIR_MOVES, *["AIR_B", "AIR_DB", "AIR_FB"] * 3]
_AGAINST_JUMPS = ["CROUCH_FA", "CROUCH_FB", "STAND_FB", "STAND_GUARD", "BACK_STEP", *_SPECIALS[2:4]]
_AGAINST_ATTACKS = [*_BLOWS, *["CROUCH_GUARD", "STAND_GUARD", "BACK_STEP", "JUMP"] * 2]


def mixed_fighter(arena: Arena, number: int, side: int, stream: Stream) -> Seat:
    """A random script in imperfect hands. Two in five search instead, some of the time."""
    dice = Random(number)
    hands = _Hands(arena, side, dice, stream)
    if dice.random() < 0.6:
        return hands
    return _Thinker(arena, side, hands, dice, stream)


def _random_script(dice: Random) -> Script:
    def favourites(moves: Sequence[str], chance: float = 1.0) -> list[str]:
        return dice.choices(moves, k=dice.randint(1, 3)) if dice.random() < chance else []

    close, near = dice.uniform(90, 190), dice.uniform(180, 360)
    by_range = favourites(_WHEN_CLOSE), favourites(_WHEN_NEAR), favourites(_WHEN_FAR)
    in_the_air = favourites(_IN_THE_AIR)
    against_jumps, against_attacks = (
        favourites(_AGAINST_JUMPS, 0.35),
        favourites(_AGAINST_ATTACKS, 0.35),
    )
    spends_on = favourites([SUPER, *_SPECIALS[1::2]], 0.6)[:1]
    saves, reach = dice.uniform(170 if spends_on == [SUPER] else 50, 200), dice.uniform(150, 450)

    def script(view: View) -> Sequence[str]:
        if view.airborne:
            return in_the_air
        if spends_on and view.own.energy >= saves and view.apart < reach:
            return spends_on
        if against_jumps and view.other.posture == Posture.AIR and view.apart < near:
            return against_jumps
        if against_attacks and view.other_attacks and view.apart < near:
            return against_attacks
        return by_range[0 if view.apart < close else 1 if view.apart < near else 2]

    return script


class _Hands(ScriptSeat):
    """May hesitate, mash keys, or key a move in before its fighter is free."""

    def __init__(self, arena: Arena, side: int, dice: Random, stream: Stream) -> None:
        script = _random_script(dice)
        super().__init__(arena, side, script, slips=sometimes(dice, 0.4, 0.6), stream=stream)
        self._hesitation, self._mashing = sometimes(dice, 0.3, 20.0), sometimes(dice, 0.15, 0.7)
        self._impatient = dice.random() < 0.2

    def keys(self, seen: Frame, control: bool) -> int:
        return super().keys(seen, control or self._impatient)

    def next_keys(self, seen: Frame) -> list[int]:
        pause = [0] * int(-self._hesitation * math.log(1 - random_uniform(self._stream)))
        if random_uniform(self._stream) < self._mashing:
            return pause + [random_below(self._stream, ALL_KEYS + 1)] * 3
        return pause + super().next_keys(seen)


class _Thinker(SearchSeat):
    def __init__(
        self, arena: Arena, side: int, hands: _Hands, dice: Random, stream: Stream
    ) -> None:
        super().__init__(
            arena,
            side,
            FixedStrength(1.0, stream),
            habits=no_habits(),
            budget=Budget(round(26 * 8 ** dice.random())),
            stream=stream,
            published=dice.random() < 0.4,
        )
        self._hands, self._stream, self._thinking = hands, stream, dice.uniform(0.1, 1.0)

    def next_keys(self, seen: Frame) -> list[int]:
        thinks = random_uniform(self._stream) < self._thinking
        return super().next_keys(seen) if thinks else self._hands.next_keys(seen)
