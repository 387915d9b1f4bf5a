"""What an agent observes, does and earns in the arena: the one definition for every environment.

Player 2's world is mirrored, left and right keys included, so one policy can play either side.
"""

import copy
import numbers
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playsense.bridges.drawing import draw
from playsense.compiled import Floats, Ints, Record, brief, inlined
from playsense.errors import InputError, import_extra
from playsense.games.arena.actions import ACTIONS, Key, Posture
from playsense.games.arena.arena import Arena
from playsense.games.arena.engine import play_frame, start_round
from playsense.games.arena.fighter import body
from playsense.games.arena.frame import Frame
from playsense.games.arena.keypad import HISTORY_FRAMES
from playsense.games.arena.records import (
    FLOOR,
    FRAMES_A_SECOND,
    MAX_ENERGY,
    ROUND,
    SCENE,
    SETUP,
    SIGHT_DELAY,
    STAGE_WIDTH,
    buffer_for,
    record,
)

spaces = import_extra("gymnasium.spaces", "pettingzoo")

Observations: TypeAlias = NDArray[np.float32]

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": FRAMES_A_SECOND}

_BUTTONS = (0, Key.A, Key.B, Key.C)
_LEVERS = 9
ACTION_COUNT = _LEVERS * len(_BUTTONS)

# KEYS[side, action]. An action is 9 × button + lever − 1, with the lever in keypad notation.
KEYS = np.array(
    [
        [button + up + on for button in _BUTTONS for up in (Key.DOWN, 0, Key.UP) for on in across]
        for across in ((Key.LEFT, 0, Key.RIGHT), (Key.RIGHT, 0, Key.LEFT))
    ]
)

_SHOTS, _STROKES = 2, 3
_FAST, _LONG, _COMBO, _HEAVY = 30, 90, 10, 150  # the speed, frames, hits and damage that read as 1


def _floats(names: str, **others: Any) -> np.dtype[np.void]:
    return np.dtype([(name, np.float32) for name in names.split()] + list(others.items()))


_SHOT = _floats("present x y speed damage")
_FIGHTER = _floats(
    "hp energy x y vx vy facing remaining control hit_count attacking",
    posture=(np.float32, len(Posture)),
    action=(np.float32, ACTIONS),
    shots=(_SHOT, _SHOTS),
)
OBSERVATION = _floats(
    "time_left control",
    buttons=(np.float32, len(_BUTTONS) - 1),
    strokes=(np.float32, (_STROKES, _LEVERS)),
    own=_FIGHTER,
    other=_FIGHTER,
)
"""Names an observation's numbers: `observation.view(OBSERVATION)[0]["own"]["hp"]`."""
_SIZE = OBSERVATION.itemsize // 4

_ROUND_WORDS = ROUND.itemsize // 8
_KEPT = SIGHT_DELAY + 1

# What is seen is a second copy of the round, which plays the same keys `delay` frames later.
_EPISODE = record("", live=ROUND, seen=ROUND, keys=(np.int32, (_KEPT, 2)), over=np.int32)


def observation_space() -> Any:
    return spaces.Box(-1.0, 1.0, (_SIZE,), np.float32)


def action_space() -> Any:
    return spaces.Discrete(ACTION_COUNT)


def keys_of(side: int, action: Any) -> int:
    """Policies return Python's integers, NumPy's, and arrays or tensors of one."""
    try:
        if 0 <= (number := action.__index__()) < ACTION_COUNT:
            return KEYS.item(side, number)  # type: ignore[no-any-return]
    except (AttributeError, TypeError):
        pass
    raise InputError(f"An action is a whole number from 0 to {ACTION_COUNT - 1}, not {action!r}.")


def independent_copy(environment: object) -> Any:
    """A shallow copy would share the round, and stepping one would move the other."""
    return copy.deepcopy(environment)


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *METADATA["render_modes"]):
        raise InputError(f'render_mode is "rgb_array" or None, not {mode!r}.')
    return mode


class Episodes:
    """Rounds that are stepped together. Row 2 × round + side of every array is one agent's."""

    def __init__(self, arena: Arena, count: int, delay: int) -> None:
        if not (isinstance(delay, int | numbers.Integral) and 0 <= delay <= SIGHT_DELAY):
            raise InputError(f"delay must be from 0 to {SIGHT_DELAY} frames, not {delay!r}.")
        if arena.rounds != 1:
            raise InputError("An episode is one round, so rounds must be 1.")
        self.arena, self._delay = arena, int(delay)
        self._buffers = np.tile(buffer_for(_EPISODE), (count, 1))
        self._pair = np.zeros(2, np.int64)
        self.rewards, self.over = np.zeros(2 * count), np.zeros(2 * count, np.bool_)
        """Of the last step. They are written in place."""

    def reset(self) -> Observations:
        self._buffers.view(_EPISODE)["over"] = True
        return self.step(np.zeros(len(self.over), np.int64))

    def step(self, keys: Ints) -> Observations:
        """Play a frame of each round from every agent's keys, or restart one that was over."""
        observations = np.zeros((len(self.over), _SIZE), np.float32)
        setup = self.arena.buffer
        _step(self._buffers, setup, self._delay, keys, observations, self.rewards, self.over)
        return observations

    def step_one(self, p1_keys: int, p2_keys: int) -> Observations:
        self._pair[0], self._pair[1] = p1_keys, p2_keys
        return self.step(self._pair)

    def picture(self, number: int) -> NDArray[np.uint8]:
        """Draw a round's present frame, with no delay, as rows of RGB."""
        scene = self._buffers[number, : SCENE.itemsize // 8].copy()
        played = int(scene.view(SCENE)["played"][0])
        frame = Frame(scene, self.arena.buffer, played - 1, bool(self.over[2 * number]))
        return np.array(draw(self.arena, frame).convert("RGB"))


@brief
def _step(
    buffers: Ints,
    setup_buffer: Ints,
    delay: int,
    keys: Ints,
    observations: Observations,
    rewards: Floats,
    over: NDArray[np.bool_],
) -> None:
    setup = setup_buffer.view(SETUP)[0]
    for number in range(len(buffers)):
        episode, first = buffers[number].view(_EPISODE)[0], 2 * number
        pair = keys[first], keys[first + 1]
        gain = _advance(buffers[number], setup_buffer, delay, pair) / setup.hp
        for side in range(2):
            rewards[first + side], over[first + side] = -gain if side else gain, episode.over
            _observe(episode, setup, side, observations[first + side])


@inlined
def _advance(buffer: Ints, setup_buffer: Ints, delay: int, keys: tuple[int, int]) -> int:
    """Return the change in player 1's lead."""
    episode = buffer.view(_EPISODE)[0]
    live, seen = buffer[:_ROUND_WORDS], buffer[_ROUND_WORDS : 2 * _ROUND_WORDS]
    if episode.over:
        start_round(live, setup_buffer)
        start_round(seen, setup_buffer)
        episode.over = False
        return 0
    frame, lead = episode.live.scene.played, _lead(episode.live.scene)
    episode.keys[frame % _KEPT, 0], episode.keys[frame % _KEPT, 1] = keys
    episode.over = play_frame(live, setup_buffer, keys[0], keys[1])
    if frame >= delay:
        earlier = episode.keys[(frame - delay) % _KEPT]
        play_frame(seen, setup_buffer, np.int64(earlier[0]), np.int64(earlier[1]))  # type: ignore[arg-type]
    return _lead(episode.live.scene) - lead


@inlined
def _lead(scene: Record) -> int:
    return int(max(scene.fighters[0].hp, 0) - max(scene.fighters[1].hp, 0))


@inlined
def _observe(episode: Record, setup: Record, side: int, numbers: Observations) -> None:
    out: Record = numbers.view(OBSERVATION)[0]
    now, keypad, mirror = episode.live.scene, episode.live.keypads[side], 1 - 2 * side
    out.time_left = 1 - now.played / setup.frames
    out.control = now.fighters[side].control
    for button in range(len(out.buttons)):
        out.buttons[button] = keypad.keys >> button & 1
    for age in range(_STROKES):
        stroke = keypad.strokes[age]
        if stroke.lever != 0 and now.played - stroke.last < HISTORY_FRAMES:
            row, column = divmod(stroke.lever - 1, 3)
            out.strokes[age, 3 * row + 1 + mirror * (column - 1)] = 1
    _describe(out.own, episode.seen.scene, setup, side, mirror)
    _describe(out.other, episode.seen.scene, setup, 1 - side, mirror)
    for place in range(len(numbers)):
        numbers[place] = min(max(numbers[place], np.float32(-1)), np.float32(1))


@inlined
def _describe(out: Record, scene: Record, setup: Record, side: int, mirror: int) -> None:
    fighter, character = scene.fighters[side], setup.characters[side]
    left, right, _, bottom = body(fighter, character)
    out.hp, out.energy = max(fighter.hp, 0) / setup.hp, fighter.energy / MAX_ENERGY
    out.x, out.y = mirror * ((left + right) / STAGE_WIDTH - 1), 1 - bottom / FLOOR
    out.vx, out.vy = mirror * fighter.vx / _FAST, -fighter.vy / _FAST
    out.facing, out.remaining = mirror * fighter.facing, max(fighter.remaining, 0) / _LONG
    out.control, out.attacking = fighter.control, fighter.attacking
    out.hit_count = fighter.hit_count / _COMBO
    out.posture[fighter.posture] = out.action[fighter.action] = 1
    shown = 0
    for slot in range(scene.projectile_count):
        shot = scene.projectiles[slot]
        if shot.owner == side and shown < _SHOTS:
            _describe_shot(out.shots[shown], shot, character.motions[shot.action], mirror)
            shown += 1


@inlined
def _describe_shot(out: Record, shot: Record, motion: Record, mirror: int) -> None:
    out.present, out.damage = 1, motion.hit_damage / _HEAVY
    out.x = mirror * ((shot.box.left + shot.box.right) / STAGE_WIDTH - 1)
    out.y = 1 - shot.box.bottom / FLOOR
    out.speed = mirror * shot.facing * motion.shot_x / _FAST
