"""Key logs, and every frame's state from one."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np

from playsense.compiled import Ints, Records
from playsense.errors import InputError
from playsense.games.arena.actions import ALL_KEYS
from playsense.games.arena.arena import Arena, Round
from playsense.saving import FilePath

KeyLog: TypeAlias = list[tuple[int, int]]

KEY_COLUMNS = ("p1_keys", "p2_keys")
_DIGEST_MODULUS = 1_000_003


def read_key_log(path: FilePath) -> KeyLog:
    """Read a table with a row of both players' keys for each frame."""
    from playsense.tables import read_table  # Polars is slow to import

    table = read_table(path, KEY_COLUMNS)
    if not len(table):
        raise InputError(f"{path} has no frames.")
    first, second = (table.integers(column, 0, ALL_KEYS).tolist() for column in KEY_COLUMNS)
    return list(zip(first, second, strict=True))


def steps(arena: Arena, key_log: KeyLog, name: str = "The key log") -> Iterator[Round]:
    """Yield the round under way after each frame. Where one round ends, the next begins."""
    current, number = Round(arena), 1
    for row, keys in enumerate(key_log):
        if current.over:
            if number == arena.rounds:
                raise InputError(
                    f"{name} has {len(key_log):,} frames, but the match ends after {row:,}. "
                    f"Was it played with {arena.p1} against {arena.p2}, {arena.hp} HP, "
                    f"{arena.seconds} seconds and {arena.rounds} round(s)?"
                )
            current, number = Round(arena), number + 1
        current.step(*keys)
        yield current


def replay(arena: Arena, key_log: KeyLog, name: str = "The key log") -> list[Round]:
    """Return the rounds of a key log, played to its end. The last may be unfinished."""
    return list(dict.fromkeys(steps(arena, key_log, name)))


def frame_table(arena: Arena, key_log: KeyLog) -> dict[str, Ints]:
    """Return a row for each frame: the keys used on it, and the state after it."""
    frames = [played.frame for played in steps(arena, key_log)]
    scenes = np.concatenate([frame.buffer for frame in frames]).view(frames[0].scene.dtype)
    columns = {"frame": scenes["played"] - 1}
    columns |= dict(zip(KEY_COLUMNS, np.array(key_log).T, strict=True))
    for side, prefix in enumerate(("p1", "p2")):
        fields = _fighter_columns(scenes["fighters"][:, side])
        columns |= {f"{prefix}_{field}": values for field, values in fields.items()}
    columns |= {"projectiles": scenes["projectile_count"], "projectile_digest": _digests(scenes)}
    return {column: np.array(values, np.int64) for column, values in columns.items()}


def _fighter_columns(fighters: Records) -> dict[str, Ints]:
    box = fighters["attack"]["box"]
    return {
        **{field: fighters[field] for field in ("hp", "energy", "x", "y", "vx", "vy")},
        "state": fighters["posture"],
        "action": fighters["action"],
        "facing_right": fighters["facing"] > 0,
        **{field: fighters[field] for field in ("remaining", "control", "hit_count")},
        **{field: fighters[field] for field in ("hit_confirm", "last_hit_frame")},
        "attack": fighters["attacking"],
        **{f"attack_{edge}": box[edge] * fighters["attacking"] for edge in box.dtype.names},
    }


def _digests(scenes: Records) -> Ints:
    """Hash each frame's projectiles, so that two engines can be compared in one column."""
    digests = np.zeros(len(scenes), np.int64)
    for slot in range(scenes["projectile_count"].max()):
        shots, present = scenes["projectiles"][:, slot], slot < scenes["projectile_count"]
        edges = [shots["box"][edge] for edge in shots["box"].dtype.names]
        for number in shots["owner"] + 1, *edges, shots["age"]:
            digests = np.where(present, (31 * digests + number) % _DIGEST_MODULUS, digests)
    return digests
