"""Turns the frames that pyftg delivers into the arena's."""

from typing import Any

import numpy as np

from playsense.compiled import Record
from playsense.errors import InputError
from playsense.games.arena.actions import Action, Posture
from playsense.games.arena.arena import Arena
from playsense.games.arena.frame import Frame
from playsense.games.arena.records import MAX_PROJECTILES, SCENE, Box

_NO_ATTACK = (0, 0, 0, 0, (0, 0, 0, 0))

# An attack arrives with its numbers, not its name. These find its row: ours, then pyftg's.
_ATTACK_NUMBERS = {
    **{name: name for name in ("active", "hit_damage", "guard_damage", "impact_x", "impact_y")},
    "startup": "start_up",
    "shot_x": "setting_speed_x",
    "shot_y": "setting_speed_y",
    "start_energy": "start_add_energy",
    "hit_energy": "hit_add_energy",
    "guard_energy": "guard_add_energy",
    "give_energy": "give_energy",
    "guard_stun": "give_guard_recov",
    "height": "attack_type",
    "knockdown": "down_prop",
}


class FrameReader:
    def __init__(self, arena: Arena) -> None:
        self._setup = arena.buffer
        characters = arena.setup["characters"]
        self._widths = characters["width"].tolist()
        self._bodies = characters["motions"]["body"].tolist()
        self._rows = [_rows_by_numbers(motions) for motions in characters["motions"]]

    def read(self, data: Any) -> Frame:
        """`data` is a pyftg `FrameData` that is not empty."""
        if data.character_data[0] is None:
            raise InputError(
                "The game hides the fighters from us. Start it without --blind-player."
            )
        fighters = [self._fighter(side, data.character_data[side]) for side in (0, 1)]
        shots = [self._projectile(shot) for shot in data.projectile_data[-MAX_PROJECTILES:]]
        scene = np.zeros(1, SCENE)
        scene["played"], scene["projectile_count"] = data.current_frame_number + 1, len(shots)
        scene["fighters"][0] = fighters
        if shots:
            scene["projectiles"][0, : len(shots)] = shots
        return Frame(scene.view(np.int64), self._setup, data.current_frame_number, over=False)

    def _fighter(self, side: int, data: Any) -> tuple[object, ...]:
        action, facing = Action[data.action.name].value, 1 if data.front else -1
        left, right, top, _ = self._bodies[side][action]
        x = data.left - (left if data.front else self._widths[side] - right)  # data.x is the centre
        attacking = not data.attack_data.empty_flag
        return (
            data.hp, data.energy, x, data.top - top, data.speed_x, data.speed_y, facing, action,
            Posture[data.state.name].value, data.remaining_frame, data.control, data.hit_confirm,
            data.hit_count, data.last_hit_frame, attacking,
            self._attack(side, data.attack_data, facing) if attacking else _NO_ATTACK,
        )  # fmt: skip

    def _projectile(self, data: Any) -> tuple[object, ...]:
        facing = -1 if data.speed_x * data.setting_speed_x < 0 else 1
        return self._attack(0 if data.player_number else 1, data, facing)

    def _attack(self, owner: int, data: Any, facing: int) -> tuple[object, ...]:
        """An attack that the character does not have becomes a harmless one, and is noticed as a
        disagreement."""
        numbers = tuple(getattr(data, name) for name in _ATTACK_NUMBERS.values())
        row = self._rows[owner].get((_box(data.setting_hit_area), numbers), Action.NEUTRAL.value)
        return owner, row, facing, data.current_frame, _box(data.current_hit_area)


def _rows_by_numbers(motions: Record) -> dict[tuple[Box, tuple[int, ...]], int]:
    described = zip(motions["reach"].tolist(), motions[list(_ATTACK_NUMBERS)].tolist(), strict=True)
    return {numbers: row for row, numbers in enumerate(described)}


def _box(area: Any) -> Box:
    return area.left, area.right, area.top, area.bottom
