"""Checks the real game against our model: could some pair of commands have made this frame?"""

from playsense.compiled import Ints, Record, brief, inlined, outlined
from playsense.games.arena.actions import ACTIONS
from playsense.games.arena.arena import Arena
from playsense.games.arena.engine import run_frame
from playsense.games.arena.fighter import obey
from playsense.games.arena.frame import Frame
from playsense.games.arena.records import SCENE, SETUP, buffer_for

_NO_COMMAND = -1


def explains(arena: Arena, before: Frame, after: Frame) -> bool:
    """Return whether `after` can follow `before` in this arena, whatever keys were held."""
    return _explains(arena.buffer, before.buffer, after.buffer, buffer_for(SCENE))


@brief
def _explains(setup_buffer: Ints, before: Ints, after: Ints, scratch: Ints) -> bool:
    setup, start, end = setup_buffer.view(SETUP)[0], before.view(SCENE), after.view(SCENE)[0]
    trial = scratch.view(SCENE)
    # Nearly always each fighter asked for the action that it is now in, so those go first.
    for first in range(ACTIONS + 1):
        for second in range(ACTIONS + 1):
            trial[0] = start[0]
            _command(trial[0], setup, 0, end.fighters[0].action + first)
            _command(trial[0], setup, 1, end.fighters[1].action + second)
            run_frame(trial[0], setup)
            if _same_scene(trial[0], end):
                return True
    return False


@inlined
def _command(scene: Record, setup: Record, side: int, turn: int) -> None:
    """Counting up, `turn` goes round every action and no command at all."""
    action = (turn + 1) % (ACTIONS + 1) - 1
    if action != _NO_COMMAND:
        obey(scene.fighters[side], setup.characters[side], action)


@outlined
def _same_scene(ours: Record, theirs: Record) -> bool:
    same: bool = ours.projectile_count == theirs.projectile_count
    for side in range(2):
        same = same and _same_fighter(ours.fighters[side], theirs.fighters[side])
    for slot in range(ours.projectile_count):
        same = same and _same_attack(ours.projectiles[slot], theirs.projectiles[slot])
    return same


@inlined
def _same_fighter(ours: Record, theirs: Record) -> bool:
    same = _vitals(ours) == _vitals(theirs)
    return same and (ours.attacking == 0 or _same_attack(ours.attack, theirs.attack))


@inlined
def _vitals(fighter: Record) -> tuple[int, ...]:
    return (
        fighter.hp, fighter.energy, fighter.x, fighter.y, fighter.vx, fighter.vy, fighter.facing,
        fighter.action, fighter.remaining, fighter.hit_count, fighter.attacking,
    )  # fmt: skip


@inlined
def _same_attack(ours: Record, theirs: Record) -> bool:
    one, other = ours.box, theirs.box
    across = one.left == other.left and one.right == other.right
    return bool(across and one.top == other.top and one.bottom == other.bottom)
