"""From a player's keys to the action that they ask for.

A lever is a direction in numeric keypad notation: 5 is centre, 6 forward, 2 down, and so on.
Strokes are stored as if facing right, and mirrored when they are read.
"""

from playsense.compiled import Record, inlined
from playsense.games.arena.actions import Action, Key, Posture

HISTORY_FRAMES = 30
CENTRE = 5

_QUARTER_FORWARD, _DRAGON, _QUARTER_BACK, _NO_MOTION = range(4)

# Indexed by motion, and then by lever − 1. Attacks are given for button A.
_GROUND_SPECIALS = (Action.STAND_D_DF_FA, Action.STAND_F_D_DFA, Action.STAND_D_DB_BA)
_AIR_SPECIALS = (Action.AIR_D_DF_FA, Action.AIR_F_D_DFA, Action.AIR_D_DB_BA)
# fmt: off
_GROUND_ATTACKS = (
    Action.STAND_A, Action.CROUCH_A, Action.CROUCH_FA,
    Action.THROW_A, Action.STAND_A, Action.STAND_FA,
    Action.STAND_A, Action.STAND_A, Action.STAND_A,
)
_AIR_ATTACKS = (
    Action.AIR_A, Action.AIR_DA, Action.AIR_A,
    Action.AIR_A, Action.AIR_A, Action.AIR_FA,
    Action.AIR_A, Action.AIR_UA, Action.AIR_A,
)
_GROUND_MOVEMENTS = (
    Action.CROUCH_GUARD, Action.CROUCH, Action.STAND,
    Action.STAND_GUARD, Action.STAND, Action.FORWARD_WALK,
    Action.BACK_JUMP, Action.JUMP, Action.FOR_JUMP,
)
# fmt: on
_MIRRORED = (0, 3, 2, 1, 6, 5, 4, 9, 8, 7)


@inlined
def note_keys(keypad: Record, keys: int, frame: int) -> int:
    """Add a frame's keys to the history. Return those that were not held a frame ago."""
    pressed: int = keys & ~keypad.keys
    keypad.keys = keys
    lever = _lever_of(keys)
    if lever != CENTRE:
        strokes = keypad.strokes
        if strokes[0].lever != lever or strokes[0].last != frame - 1:
            for age in range(len(strokes) - 1, 0, -1):
                strokes[age] = strokes[age - 1]
            strokes[0].lever = lever
            strokes[0].first = frame
        strokes[0].last = frame
    return pressed


@inlined
def requested_action(keypad: Record, pressed: int, fighter: Record, frame: int) -> int:
    lever = _as_facing(_lever_of(keypad.keys), fighter.facing)
    airborne = fighter.posture == Posture.AIR
    if pressed & Key.C and not airborne:
        quarter_circle = _motion(keypad, fighter.facing, frame) == _QUARTER_FORWARD
        return Action.STAND_D_DF_FC.value if quarter_circle else Action.STAND.value
    if pressed & (Key.A | Key.B):
        attack = _attack(_motion(keypad, fighter.facing, frame), lever, airborne)
        return attack + 1 if pressed & Key.B else attack
    if airborne:
        return Action.AIR_GUARD.value if lever == 4 else Action.AIR.value
    if (lever == 4 or lever == 6) and _stroke(keypad.strokes[1], fighter.facing, frame) == lever:
        return Action.BACK_STEP.value if lever == 4 else Action.DASH.value
    return _GROUND_MOVEMENTS[lever - 1].value


@inlined
def _attack(motion: int, lever: int, airborne: bool) -> int:
    if motion != _NO_MOTION:
        return (_AIR_SPECIALS[motion] if airborne else _GROUND_SPECIALS[motion]).value
    return (_AIR_ATTACKS[lever - 1] if airborne else _GROUND_ATTACKS[lever - 1]).value


@inlined
def _motion(keypad: Record, facing: int, frame: int) -> int:
    strokes = keypad.strokes
    levers = 0  # the last three strokes as digits, in the order that they were made
    for age in range(2, -1, -1):
        levers = 10 * levers + _stroke(strokes[age], facing, frame)
    if levers == 236:
        return _QUARTER_FORWARD
    if levers == 214:
        return _QUARTER_BACK
    rolled_from_forward = (
        _stroke(strokes[3], facing, frame) == 6 and strokes[3].last == strokes[2].first - 1
    )
    return _DRAGON if levers == 623 or (levers == 323 and rolled_from_forward) else _NO_MOTION


@inlined
def _stroke(stroke: Record, facing: int, frame: int) -> int:
    remembered = stroke.lever != 0 and frame - stroke.last < HISTORY_FRAMES
    return _as_facing(stroke.lever, facing) if remembered else CENTRE


@inlined
def _as_facing(lever: int, facing: int) -> int:
    return lever if facing > 0 else _MIRRORED[lever]


@inlined
def _lever_of(keys: int) -> int:
    vertical = int(keys & Key.UP != 0) - int(keys & Key.DOWN != 0)
    horizontal = int(keys & Key.RIGHT != 0) - int(keys & Key.LEFT != 0)
    return CENTRE + 3 * vertical + horizontal
