"""Which attacks connect, and what a guard, a throw or a clean hit does."""

from playsense.compiled import Record, inlined, outlined
from playsense.games.arena.actions import Action, Height, Posture
from playsense.games.arena.attacks import is_projectile, remove_projectile
from playsense.games.arena.fighter import body, centre, enter_by_hit, halved, overlap

_COMBO_WINDOW = 30
_COMBO_BONUS_FROM = 4
_UNGUARDED = -1
_LEFT_CORNER, _RIGHT_CORNER = -180, 720


@inlined
def resolve_hits(scene: Record, setup: Record) -> None:
    slot = 0
    while slot < scene.projectile_count:
        if _strike(scene.projectiles[slot], scene, setup):
            remove_projectile(scene, slot)
        else:
            slot += 1
    first, second = scene.fighters[0], scene.fighters[1]
    first_connects = first.attacking != 0 and _strike(first.attack, scene, setup)
    second_connects = second.attacking != 0 and _strike(second.attack, scene, setup)
    _after_hits(first, first_connects, scene, setup)
    _after_hits(second, second_connects, scene, setup)


@inlined
def _after_hits(fighter: Record, connected: bool, scene: Record, setup: Record) -> None:
    if connected:
        fighter.hit_confirm = True
        fighter.attacking = False
    broken = setup.early_combo_reset != 0 and (
        fighter.posture == Posture.DOWN or fighter.remaining <= 0
    )
    if broken or scene.played - fighter.last_hit_frame > _COMBO_WINDOW:
        fighter.hit_count = 0


@inlined
def _strike(attack: Record, scene: Record, setup: Record) -> bool:
    victim, box = scene.fighters[1 - attack.owner], attack.box
    target = body(victim, setup.characters[1 - attack.owner])
    if victim.posture == Posture.DOWN:
        return False
    connects = overlap((box.left, box.right, box.top, box.bottom), target)
    if connects:
        _settle(attack, scene, setup)
    return connects


@outlined
def _settle(attack: Record, scene: Record, setup: Record) -> None:
    attacker, own_character = scene.fighters[attack.owner], setup.characters[attack.owner]
    victim, character = scene.fighters[1 - attack.owner], setup.characters[1 - attack.owner]
    motion = own_character.motions[attack.action]
    direction = 1 if centre(attacker, own_character) <= centre(victim, character) else -1
    attacker.hit_count += 1
    attacker.last_hit_frame = scene.played
    bonus = 20 // attacker.hit_count if attacker.hit_count >= _COMBO_BONUS_FROM else 0

    guard = _guard_recovery(victim.action, motion.height)
    if guard != _UNGUARDED:
        _exchange(attacker, victim, motion, motion.guard_damage + bonus, motion.guard_energy)
        victim.vx = halved(direction * motion.impact_x)
        enter_by_hit(victim, character, guard)
        victim.remaining = motion.guard_stun
    elif motion.height != Height.THROW:
        _exchange(attacker, victim, motion, motion.hit_damage + bonus, motion.hit_energy)
        _knock_back(attacker, victim, motion, direction, setup)
        enter_by_hit(victim, character, _hit_recovery(victim, motion))
    elif victim.posture != Posture.AIR:
        _exchange(attacker, victim, motion, motion.hit_damage + bonus, motion.hit_energy)
        enter_by_hit(victim, character, Action.THROW_SUFFER.value)
        if attacker.action != Action.THROW_SUFFER:
            enter_by_hit(attacker, own_character, Action.THROW_HIT.value)


@inlined
def _exchange(attacker: Record, victim: Record, motion: Record, damage: int, energy: int) -> None:
    victim.hp -= damage
    victim.energy += motion.give_energy
    attacker.energy += energy


@inlined
def _guard_recovery(action: int, height: int) -> int:
    if Action.STAND_GUARD_RECOV <= action <= Action.AIR_GUARD_RECOV:
        return action
    upright = action == Action.STAND_GUARD or action == Action.AIR_GUARD
    if upright and (height == Height.HIGH or height == Height.OVERHEAD):
        return Action.STAND_GUARD_RECOV.value
    if action == Action.CROUCH_GUARD and (height == Height.HIGH or height == Height.LOW):
        return Action.CROUCH_GUARD_RECOV.value
    return _UNGUARDED


@inlined
def _hit_recovery(victim: Record, motion: Record) -> int:
    if motion.knockdown:
        return Action.CHANGE_DOWN.value
    return int(Action.STAND_RECOV.value + victim.posture)  # stand, crouch, air: the same order


@inlined
def _knock_back(
    attacker: Record, victim: Record, motion: Record, direction: int, setup: Record
) -> None:
    victim.vx, victim.vy = direction * motion.impact_x, motion.impact_y
    # The engine really does spare projectiles in the right corner only.
    cornered = victim.x <= _LEFT_CORNER or (victim.x >= _RIGHT_CORNER and not is_projectile(motion))
    if setup.corner_recoil != 0 and cornered:
        attacker.vx, victim.vx = -victim.vx, 0
