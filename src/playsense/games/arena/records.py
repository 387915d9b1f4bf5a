"""The arena's constants, and the layout of its state in memory.

State lives in flat int64 buffers, which copy and cross into compiled code quickly, and is read
through these record types.
"""

from typing import TypeAlias

import numpy as np

from playsense.compiled import Ints, record_view
from playsense.games.arena.actions import ACTIONS

Box: TypeAlias = tuple[int, int, int, int]  # left, right, top, bottom; y grows downward

STAGE_WIDTH = 960
FLOOR = 640
FRAMES_A_SECOND = 60
MAX_ENERGY = 300
SIGHT_DELAY = 14  # frames already played that a bot has not seen
MAX_PROJECTILES = 32  # one more replaces the oldest


def record(whole_numbers: str, **others: object) -> np.dtype[np.void]:
    """Lay out a record of 32-bit fields and others, padded to fill an int64 buffer."""
    fields = dict.fromkeys(whole_numbers.split(), np.int32) | others
    layout = {"names": list(fields), "formats": list(fields.values()), "aligned": True}
    size = np.dtype(layout).itemsize  # type: ignore[call-overload]
    return np.dtype(layout | {"itemsize": size + -size % 8})  # type: ignore[call-overload, no-any-return]


def buffer_for(layout: np.dtype[np.void]) -> Ints:
    return np.zeros(layout.itemsize // 8, np.int64)


BOX = record("left right top bottom")

MOTION = record(
    """length move_x move_y posture shot_x shot_y startup active hit_damage guard_damage
    start_energy hit_energy guard_energy give_energy impact_x impact_y guard_stun height knockdown
    cancel_frame cancel_level level control lands""",
    body=BOX,
    reach=BOX,
)
CHARACTER = record("width turn_shift", start_x=(np.int32, 2), motions=(MOTION, ACTIONS))

# What never changes in a round. The last three flags are the rules that version 7.1 added.
SETUP = record(
    "hp frames air_always_lands corner_recoil early_combo_reset", characters=(CHARACTER, 2)
)

# A blow or a projectile. `action` is the row that made it; `facing` is +1 for right, −1 for left.
ATTACK = record("owner action facing age", box=BOX)
FIGHTER = record(
    """hp energy x y vx vy facing action posture remaining control hit_confirm hit_count
    last_hit_frame attacking""",
    attack=ATTACK,
)

# All that a bot is shown. `played` is the number of frames so far, so the next frame's number.
SCENE = record(
    "played projectile_count", fighters=(FIGHTER, 2), projectiles=(ATTACK, MAX_PROJECTILES)
)

# A stroke is a run of frames with the lever off centre. No command reads more than four.
STROKE = record("lever first last")
KEYPAD = record("keys", strokes=(STROKE, 4))

ROUND = record("", scene=SCENE, keypads=(KEYPAD, 2))

# For compiled code: the record that a buffer holds.
setup_in, scene_in, round_in = map(record_view, (SETUP, SCENE, ROUND))
