"""One frame of a round. In every step player 1 goes first, and player 2 sees the result."""

from playsense.compiled import Ints, Record, brief, inlined, kernel, shared
from playsense.games.arena.actions import Action
from playsense.games.arena.attacks import age_blow, launch_if_due, move_projectiles
from playsense.games.arena.fighter import advance, body, centre, halved, obey, overlap, turn_toward
from playsense.games.arena.hits import resolve_hits
from playsense.games.arena.keypad import note_keys, requested_action
from playsense.games.arena.records import STAGE_WIDTH, round_in, setup_in

_START_Y = 335
_SEPARATION = 2


@kernel
def start_round(round_buffer: Ints, setup_buffer: Ints) -> None:
    round_buffer[:] = 0
    scene, setup = round_in(round_buffer).scene, setup_in(setup_buffer)
    for side in range(2):
        fighter = scene.fighters[side]
        fighter.hp = setup.hp
        fighter.x, fighter.y = setup.characters[side].start_x[side], _START_Y
        fighter.facing = 1 - 2 * side
        fighter.remaining = 1


@brief
def play_frame(round_buffer: Ints, setup_buffer: Ints, p1_keys: int, p2_keys: int) -> bool:
    """Play a frame from both players' keys. Return whether the round is over."""
    state, setup = round_in(round_buffer), setup_in(setup_buffer)
    for side in range(2):
        press(state, setup, side, p2_keys if side else p1_keys)
    run_frame(state.scene, setup)
    return is_over(state.scene, setup)


@shared
def press(state: Record, setup: Record, side: int, keys: int) -> None:
    fighter, keypad, frame = state.scene.fighters[side], state.keypads[side], state.scene.played
    pressed = note_keys(keypad, keys, frame)
    if fighter.control or fighter.hit_confirm:
        obey(fighter, setup.characters[side], requested_action(keypad, pressed, fighter, frame))


@shared
def run_frame(scene: Record, setup: Record) -> None:
    """Everything in a frame that follows the players' commands."""
    resolve_hits(scene, setup)
    move_projectiles(scene, setup)
    for side in range(2):
        fighter, character = scene.fighters[side], setup.characters[side]
        age_blow(fighter, character)
        advance(fighter, character, setup)
        launch_if_due(scene, side, character)
        if fighter.control:
            other_centre = centre(scene.fighters[1 - side], setup.characters[1 - side])
            turn_toward(fighter, character, other_centre)
    _keep_apart(scene, setup)
    for side in range(2):
        _keep_on_stage(scene.fighters[side], setup.characters[side])
    scene.played += 1


@inlined
def is_over(scene: Record, setup: Record) -> bool:
    knocked_out = min(scene.fighters[0].hp, scene.fighters[1].hp) <= 0
    return bool(knocked_out or scene.played >= setup.frames)


@inlined
def _keep_apart(scene: Record, setup: Record) -> None:
    first, first_character = scene.fighters[0], setup.characters[0]
    second, second_character = scene.fighters[1], setup.characters[1]
    if not overlap(body(first, first_character), body(second, second_character)):
        return
    _push(first, second)
    if overlap(body(first, first_character), body(second, second_character)):
        offset = centre(second, second_character) - centre(first, first_character)
        second_goes = first.facing if offset == 0 else 1 if offset > 0 else -1
        first.x -= second_goes * _SEPARATION
        second.x += second_goes * _SEPARATION


@inlined
def _push(first: Record, second: Record) -> None:
    if abs(first.vx) > abs(second.vx):
        second.x += first.vx - second.vx
    elif abs(second.vx) > abs(first.vx):
        first.x += second.vx - first.vx
    else:
        first.x += second.vx
        second.x += first.vx


@inlined
def _keep_on_stage(fighter: Record, character: Record) -> None:
    left, right, _, _ = body(fighter, character)
    if right > STAGE_WIDTH or left < 0:
        fighter.x += STAGE_WIDTH - right if right > STAGE_WIDTH else -left
        if fighter.action == Action.DOWN:
            fighter.vx = -halved(fighter.vx)
