"""How well `Taste` learns, probes, notices shifts and adapts a world, with simulated players."""

import itertools
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from playsense.errors import InputError
from playsense.parallel import spread
from playsense.saving import FilePath
from playsense.story import World, load_world
from playsense.story.arguments import derived_seed, known_name, whole_number
from playsense.studies import taste_trials
from playsense.studies.preferences import PAPER_PLAYERS, run_study
from playsense.studies.taste_trials import ALL_PLAYERS, Row, Trial, shifts_in

MAX_TRIALS = 2000
CELL = ["player", "manager", "setting"]
WATCHES = (0.1, 0.45)
GROUPS = ("environment_to_missing", "missing_to_missing", "missing_to_environment")

_HINTS = ("told", "untold")
_BANDITS = ("epsilon_greedy", "ucb1_tuned", "thompson")
_BANDIT_TRIALS, _MOST_BANDIT_TRIALS = 5, 200  # for each of Taste's trials, and in all
_TRIALS_A_JOB = 25


class _Part(NamedTuple):
    play: Callable[[Trial], list[Row]]
    players: Sequence[str]
    managers: Sequence[str]
    settings: Mapping[str, Any] = {"": None}  # by label
    share: float = 1.0  # of the trials, for a part whose trials are long


PARTS = {
    "recovery": _Part(taste_trials.recovery, PAPER_PLAYERS, _HINTS),
    "random": _Part(
        taste_trials.random_preferences,
        tuple(ALL_PLAYERS),
        ("thompson", *_HINTS),
        {"Dirichlet(1)": 1.0, "Dirichlet(½)": 0.5},
    ),
    "steady": _Part(taste_trials.steady, tuple(ALL_PLAYERS), _HINTS, share=0.25),
    "detection": _Part(
        taste_trials.detection,
        PAPER_PLAYERS,
        _HINTS,
        {f"{group}, watch {watch}": (group, watch) for watch in WATCHES for group in GROUPS},
        share=0.5,
    ),
    "loop": _Part(
        taste_trials.loop,
        PAPER_PLAYERS,
        ("none", "counts", "recent_counts", "taste", "taste_untold"),
        share=0.5,
    ),
}


@dataclass(frozen=True)
class TasteStudy:
    world: World
    trials: int
    seed: int
    results: dict[str, pl.DataFrame]
    """For each part that was run, a row for each trial, or for each step of one."""
    papers_best: dict[str, float]
    """For each player, the lowest final KL of the paper's bandits in shifts to a missing kind."""


def run_taste_study(
    world: World | FilePath = "town",
    *,
    parts: Sequence[str] = tuple(PARTS),
    trials: int = 40,
    seed: int = 0,
) -> TasteStudy:
    """Run these parts. Within a part, every manager meets the same tastes."""
    world = load_world(world)
    trials = whole_number(trials, "Trials", 1, MAX_TRIALS)
    names = list(dict.fromkeys(known_name(PARTS, "part", name) for name in parts))
    if not names:
        raise InputError(f"The study needs at least one part of {', '.join(PARTS)}.")
    needy = [name for name in names if name in ("recovery", "detection")]
    if needy and not all(shifts_in(world, group) for group in GROUPS):
        raise InputError(
            f"The part {needy[0]!r} needs a world that offers some kinds and lacks at least two. "
            "Choose other parts, or another world."
        )
    jobs = [job for name in names for job in _jobs(name, world, trials, seed)]
    frames = spread(_run_job, jobs, label="Playing")
    results = {
        name: pl.concat(
            [frame for job, frame in zip(jobs, frames, strict=True) if job.part == name],
            how="vertical_relaxed",
        )
        for name in names
    }
    best = _papers_best(world, trials, seed) if "recovery" in names else {}
    return TasteStudy(world, trials, seed, results, best)


class _Job(NamedTuple):
    part: str
    setting: str
    trials: list[Trial]


def _jobs(name: str, world: World, trials: int, seed: int) -> list[_Job]:
    part, jobs = PARTS[name], []
    for player, manager, label in itertools.product(part.players, part.managers, part.settings):
        branch = zlib.crc32(f"{name} {player} {label}".encode())
        cell = [
            Trial(world, player, manager, part.settings[label], n, derived_seed(seed, branch, n))
            for n in range(max(round(trials * part.share), 1))
        ]
        for first in range(0, len(cell), _TRIALS_A_JOB):
            jobs.append(_Job(name, label, cell[first : first + _TRIALS_A_JOB]))
    return jobs


def _run_job(job: _Job) -> pl.DataFrame:
    rows = [
        {"player": trial.player, "manager": trial.manager, "setting": job.setting}
        | {"trial": trial.number, **row}
        for trial in job.trials
        for row in PARTS[job.part].play(trial)
    ]
    return pl.DataFrame(rows, infer_schema_length=None)


def _papers_best(world: World, trials: int, seed: int) -> dict[str, float]:
    runs = min(_BANDIT_TRIALS * trials, _MOST_BANDIT_TRIALS)
    finals = run_study(world, managers=_BANDITS, trials=runs, seed=seed).finals
    to_missing = finals.filter(pl.col("group").str.ends_with("to_missing"))
    means = to_missing.group_by("agent", "manager").agg(pl.col("kl").mean())
    return dict(means.group_by("agent").agg(pl.col("kl").min()).iter_rows())
