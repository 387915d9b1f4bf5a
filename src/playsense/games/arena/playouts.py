"""The arena as the search sees it: a one-player game that lasts a second.

The searcher is player 0, whichever side it fights on. Its moves go in as keys, through its real
key history. The other fighter is part of the world, and acts by its habits.
"""

import numpy as np

from playsense.compiled import (
    Floats,
    Ints,
    Record,
    inlined,
    kernel,
    random_bits,
    record_view,
    shared,
)
from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.engine import is_over, press, run_frame
from playsense.games.arena.fighter import enter, obey
from playsense.games.arena.habits import SHAPE, cornered, distance, habitual_action
from playsense.games.arena.keypad import HISTORY_FRAMES, note_keys
from playsense.games.arena.moves import END_OF_KEYS, MOVE_KEYS, MOVES
from playsense.games.arena.records import ROUND, SETUP, SIGHT_DELAY, record
from playsense.rules import LIVELINESS, NO_GUESS, OVER, TRADE, TRADE_SQUARED, Calls, Rules

PLAYOUT_FRAMES = 60
LEARNED, UNIFORM = 0, 1

_REDRAWS = 6
_UNIFORM_EVERY = 10  # one guess in so many expects anything, in case the habits change
_HEAVY = 0.1  # of full health
_DISCOUNT = 0.99
_ENERGY_WORTH = 0.1
_CHANCE_OF_CATCH = 0.4
_RANGE, _COST_A_PIXEL = 150, 0.005

PLAN = record(
    """side published unseen move_count facing_right
    guess_number habits_in_use lead_before""",
    setup=SETUP,
    habits=(np.float64, (2, *SHAPE)),
    seen=ROUND,
    own_keys=(np.int32, HISTORY_FRAMES + SIGHT_DELAY),  # up to the present, oldest first
    own_control=(np.int32, SIGHT_DELAY),  # after each of the last frames
    moves=(np.int64, len(MOVES)),
    corner_cost=np.float64,
    seed=np.uint64,
    stream=(np.uint64, 1),
    guess_stream=np.uint64,
    guess=ROUND,
    live=ROUND,
    discount=np.float64,
    gain=np.float64,  # the discounted changes in the lead
)
_plan_in = record_view(PLAN)


@kernel
def survey(buffer: Ints, guesses: int) -> tuple[float, float, float, float, int]:
    """Take in a new sighting. Over some guesses at the present, return the mean lead, health,
    share of time in the air and facing, and the least energy."""
    plan = _plan_in(buffer)
    plan.guess_number = NO_GUESS - 1
    keypad = plan.seen.keypads[plan.side]
    keypad.keys = 0
    for age in range(len(keypad.strokes)):
        keypad.strokes[age].lever = 0
    unseen_from = len(plan.own_keys) - plan.unseen
    for back in range(HISTORY_FRAMES, 0, -1):
        note_keys(keypad, plan.own_keys[unseen_from - back], plan.seen.scene.played - back)

    lead, health, airborne, facing, energy = 0, 0, 0, 0, 10**9
    for number in range(guesses):
        _guess_present(plan, NO_GUESS if plan.published else number)
        fighter = plan.guess.scene.fighters[plan.side]
        lead += _lead(plan.guess.scene, plan.side)
        health += _total_health(plan.guess.scene)
        airborne += fighter.posture == Posture.AIR
        facing += fighter.facing
        energy = min(energy, fighter.energy)
    return lead / guesses, health / guesses / 2, airborne / guesses, facing / guesses, energy


@shared
def _guess_present(plan: Record, number: int) -> None:
    """Play the unseen frames. The published search, with NO_GUESS, assumes that no key was held."""
    plan.guess_number = number
    uniform = number == NO_GUESS or number % _UNIFORM_EVERY == _UNIFORM_EVERY - 1
    plan.habits_in_use = UNIFORM if uniform else LEARNED
    plan.stream[0] = plan.seed + np.uint64(number + 1)
    plan.stream[0] = random_bits(plan.stream)
    for _ in range(_REDRAWS):
        plan.guess = plan.seen
        agrees = True
        for back in range(plan.unseen, 0, -1):
            if number != NO_GUESS:
                press(plan.guess, plan.setup, plan.side, plan.own_keys[-back])
                _let_other_act(plan, plan.guess.scene)
            run_frame(plan.guess.scene, plan.setup)
            agrees &= plan.guess.scene.fighters[plan.side].control == plan.own_control[-back]
        if agrees or number == NO_GUESS:
            break
    plan.guess_stream = plan.stream[0]


@inlined
def _let_other_act(plan: Record, scene: Record) -> None:
    side = 1 - plan.side
    if scene.fighters[side].control:
        habits = plan.habits[plan.habits_in_use]
        action = habitual_action(habits, scene, plan.setup, side, plan.stream)
        enter(scene.fighters[side], plan.setup.characters[side], action)


@kernel
def _begin(buffer: Ints, root: Ints, guess: int) -> None:
    plan = _plan_in(buffer)
    if guess != plan.guess_number:
        _guess_present(plan, guess)
    if guess != NO_GUESS:  # moves are compared against the same luck
        plan.stream[0] = plan.guess_stream
    plan.live = plan.guess
    plan.lead_before = _lead(plan.live.scene, plan.side)
    plan.discount, plan.gain = 1.0, 0.0


@kernel
def _legal(buffer: Ints, out: Ints) -> int:
    plan = _plan_in(buffer)
    for index in range(plan.move_count):
        out[index] = plan.moves[index]
    return int(plan.move_count)


@kernel
def _apply(buffer: Ints, move: int) -> int:
    """Make a move. The published search moves again when it can; ours guards to the end."""
    plan = _plan_in(buffer)
    scene, setup, side = plan.live.scene, plan.setup, plan.side
    fighter = scene.fighters[side]
    keys, step = MOVE_KEYS[1 - plan.published, move, plan.facing_right], 0
    end = plan.guess.scene.played + PLAYOUT_FRAMES
    while (scene.played < end or _threatened(plan, end)) and not is_over(scene, setup):
        if keys[step] != END_OF_KEYS:
            press(plan.live, setup, side, keys[step])
            step += 1
        elif plan.published:
            if fighter.control:
                return 0
            press(plan.live, setup, side, 0)
        elif fighter.control:
            guard = Action.AIR if fighter.posture == Posture.AIR else Action.CROUCH_GUARD
            obey(fighter, setup.characters[side], guard.value)
        _let_other_act(plan, scene)
        run_frame(scene, setup)
        lead = _lead(scene, side)
        plan.gain += plan.discount * (lead - plan.lead_before)
        plan.discount, plan.lead_before = plan.discount * _DISCOUNT, lead
    return OVER


@inlined
def _threatened(plan: Record, end: int) -> bool:
    """A heavy, slow projectile of either side's is followed past the end of the playout."""
    scene, threatened = plan.live.scene, False
    for slot in range(scene.projectile_count):
        shot = scene.projectiles[slot]
        damage = plan.setup.characters[shot.owner].motions[shot.action].hit_damage
        threatened |= damage >= _HEAVY * plan.setup.hp
    return threatened and not plan.published and scene.played < end + PLAYOUT_FRAMES


@kernel
def _score(buffer: Ints) -> float:
    """Blows count more the sooner they land; energy and staying in range count a little."""
    plan = _plan_in(buffer)
    if plan.published:
        return float(_trade(plan))
    energy = _energy_lead(plan.live.scene, plan.side) - _energy_lead(plan.guess.scene, plan.side)
    too_far = max(0, distance(plan.live.scene, plan.setup) - _RANGE)
    return float(plan.gain + _ENERGY_WORTH * energy - _COST_A_PIXEL * too_far - _danger(plan))


@inlined
def _danger(plan: Record) -> float:
    """Return the damage to be feared, past the end of the playout, from being in a corner."""
    scene, side = plan.live.scene, plan.side
    caught = scene.fighters[side].hp < plan.guess.scene.fighters[side].hp
    chance = 1.0 if caught else _CHANCE_OF_CATCH
    return float(chance * plan.corner_cost * cornered(scene, plan.setup, side))


@kernel
def _chances(buffer: Ints, out: Floats) -> None:
    """Luck lies inside the moves here, so this is never asked."""


@kernel
def _measure(buffer: Ints, totals: Floats) -> None:
    plan = _plan_in(buffer)
    trade = _trade(plan)
    totals[TRADE] += trade
    totals[TRADE_SQUARED] += trade * trade
    totals[LIVELINESS] += _total_health(plan.guess.scene) - _total_health(plan.live.scene)


@inlined
def _trade(plan: Record) -> int:
    return _lead(plan.live.scene, plan.side) - _lead(plan.guess.scene, plan.side)


@inlined
def _lead(scene: Record, side: int) -> int:
    return int(max(scene.fighters[side].hp, 0) - max(scene.fighters[1 - side].hp, 0))


@inlined
def _total_health(scene: Record) -> int:
    return int(max(scene.fighters[0].hp, 0) + max(scene.fighters[1].hp, 0))


@inlined
def _energy_lead(scene: Record, side: int) -> int:
    return int(scene.fighters[side].energy - scene.fighters[1 - side].energy)


RULES = Rules(
    Calls(_begin, _legal, _legal, _apply, _score, _chances, _measure),
    compiled=True,
    max_moves=len(MOVES),
)
