"""Blows and projectiles: how they appear, travel and expire."""

from playsense.compiled import Record, inlined
from playsense.games.arena.fighter import placed
from playsense.games.arena.records import MAX_PROJECTILES


@inlined
def launch_if_due(scene: Record, side: int, character: Record) -> None:
    """Rows that are not attacks launch one too: a harmless point, which can still connect."""
    fighter = scene.fighters[side]
    motion = character.motions[fighter.action]
    if fighter.remaining != motion.length - motion.startup:
        return
    attack = fighter.attack
    attack.owner, attack.action, attack.facing, attack.age = side, fighter.action, fighter.facing, 0
    _place(attack, fighter, character)
    fighter.attacking = not is_projectile(motion)
    if is_projectile(motion):
        if scene.projectile_count == MAX_PROJECTILES:
            remove_projectile(scene, 0)
        scene.projectiles[scene.projectile_count] = attack
        scene.projectile_count += 1


@inlined
def is_projectile(motion: Record) -> bool:
    return bool(motion.shot_x + motion.shot_y != 0)


@inlined
def age_blow(fighter: Record, character: Record) -> None:
    if fighter.attacking:
        attack = fighter.attack
        _place(attack, fighter, character)
        attack.age += 1
        fighter.attacking = attack.age <= character.motions[attack.action].active


@inlined
def move_projectiles(scene: Record, setup: Record) -> None:
    for slot in range(scene.projectile_count - 1, -1, -1):
        shot = scene.projectiles[slot]
        motion = setup.characters[shot.owner].motions[shot.action]
        shot.box.left += shot.facing * motion.shot_x
        shot.box.right += shot.facing * motion.shot_x
        shot.box.top += motion.shot_y
        shot.box.bottom += motion.shot_y
        shot.age += 1
        if shot.age > motion.active:
            remove_projectile(scene, slot)


@inlined
def remove_projectile(scene: Record, slot: int) -> None:
    scene.projectile_count -= 1
    for later in range(slot, scene.projectile_count):
        scene.projectiles[later] = scene.projectiles[later + 1]


@inlined
def _place(attack: Record, fighter: Record, character: Record) -> None:
    box = attack.box
    reach = character.motions[attack.action].reach
    box.left, box.right, box.top, box.bottom = placed(reach, fighter, character)
