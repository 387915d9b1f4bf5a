"""One fighter: its body, the actions that it enters, and how it moves through a frame."""

from playsense.compiled import Record, inlined
from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.records import FLOOR, MAX_ENERGY, Box


@inlined
def halved(number: int) -> int:
    """Halve toward zero, as Java does."""
    return (number + int(number < 0)) >> 1


@inlined
def placed(box: Record, fighter: Record, character: Record) -> Box:
    """Put a box of the sprite on the stage: left, right, top, bottom."""
    left = box.left if fighter.facing > 0 else character.width - box.right
    left += fighter.x
    return left, left + box.right - box.left, fighter.y + box.top, fighter.y + box.bottom


@inlined
def body(fighter: Record, character: Record) -> Box:
    return placed(character.motions[fighter.action].body, fighter, character)


@inlined
def centre(fighter: Record, character: Record) -> int:
    left, right, _, _ = body(fighter, character)
    return halved(left + right)


@inlined
def overlap(one: Box, other: Box) -> bool:
    left, right, top, bottom = one
    other_left, other_right, other_top, other_bottom = other
    across = (left <= other_right) & (other_left <= right)
    return across & (top <= other_bottom) & (other_top <= bottom)


@inlined
def enter(fighter: Record, character: Record, action: int) -> None:
    if action != fighter.action:
        fighter.attacking = False
    enter_by_hit(fighter, character, action)


@inlined
def enter_by_hit(fighter: Record, character: Record, action: int) -> None:
    """Enter an action but keep any blow under way, so that two blows can trade."""
    motion = character.motions[action]
    if action != fighter.action:
        fighter.action = action
        fighter.remaining = motion.length
        fighter.hit_confirm = False
        fighter.energy += motion.start_energy
    fighter.posture = motion.posture
    fighter.control = motion.control
    if motion.move_x != 0:
        fighter.vx = fighter.facing * motion.move_x
    fighter.vy += motion.move_y


@inlined
def obey(fighter: Record, character: Record, action: int) -> None:
    """Enter an action that the player asks for, if the fighter is free to and can pay."""
    present, wanted = character.motions[fighter.action], character.motions[action]
    may_cancel = (
        fighter.hit_confirm != 0
        and present.length - fighter.remaining >= present.cancel_frame
        and present.cancel_level >= wanted.level
    )
    if (fighter.control != 0 or may_cancel) and fighter.energy + wanted.start_energy >= 0:
        enter(fighter, character, action)


@inlined
def advance(fighter: Record, character: Record, setup: Record) -> None:
    fighter.x += fighter.vx
    fighter.y += fighter.vy
    fighter.energy = min(fighter.energy, MAX_ENERGY)
    _, _, top, bottom = body(fighter, character)
    on_floor = bottom >= FLOOR
    if on_floor:
        fighter.vx -= int(fighter.vx > 0) - int(fighter.vx < 0)
        _land(fighter, character, setup)
    else:
        fighter.vy = 1 if top <= 0 else fighter.vy + 1
    fighter.remaining -= 1
    if fighter.remaining <= 0:
        enter(fighter, character, _action_after_timeout(fighter, on_floor))


@inlined
def _land(fighter: Record, character: Record, setup: Record) -> None:
    forced = setup.air_always_lands != 0 and fighter.posture == Posture.AIR
    if forced or character.motions[fighter.action].lands != 0:
        at_once = forced and character.motions[Action.LANDING.value].lands == 0
        enter(fighter, character, (Action.STAND if at_once else Action.LANDING).value)
    fighter.vy = 0
    fighter.y = FLOOR - character.motions[fighter.action].body.bottom


@inlined
def _action_after_timeout(fighter: Record, on_floor: bool) -> int:
    if fighter.action == Action.CHANGE_DOWN:
        return Action.DOWN.value
    if fighter.action == Action.DOWN:
        return Action.RISE.value
    if fighter.posture == Posture.AIR or not on_floor:
        return Action.AIR.value
    return Action.CROUCH.value if fighter.posture == Posture.CROUCH else Action.STAND.value


@inlined
def turn_toward(fighter: Record, character: Record, other_centre: int) -> None:
    facing = 1 if centre(fighter, character) < other_centre else -1
    if facing != fighter.facing:
        fighter.facing = facing
        fighter.x += facing * character.turn_shift
