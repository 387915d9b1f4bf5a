"""Reads the `.dat` replays that FightingICE writes.

A file names neither its version nor, in a way that holds across versions, its characters, and
nothing marks where a round ends. But it records the state after every frame, so we play its keys
in each arena that it could mean and keep the one that gives those states.
"""

import itertools
import math
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from playsense.compiled import Ints, Record, Records, inlined, kernel
from playsense.errors import InputError
from playsense.fighting.key_logs import KeyLog, replay
from playsense.games.arena.actions import ACTIONS, ALL_KEYS
from playsense.games.arena.arena import MAX_HP, MAX_ROUNDS, MAX_SECONDS, Arena, Round
from playsense.games.arena.characters import BUILT_IN, character_names, find_character
from playsense.games.arena.engine import play_frame, start_round
from playsense.games.arena.records import FRAMES_A_SECOND, ROUND, buffer_for
from playsense.saving import FilePath

_LIMITED = -1  # opens each side's header when health was limited
_HEADER = np.dtype([("mark", ">i4"), ("hp", ">i4"), ("character", ">i4")])
_STATE = np.dtype(
    [
        *((name, "u1") for name in ("facing_right", "remaining", "action")),
        *((name, ">i4") for name in ("hp", "energy", "x", "y")),
        ("keys", "u1"),
    ]
)
_MOST_BYTES = 2 * (_HEADER.itemsize + _STATE.itemsize * MAX_ROUNDS * MAX_SECONDS * FRAMES_A_SECOND)
_ROSTERS = {"4.5": ("ZEN", "GARNET", "LUD"), "7.1": ("GARNET", "ZEN", "LUD", "NEZ")}
_USUAL_SECONDS = 60


@dataclass(frozen=True)
class Replay:
    arena: Arena
    """One in which every recorded state comes out exactly."""
    terms: dict[str, Any]
    """The arguments that make that arena."""
    key_logs: list[KeyLog]
    """For each round. The last may have been cut short."""
    players: tuple[str, str]
    """From the file's name where it says, and otherwise FILE:1 and FILE:2."""

    def rounds(self) -> list[Round]:
        return [played for key_log in self.key_logs for played in replay(self.arena, key_log)]


def is_replay(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".dat"


def read_replay(path: FilePath, **terms: Any) -> Replay:
    """Read a replay. `terms` are the arena's; those that are left out are worked out.

    The file lacks the characters' tables. So give the game's data/characters folder as
    `characters`, unless the file is still in that game's log/replay folder.
    """
    header, states = _read(Path(path))
    hp = int(header["hp"][0])
    if terms.get("hp", hp) != hp:
        raise InputError(f"{path} was played with {hp} HP, not {terms['hp']}.")
    in_game = Path(os.path.normpath(Path(path).absolute() / "../../../data/characters"))
    terms = {"characters": in_game if in_game.is_dir() else BUILT_IN, "hp": hp, **terms}
    furthest, nearest = 0, ""
    for p1, p2, rules in _candidates(header, terms):
        trial: dict[str, Any] = terms | {"p1": p1, "p2": p2, "rules": rules}
        opens_round = np.zeros(len(states), np.int64)
        agreed = _follow(buffer_for(ROUND), Arena(**trial).buffer, states, opens_round)
        if agreed == len(states):
            if opens_round.sum() > MAX_ROUNDS:
                raise InputError(f"{path} has more than {MAX_ROUNDS} rounds.")
            rounds = np.split(states, np.flatnonzero(opens_round)[1:])
            trial["seconds"] = _seconds(rounds, terms.get("seconds"), path)
            key_logs = [list(zip(*played["keys"].T.tolist(), strict=True)) for played in rounds]
            return Replay(Arena(**trial), trial, key_logs, _players(path))
        if agreed > furthest:
            furthest = agreed
            nearest = f" The nearest, {p1} against {p2} by rules {rules}, holds for {agreed:,}"
            nearest += f" of its {len(states):,} frames."
    folder = terms["characters"]
    place = "the built-in characters" if folder == BUILT_IN else f"the characters in {folder}"
    raise InputError(
        f"{path} does not replay with {place}.{nearest} Set characters to the data/characters "
        "folder of the game that wrote it, and leave p1, p2 and rules to be worked out."
    )


def _read(path: Path) -> tuple[Records, Records]:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    frames = (len(data) - 2 * _HEADER.itemsize) // (2 * _STATE.itemsize)  # a crash may cut one
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path} is longer than {MAX_ROUNDS} rounds can be.")
    if frames < 1:
        raise InputError(f"{path} has no frames.")
    header = np.frombuffer(data, _HEADER, 2)
    if (header["mark"] != _LIMITED).any() or not 1 <= header["hp"][0] <= MAX_HP:
        raise InputError(f"{path} is not the replay of a FightingICE game run with --limithp.")
    if header["hp"][0] != header["hp"][1]:
        raise InputError(f"In {path} the sides start with unequal health, which the arena lacks.")
    states = np.frombuffer(data, _STATE, 2 * frames, header.nbytes).reshape(frames, 2)
    for row in np.flatnonzero(((states["keys"] > ALL_KEYS) | (states["action"] >= ACTIONS)).any(1)):
        raise InputError(f"{path} is damaged at frame {row:,}.")
    return header, states.astype([(name, np.int32) for name in _STATE.names or ()])


def _candidates(header: Records, terms: dict[str, Any]) -> list[tuple[str, str, str]]:
    """List every pair of characters under each set of rules, what the header suggests first."""
    folder, indexes = Path(terms["characters"]), header["character"].tolist()
    firsts, seconds = (
        [find_character(folder, terms[side])] if side in terms else character_names(folder)
        for side in ("p1", "p2")
    )

    def surprises(candidate: tuple[str, str, str]) -> int:
        roster = dict(enumerate(_ROSTERS.get(candidate[2], ())))
        return sum(roster.get(indexes[side]) != candidate[side].upper() for side in (0, 1))

    rule_sets = [terms["rules"]] if "rules" in terms else list(_ROSTERS)
    return sorted(itertools.product(firsts, seconds, rule_sets), key=surprises)


def _seconds(rounds: list[Records], given: int | None, path: FilePath) -> int:
    """Only a round that ran out of time shows the limit, and the last may just have been cut."""
    least = math.ceil(max(map(len, rounds)) / FRAMES_A_SECOND)
    timed_out = any(played["hp"][-1].min() > 0 for played in rounds[:-1])
    if least > (given or MAX_SECONDS) or (timed_out and given not in (None, least)):
        raise InputError(f"{path} has a round of {least} seconds, not {given or MAX_SECONDS}.")
    return given or (least if timed_out else max(least, _USUAL_SECONDS))


def _players(path: FilePath) -> tuple[str, str]:
    """A bot with an underscore in its name leaves it unclear where the other's begins."""
    named = re.fullmatch(r"HPMode_([^_]+)_([^_]+)_[0-9.-]+", Path(path).stem)
    return (named[1], named[2]) if named else (f"{path}:1", f"{path}:2")


@kernel
def _follow(round_buffer: Ints, setup_buffer: Ints, states: Records, opens_round: Ints) -> int:
    """Return how many frames come out as recorded. One that does not may open the next round."""
    scene = round_buffer.view(ROUND)[0].scene
    for row in range(len(states)):
        first, second = states[row, 0], states[row, 1]
        going_on = row > 0 and min(scene.fighters[0].hp, scene.fighters[1].hp) > 0
        if going_on:
            play_frame(round_buffer, setup_buffer, first.keys, second.keys)
        if not (going_on and _as_recorded(scene, states[row])):
            opens_round[row] = True
            start_round(round_buffer, setup_buffer)
            play_frame(round_buffer, setup_buffer, first.keys, second.keys)
            if not _as_recorded(scene, states[row]):
                return row
    return len(states)


@inlined
def _as_recorded(scene: Record, states: Records) -> bool:
    same = True
    for side in range(2):
        ours, state = scene.fighters[side], states[side]
        same &= (ours.hp, ours.energy, ours.x, ours.y) == (state.hp, state.energy, state.x, state.y)
        same &= ours.action == state.action and (ours.remaining & 0xFF) == state.remaining
        same &= (ours.facing > 0) == (state.facing_right != 0)
    return same
