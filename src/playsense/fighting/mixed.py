"""Players whose style is drawn at random. `mixed:7` is always the same player.

A scale that is fitted on a few styles misreads the next, so a calibration uses a crowd of these.
"""

import math
from collections.abc import Sequence
from random import Random

from playsense.bots.quirks import sometimes
from playsense.compiled import Stream, random_uniform
from playsense.fighting.hands import Hands, HandsSeat
from playsense.fighting.scripts import AIR_MOVES, GROUND_MOVES, SUPER, Always, ScriptSeat, View
from playsense.fighting.seats import MoveSeat, SearchSeat
from playsense.games.arena.actions import Posture
from playsense.games.arena.arena import Arena, Seat
from playsense.games.arena.frame import Frame
from playsense.games.arena.habits import no_habits
from playsense.opponents.strength import FixedStrength
from playsense.search.settings import Budget

_FOOTWORK, _BLOWS, _SPECIALS = GROUND_MOVES[:9], GROUND_MOVES[9:19], GROUND_MOVES[19:25]
_APPROACH = ["FORWARD_WALK", "DASH", "FOR_JUMP"]
_HOLDING_BACK = ["WAIT", "STAND_GUARD", "CROUCH_GUARD", "BACK_STEP", "BACK_JUMP"]
_LONG_BLOWS = ["STAND_B", "CROUCH_B", "STAND_FA", "STAND_FB", "CROUCH_FB"]

# What a script draws its favourites from. A name that is repeated is drawn more often.
_WHEN_CLOSE = [*_BLOWS * 2, *["STAND_A", "STAND_B", "CROUCH_B"] * 3, *_SPECIALS, *_FOOTWORK]
_WHEN_NEAR = [*_LONG_BLOWS * 3, *_APPROACH * 2, *_SPECIALS, *_FOOTWORK]
_WHEN_FAR = [*_APPROACH * 4, *_FOOTWORK, *_SPECIALS[:2] * 2, *_SPECIALS[4:], "CROUCH_FB"]
_IN_THE_AIR = [*AIR_MOVES, *["AIR_B", "AIR_DB", "AIR_FB"] * 3]
_AGAINST_JUMPS = ["CROUCH_FA", "CROUCH_FB", "STAND_FB", "STAND_GUARD", "BACK_STEP", *_SPECIALS[2:4]]
_AGAINST_ATTACKS = [*_BLOWS, *["CROUCH_GUARD", "STAND_GUARD", "BACK_STEP", "JUMP"] * 2]


def mixed_fighter(arena: Arena, number: int, side: int, stream: Stream) -> Seat:
    """A random script in random hands. Two in five search instead, some of the time."""
    dice = Random(number)
    script, hands = _RandomScript(dice), _random_hands(dice)
    mind: MoveSeat = ScriptSeat(arena, side, script, slips=sometimes(dice, 0.4, 0.6), stream=stream)
    if dice.random() < 0.4:
        mind = _Thinker(arena, side, mind, dice, stream)
    elif dice.random() < 0.12:
        mind = ScriptSeat(arena, side, Always(dice.choice(_BLOWS)), slips=0.0, stream=stream)
    return HandsSeat(mind, hands, stream)


def _random_hands(dice: Random) -> Hands:
    impatient = dice.random() < 0.2
    if dice.random() < 0.5:
        return Hands(impatient=impatient)
    rest = sometimes(dice, 0.5, 8.0)
    return Hands(
        reaction=sometimes(dice, 0.7, 18.0),
        stroke=dice.randint(1, 4),
        burst=dice.uniform(2, 15) if rest else math.inf,
        rest=rest,
        mashing=sometimes(dice, 0.3, 0.8),
        fumbling=sometimes(dice, 0.6, 0.8),
        impatient=impatient,
    )


class _RandomScript:
    def __init__(self, dice: Random) -> None:
        def favourites(moves: Sequence[str], chance: float = 1.0) -> list[str]:
            return dice.choices(moves, k=dice.randint(1, 3)) if dice.random() < chance else []

        self._close, self._near = dice.uniform(90, 190), dice.uniform(180, 360)
        by_range = [favourites(moves) for moves in (_WHEN_CLOSE, _WHEN_NEAR, _WHEN_FAR)]
        if dice.random() < 0.12:  # timid
            by_range = [by_range[0] + favourites(_HOLDING_BACK), *[favourites(_HOLDING_BACK)] * 2]
        self._by_range, self._in_the_air = by_range, favourites(_IN_THE_AIR)
        self._against_jumps = favourites(_AGAINST_JUMPS, 0.35)
        self._against_attacks = favourites(_AGAINST_ATTACKS, 0.35)
        self._spends_on = favourites([SUPER, *_SPECIALS[1::2]], 0.6)[:1]
        self._saves = dice.uniform(170 if self._spends_on == [SUPER] else 50, 200)
        self._reach = dice.uniform(150, 450)

    def __call__(self, view: View) -> Sequence[str]:
        near = view.apart < self._near
        if view.airborne:
            return self._in_the_air
        if self._spends_on and view.own.energy >= self._saves and view.apart < self._reach:
            return self._spends_on
        if self._against_jumps and view.other.posture == Posture.AIR and near:
            return self._against_jumps
        if self._against_attacks and view.other_attacks and near:
            return self._against_attacks
        return self._by_range[0 if view.apart < self._close else 1 if near else 2]


class _Thinker(SearchSeat):
    def __init__(
        self, arena: Arena, side: int, script: MoveSeat, dice: Random, stream: Stream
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
        self._script, self._stream, self._thinking = script, stream, dice.uniform(0.1, 1.3)

    def next_keys(self, seen: Frame) -> list[int]:
        thinks = random_uniform(self._stream) < self._thinking
        return super().next_keys(seen) if thinks else self._script.next_keys(seen)
