"""Reads a character from FightingICE's Motion.csv and gSetting.txt."""

import functools
import re
from pathlib import Path

import numpy as np

from playsense.compiled import Record
from playsense.errors import InputError
from playsense.games.arena.actions import ACTIONS, Action, Height, Posture
from playsense.games.arena.records import CHARACTER, STAGE_WIDTH
from playsense.tables import Table, column_key, read_table

BUILT_IN = Path(__file__).with_name("characters")

_SPEED, _PLACE, _FRAMES, _POINTS = (-200, 200), (-2000, 2000), (0, 3600), (-9999, 9999)
_FLAG = {"FALSE": 0, "TRUE": 1, "0": 0, "1": 1}
_SIDES = ("left", "right", "top", "bottom")

# The columns that follow the name, in order: a range for numbers, or the words that may stand.
_COLUMNS: dict[str, tuple[int, int] | dict[str, int]] = {
    "length": (1, 3600),
    **dict.fromkeys(("move_x", "move_y"), _SPEED),
    **{f"body.{side}": _PLACE for side in _SIDES},
    "posture": {posture.name: posture.value for posture in Posture},
    **{f"reach.{side}": _PLACE for side in _SIDES},
    **dict.fromkeys(("shot_x", "shot_y"), _SPEED),
    **dict.fromkeys(("startup", "active"), _FRAMES),
    **dict.fromkeys(("hit_damage", "guard_damage"), (0, 9999)),
    **dict.fromkeys(("start_energy", "hit_energy", "guard_energy", "give_energy"), _POINTS),
    **dict.fromkeys(("impact_x", "impact_y"), _SPEED),
    "guard_stun": _FRAMES,
    "height": (0, max(Height)),
    "knockdown": _FLAG,
    **dict.fromkeys(("cancel_frame", "cancel_level", "level"), (-1, 3600)),
    **dict.fromkeys(("control", "lands"), _FLAG),
}


def character_names(folder: Path) -> list[str]:
    names = sorted(path.parent.name for path in folder.glob("*/Motion.csv"))
    if not names:
        raise InputError(f"{folder} holds no characters. Each is a folder with a Motion.csv.")
    return names


def find_character(folder: Path, name: str) -> str:
    """Return the name as its folder spells it."""
    names = character_names(folder)
    for known in names:
        if known.casefold() == name.casefold():
            return known
    raise InputError(f"There is no character {name!r}. Choose from {', '.join(names)}.")


def load_character(folder: Path) -> Record:
    """Files are read once. A forked worker, in which Polars would hang, then need not read them."""
    stats = (path.stat() for path in sorted(folder.iterdir()) if path.is_file())
    edits = tuple((it.st_ino, it.st_mtime_ns, it.st_size) for it in stats)
    return _read_character(folder, folder.resolve(), edits)


@functools.lru_cache(maxsize=16)
def _read_character(folder: Path, *version: object) -> Record:
    character = np.zeros((), CHARACTER)
    width, pivot, first_offset, second_offset = _read_settings(folder / "gSetting.txt")
    character["width"], character["turn_shift"] = width, width - 2 * pivot
    character["start_x"] = 100 + first_offset, 460 + second_offset
    _read_motions(folder / "Motion.csv", character["motions"])
    return character


def _read_settings(path: Path) -> list[int]:
    try:
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    rows = [(row, re.split(r"[,;\t]", line)) for row, line in enumerate(lines, 1) if line.strip()]
    if len(rows) < 2:
        raise InputError(f"{path} needs two rows: the sprite's size, then its pivot and offsets.")
    numbers = []
    for (row, cells), column in (rows[0], 1), (rows[1], 1), (rows[1], 3), (rows[1], 4):
        text = cells[column - 1].strip() if column <= len(cells) else ""
        if not re.fullmatch(r"-?[0-9]{1,4}", text) or abs(int(text)) > STAGE_WIDTH:
            raise InputError(
                f"{path}, row {row}, column {column}: {text[:40]!r} is not a whole number "
                f"from {-STAGE_WIDTH} to {STAGE_WIDTH}."
            )
        numbers.append(int(text))
    return numbers


def _read_motions(path: Path, motions: Record) -> None:
    table = read_table(path, ["motionName"])
    name_column = _position_of_names(table, path)
    _check_rows(table, name_column, path)
    for column, (field, allowed) in enumerate(_COLUMNS.items(), name_column + 1):
        box, _, name = field.rpartition(".")
        (motions[box] if box else motions)[name] = (
            _words(table, column, allowed)
            if isinstance(allowed, dict)
            else table.integers(column, *allowed)
        )
    for low, high in ("left", "right"), ("top", "bottom"):
        for row in np.flatnonzero(motions["body"][low] > motions["body"][high])[:1]:
            column = name_column + 1 + list(_COLUMNS).index(f"body.{high}")
            raise table.error(int(row), column, f"the body's {high} is less than its {low}")


def _position_of_names(table: Table, path: Path) -> int:
    position = list(map(column_key, table.columns)).index(column_key("motionName"))
    if len(table.columns) - position <= len(_COLUMNS):
        raise InputError(
            f"{path} has {len(table.columns) - position} columns from motionName on, "
            f"and needs {len(_COLUMNS) + 1}."
        )
    return position


def _check_rows(table: Table, name_column: int, path: Path) -> None:
    """The engine goes by position alone, so a missing row would silently shift all the others."""
    for row, name in enumerate(table.text(name_column)):
        if row == ACTIONS:
            raise table.error(row, name_column, f"a character has only {ACTIONS} actions")
        if name.upper() != Action(row).name:
            raise table.error(row, name_column, f"expected {Action(row).name}, not {name[:40]!r}")
    if len(table) < ACTIONS:
        raise InputError(
            f"{path} ends after {len(table)} of its {ACTIONS} rows: "
            f"{Action(len(table)).name} is missing from column motionName."
        )


def _words(table: Table, column: int, allowed: dict[str, int]) -> list[int]:
    words = table.text(column)
    for row, word in enumerate(words):
        if word.upper() not in allowed:
            raise table.error(row, column, f"{word[:40]!r} is not one of {', '.join(allowed)}")
    return [allowed[word.upper()] for word in words]
