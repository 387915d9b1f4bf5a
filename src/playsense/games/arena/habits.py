"""A model of one fighter's habits: what it does next, given what it is doing and where.

It counts only frames on which the fighter was free to act, and learns from delayed frames alone.
"""

import numpy as np

from playsense.compiled import (
    Floats,
    Ints,
    Record,
    Stream,
    brief,
    inlined,
    random_uniform,
)
from playsense.games.arena.actions import ACTIONS, Action, Posture
from playsense.games.arena.fighter import centre
from playsense.games.arena.moves import FIRST_AIR_MOVE, MOVE_ACTIONS
from playsense.games.arena.records import STAGE_WIDTH, scene_in, setup_in

_STANCES = np.array(
    [
        *(Action.STAND, Action.FORWARD_WALK, Action.DASH, Action.CROUCH),
        *(Action.STAND_GUARD, Action.CROUCH_GUARD, Action.AIR, Action.AIR_GUARD),
    ]
)
_STANCE_OF = np.zeros(ACTIONS, np.int64)
_STANCE_OF[_STANCES] = range(len(_STANCES))
_RANGES = (90, 140, 200, 280, 400)
_OTHER_IS = (0, 0, 1, 2)  # by posture: on the ground, in the air, down

# Stance, range, what the other fighter is, and the next action.
SHAPE = (len(_STANCES), len(_RANGES) + 1, 3, ACTIONS)

# A fighter can seldom pay for the super, which is the blow that decides a round. So its chance is
# judged on those frames alone. They are counted under NEUTRAL, which nobody can choose.
_SUPER, _COULD_PAY = Action.STAND_D_DF_FC.value, Action.NEUTRAL.value
_PRIOR_SUPER = 0.15

# In a corner, some characters can follow one blow with another for ever, and the only defence is
# to be elsewhere. So two more actions that nobody chooses count the times that this fighter caught
# the other in a corner, and the damage that it added before the other had recovered.
_CATCHES, _FOLLOW_UPS = Action.THROW_HIT.value, Action.THROW_SUFFER.value
_PRIOR_CATCHES, _PRIOR_FOLLOW_UP = 2.0, 8.0
_CORNER = 260  # from the wall

_ATTACKS = np.setdiff1d(np.arange(Action.THROW_A, ACTIONS), [_CATCHES, _FOLLOW_UPS])

_SMOOTHING = 8.0  # the frames that a broader context counts for within a narrower one
_PRIOR_STAY = 0.7
_KEPT_A_ROUND = 0.8


def _aimless() -> Floats:
    """For each stance, every move's action with equal chance."""
    chances = np.zeros((len(_STANCES), ACTIONS))
    airborne = np.isin(_STANCES, (Action.AIR, Action.AIR_GUARD))
    for rows, actions in zip(
        (~airborne, airborne), np.split(MOVE_ACTIONS, [FIRST_AIR_MOVE]), strict=True
    ):
        chances[np.ix_(rows, actions)] = 1 / len(actions)
    return chances


AIMLESS = np.broadcast_to(_aimless()[:, None, None], SHAPE)
_PRIOR = _PRIOR_STAY * np.eye(ACTIONS)[_STANCES] + (1 - _PRIOR_STAY) * _aimless()


def no_habits() -> Floats:
    return np.zeros(SHAPE)


def fade(counts: Floats) -> None:
    """Let earlier rounds count for less, so that a change of habit shows. Counts stay whole."""
    np.floor(counts * _KEPT_A_ROUND + 0.3, out=counts)


def chances_from(counts: Floats) -> Floats:
    """Smooth the counts by stance, then by stance and range, then by the whole context."""
    usual = counts.copy()
    usual[..., [_SUPER, _COULD_PAY, _CATCHES, _FOLLOW_UPS]] = 0.0
    chances: Floats = _PRIOR[:, None, None]
    by_range = usual.sum(2, keepdims=True)
    for seen in by_range.sum(1, keepdims=True), by_range, usual:
        chances = (seen + _SMOOTHING * chances) / (seen.sum(3, keepdims=True) + _SMOOTHING)
    chances[..., _SUPER] = _super_chances(counts[..., _SUPER], counts[..., _COULD_PAY])
    return chances


def has_attacked(counts: Floats) -> bool:
    return bool(counts[..., _ATTACKS].any())


def corner_cost(counts: Floats) -> float:
    """Return the damage that usually follows the first blow when this fighter corners the other."""
    damage = counts[0, 0, 0, _FOLLOW_UPS] + _PRIOR_CATCHES * _PRIOR_FOLLOW_UP
    return float(damage / (counts[0, 0, 0, _CATCHES] + _PRIOR_CATCHES))


def _super_chances(used: Floats, could: Floats) -> Floats:
    """Smooth over everything, then by range, then by range and what the other fighter is."""
    chances: Floats = np.array(_PRIOR_SUPER)
    for pooled in (0, 1, 2), (0, 2), (0,):
        times, frames = used.sum(pooled, keepdims=True), could.sum(pooled, keepdims=True)
        chances = (times + _SMOOTHING * chances) / (frames + _SMOOTHING)
    return chances


@brief
def learn(counts: Floats, setup_buffer: Ints, side: int, before: Ints, after: Ints) -> int:
    """Count what a fighter chose between two frames. Return the action, or −1 if it had no say."""
    scene, following = scene_in(before), scene_in(after)
    setup = setup_in(setup_buffer)
    if following.played != scene.played + 1:
        return -1
    _count_cornering(counts[0, 0, 0], scene, following, setup, 1 - side)
    action: int = following.fighters[side].action
    forced = (
        Action.STAND_GUARD_RECOV <= action <= Action.LANDING
        or Action.THROW_HIT <= action <= Action.THROW_SUFFER
    )
    if forced or not scene.fighters[side].control:
        return -1
    row = counts[_context(scene, setup, side)]
    row[action] += 1.0
    row[_COULD_PAY] += _could_use_super(scene.fighters[side], setup.characters[side])
    return action


@inlined
def _count_cornering(
    row: Floats, scene: Record, following: Record, setup: Record, victim: int
) -> None:
    damage = scene.fighters[victim].hp - following.fighters[victim].hp
    if damage > 0 and cornered(scene, setup, victim) > 0:
        if is_reeling(scene.fighters[victim]):
            row[_FOLLOW_UPS] += damage
        else:
            row[_CATCHES] += 1.0


@inlined
def is_reeling(fighter: Record) -> bool:
    action = fighter.action
    return bool(Action.STAND_RECOV <= action <= Action.LANDING or action == Action.THROW_SUFFER)


@inlined
def cornered(scene: Record, setup: Record, side: int) -> float:
    """From 0 with room to retreat, to 1 with its back to the wall."""
    own = centre(scene.fighters[side], setup.characters[side])
    other = centre(scene.fighters[1 - side], setup.characters[1 - side])
    return max(0.0, 1 - (own if own < other else STAGE_WIDTH - own) / _CORNER)


@inlined
def habitual_action(
    chances: Floats, scene: Record, setup: Record, side: int, stream: Stream
) -> int:
    """Draw what a free fighter does next. What it cannot pay for, it does not do."""
    fighter = scene.fighters[side]
    row = chances[_context(scene, setup, side)]
    if _could_use_super(fighter, setup.characters[side]) and random_uniform(stream) < row[_SUPER]:
        return _SUPER
    remaining = random_uniform(stream) - row[fighter.action]
    if remaining < 0.0:  # on most frames it carries on, so try that first
        return int(fighter.action)
    for action in range(_SUPER):
        remaining -= row[action] * (action != fighter.action)
        if remaining < 0.0:
            if fighter.energy + setup.characters[side].motions[action].start_energy >= 0:
                return action
            break
    return (Action.AIR if fighter.posture == Posture.AIR else Action.STAND).value


@inlined
def _could_use_super(fighter: Record, character: Record) -> bool:
    can_pay = fighter.energy + character.motions[_SUPER].start_energy >= 0
    return bool(can_pay and fighter.posture != Posture.AIR)


@inlined
def distance(scene: Record, setup: Record) -> int:
    first = centre(scene.fighters[0], setup.characters[0])
    return abs(first - centre(scene.fighters[1], setup.characters[1]))


@inlined
def _context(scene: Record, setup: Record, side: int) -> tuple[int, int, int]:
    apart, band = distance(scene, setup), 0
    for limit in _RANGES:
        band += apart >= limit
    return (
        _STANCE_OF[scene.fighters[side].action],
        band,
        _OTHER_IS[scene.fighters[1 - side].posture],
    )
