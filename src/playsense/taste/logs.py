"""A choice log of many players: reading it, and each player's preferences and shifts."""

import dataclasses
import functools
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from playsense.compiled import Floats, Ints
from playsense.errors import InputError
from playsense.parallel import spread
from playsense.saving import FilePath, Json
from playsense.tables import read_table
from playsense.taste.catalogue import checked_turn
from playsense.taste.results import Liking, Shift
from playsense.taste.taste import Taste

Choice: TypeAlias = tuple[tuple[str, ...], str | None]

_JOB_TURNS = 20_000  # about a second of work
_TIMELINE_POINTS = 400


@dataclass(frozen=True)
class PlayerTaste:
    """One player's taste at the end of the log, among the kinds that this player was offered."""

    player: str
    turns: int
    preferences: dict[str, Liking]
    """The best liked first."""
    shifts: tuple[Shift, ...]

    def to_json(self) -> Json:
        return {
            "player": self.player,
            "turns": self.turns,
            "preferences": {
                kind: {"mean": liking.mean, "low": liking.low, "high": liking.high}
                for kind, liking in self.preferences.items()
            },
            "shifts": [dataclasses.asdict(shift) for shift in self.shifts],
        }


@dataclass(frozen=True)
class Timeline:
    """How the estimate of one player's taste went."""

    kinds: tuple[str, ...]
    turns: Ints
    shares: Floats
    """By place in `turns` and kind: the share as it seemed after so many turns."""
    shifts: tuple[Shift, ...]


def read_choices(path: FilePath, *, time: str | None = None) -> dict[str, list[Choice]]:
    """Read a table with the columns player, offered and chosen into each player's choices.

    They are put in time order, if a column tells it. `time` names that column, where its name is
    not a usual one, or is "rows" to keep the file's order.
    """
    from playsense.tables.time_order import time_order

    table = read_table(path, ["player", "offered", "chosen"])
    if not len(table):
        raise InputError(f"{table.name} has a header but no choices.")
    table.refuse(table.series("player") == "", "player", "expected a name or an id")
    players, offers, picks = map(table.text, ("player", "offered", "chosen"))
    log: dict[str, list[Choice]] = {player: [] for player in dict.fromkeys(players)}
    parse = functools.lru_cache(maxsize=100_000)(_choice)  # equal rows share their memory
    for row in time_order(table, "player", time).tolist():
        try:
            log[players[row]].append(parse(offers[row], picks[row]))
        except InputError as error:
            advice = "Join the offered kinds with |, and leave this empty if nothing was taken."
            raise table.error(row, "chosen", f"{error} {advice}") from error
    return log


def _choice(offered: str, chosen: str) -> Choice:
    kinds = tuple(filter(None, map(sys.intern, map(str.strip, offered.split("|")))))
    if chosen and chosen not in kinds:
        checked_turn(kinds, chosen)  # for its message
    return kinds, sys.intern(chosen) or None


def analyse(log: Mapping[str, Sequence[Choice]], *, seed: int | None = None) -> list[PlayerTaste]:
    """Learn each player's taste, on all cores. No player's result depends on another's rows."""
    batches = spread(functools.partial(_analyse_batch, seed), _batches(log), label="Learning")
    return [taste for batch in batches for taste in batch]


def json_text(tastes: Sequence[PlayerTaste]) -> str:
    return json.dumps({"players": [taste.to_json() for taste in tastes]})


def timeline(choices: Sequence[Choice]) -> Timeline:
    """Follow one player's estimate through these choices, at up to 400 evenly spaced turns."""
    taste, shares = _new_taste(choices, seed=0), []
    turns = np.unique(np.linspace(0, len(choices), _TIMELINE_POINTS).astype(np.int64))
    for turn in turns:
        taste.observe_many(choices[taste.turns : turn])
        shares.append(list(taste.shares().values()))
    return Timeline(taste.kinds, turns, np.array(shares), tuple(taste.shifts))


def _batches(log: Mapping[str, Sequence[Choice]]) -> Iterator[dict[str, Sequence[Choice]]]:
    batch: dict[str, Sequence[Choice]] = {}
    turns = 0
    for player, choices in log.items():
        batch[player], turns = choices, turns + len(choices)
        if turns >= _JOB_TURNS:
            yield batch
            batch, turns = {}, 0
    if batch:
        yield batch


def _analyse_batch(seed: int | None, batch: Mapping[str, Sequence[Choice]]) -> list[PlayerTaste]:
    results = []
    for player, choices in batch.items():
        try:
            taste = _new_taste(choices, seed)
            shifts = taste.observe_many(choices)
        except InputError as error:
            raise InputError(f"Player {player!r}: {error}") from error
        ranked = sorted(taste.estimate().items(), key=lambda entry: -entry[1].mean)
        results.append(PlayerTaste(player, len(choices), dict(ranked), tuple(shifts)))
    return results


def _new_taste(choices: Sequence[Choice], seed: int | None) -> Taste:
    return Taste({kind for offered, _ in choices for kind in offered}, seed=seed)
