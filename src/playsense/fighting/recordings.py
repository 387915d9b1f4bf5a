"""Recorded arena matches of either kind: our key logs, and FightingICE's replays."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from playsense.compiled import Ints
from playsense.errors import InputError
from playsense.fighting.key_logs import frame_table, read_key_log, replay
from playsense.fighting.replay_files import is_replay, read_replay
from playsense.games.arena.arena import Arena, Round, result_of
from playsense.matches.game import Recording
from playsense.saving import FilePath


def read_rounds(path: FilePath, **terms: Any) -> list[Round]:
    """Play a file's rounds again. `terms` are the arena's."""
    if is_replay(path):
        return read_replay(path, **terms).rounds()
    return replay(Arena(**terms), read_key_log(path), str(path))


def frames_of(rounds: Sequence[Round]) -> dict[str, Ints]:
    """Return a row for each frame of each round."""
    tables = [frame_table(played.arena, played.key_log) for played in rounds]
    return {column: np.concatenate([table[column] for table in tables]) for column in tables[0]}


def read_for_rating(
    paths: Sequence[FilePath], **terms: Any
) -> tuple[dict[str, Any], list[Recording]]:
    """Return the terms of the arena that all the files were played in, and their games.

    Each round of a replay is a game. The sides of a key log are called FILE:1 and FILE:2.
    """
    if replays := [path for path in paths if is_replay(path)]:
        terms = _shared_terms(replays, terms)
    arena, recordings = Arena(**terms), []
    for path in paths:
        if is_replay(path):
            found = read_replay(path, **terms)
            players, key_logs = found.players, found.key_logs
        else:
            players, key_logs = (f"{path}:1", f"{path}:2"), [read_key_log(path)]
        for key_log in key_logs:
            rounds = replay(arena, key_log, str(path))
            result = result_of(played.result - 0.5 for played in rounds)
            recordings.append(Recording(players, key_log, result if rounds[-1].over else None))
    return terms, recordings


def _shared_terms(paths: Sequence[FilePath], given: dict[str, Any]) -> dict[str, Any]:
    """A short replay may fit several arenas, so each file's own is tried on all the others."""
    own = {}
    for path in paths:
        found = read_replay(path, **given)
        own[found.arena.fingerprint] = path, found
    for _, found in own.values():
        if len(own) == 1 or all(_fits(path, found.terms) for path in paths):
            return found.terms
    described = "; ".join(
        f"{path} is {found.arena!r} by rules {found.arena.rule_set}" for path, found in own.values()
    )
    raise InputError(f"Each arena has its own rating scale, so rate these apart: {described}.")


def _fits(path: FilePath, terms: dict[str, Any]) -> bool:
    try:
        read_replay(path, **terms)
    except InputError:
        return False
    return True
