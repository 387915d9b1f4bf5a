"""Vinogradov and Harrison's experiment: how well each manager recovers a shifted preference."""

import itertools
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
import polars as pl
from scipy import stats

from playsense.compiled import Floats
from playsense.errors import InputError
from playsense.parallel import spread
from playsense.saving import FilePath
from playsense.story import MANAGERS, PLAYERS, Manager, Player, World, load_world, simulate
from playsense.story.arguments import derived_seed, known_name, whole_number
from playsense.story.managers import find_manager
from playsense.story.simulation import runs_compiled
from playsense.studies.preference_scenarios import (
    GROUPS,
    Design,
    Scenario,
    favouring,
    is_papers,
    js_distance,
    kl_divergence,
    paper,
    scenarios,
)

BASELINE = "random"
PAPER_PLAYERS = ("exploration", "goal", "novelty")
PAPER_MANAGERS = (
    "random", "provide_missing", "epsilon_greedy", "ucb1_tuned", "thompson", "one_of_each",
)  # fmt: skip
CELL = ["group", "agent", "manager"]
MAX_RUNS = 2_000_000
MAX_TURNS_KEPT = 20_000_000

_TRIALS_AT_ONCE = 250  # bounds the memory for per-turn models
# A job is worth a process of its own once it holds a few seconds of work, counted in compiled runs.
_JOB_SIZE = 30_000
_PYTHON_RUN = 60

_Plugin = TypeVar("_Plugin", Manager, Player)


@dataclass(frozen=True)
class PreferenceStudy:
    """The results. Each table has a row for each group, agent and manager, or one finer."""

    world: World
    trials: int
    seed: int
    textbook: bool
    design: Design
    finals: pl.DataFrame
    """Each run's final KL divergence, JS distance, distractions and length."""
    turns: pl.DataFrame
    """The means of those, turn by turn."""
    summary: pl.DataFrame
    """Each cell's means and deviations, its t-test against Random, and any published figures."""
    every_turn: pl.DataFrame | None
    """If asked for, each run's scores and player model after each of its turns."""

    @property
    def comparisons(self) -> pl.DataFrame:
        """Every two managers' final KL divergence, for each group and agent, with a t-test."""
        rows = []
        for (group, agent), runs in self.finals.group_by("group", "agent", maintain_order=True):
            errors = {
                name: it["kl"].to_numpy()
                for (name,), it in runs.group_by("manager", maintain_order=True)
            }
            for one, other in itertools.combinations(errors, 2):
                gap = float(errors[one].mean() - errors[other].mean())
                rows.append((group, agent, one, other, gap, *t_test(errors[one], errors[other])))
        schema = dict.fromkeys([*CELL, "other"], pl.String) | dict.fromkeys(
            ["kl_difference", "t", "p"], pl.Float64
        )
        return pl.DataFrame(rows, schema, orient="row")

    @property
    def table(self) -> pl.DataFrame:
        """The paper's Table 1: the mean and standard deviation of the final KL divergence."""
        return self.summary.select(*CELL, mean="kl_mean", sd="kl_sd")


class _Batch(NamedTuple):
    """Some trials of one scenario, player and manager."""

    scenario: Scenario
    agent: str
    label: str
    player: str | type[Player]
    manager: str | type[Manager]
    trials: range
    seed: int
    design: Design
    keeps_turns: bool


def run_study(
    world: World | FilePath = "town",
    *,
    players: Sequence[str | type[Player]] = PAPER_PLAYERS,
    managers: Sequence[str | type[Manager]] = PAPER_MANAGERS,
    trials: int = 50,
    turns: int = Design.turns,
    weight: float = Design.weight,
    lifetime: int = Design.lifetime,
    textbook: bool = False,
    every_turn: bool = False,
    seed: int = 0,
) -> PreferenceStudy:
    """Run every player under every manager, `trials` times for each shift of favourite kind.

    A manager that has an `_authors` variant runs as that variant, unless `textbook` is set.
    `taste` runs as `taste_probes`, which adds at most one distraction a turn, like the others.
    """
    world = load_world(world)
    trials = whole_number(trials, "Trials", 1)
    design = Design(turns=turns, weight=weight, lifetime=lifetime)
    agents, chosen = _labelled(players, PLAYERS, Player), _labelled(managers, MANAGERS, Manager)
    for label, manager in chosen.items():
        find_manager(manager)
        name, colon, setting = label.partition(":")
        if not textbook and f"{name}_authors" in MANAGERS:
            chosen[label] = f"{name}_authors{colon}{setting}"
        if manager == "taste":
            chosen[label] = "taste_probes"
    shifts = scenarios(world, weight=weight, seed=seed)
    if (runs := len(shifts) * len(agents) * len(chosen) * trials) > MAX_RUNS:
        raise InputError(f"That is {runs:,} runs, and a study can have at most {MAX_RUNS:,}.")
    if every_turn and runs * turns > MAX_TURNS_KEPT:
        raise InputError(
            f"That is {runs * turns:,} turns, and at most {MAX_TURNS_KEPT:,} can be kept."
        )

    batches = []
    for scenario, agent, label in itertools.product(shifts, agents, chosen):
        # Seeded by name, so that adding a manager or a player changes nobody else's figures.
        branch = [zlib.crc32(n.encode()) for n in (scenario.old, scenario.new, agent, label)]
        for first in range(0, trials, _TRIALS_AT_ONCE):
            numbers = range(first, min(first + _TRIALS_AT_ONCE, trials))
            own_seed = derived_seed(seed, *branch, first)
            batches.append(
                _Batch(
                    scenario,
                    agent,
                    label,
                    agents[agent],
                    chosen[label],
                    numbers,
                    own_seed,
                    design,
                    every_turn,
                )
            )
    jobs = [(world, job) for job in _jobs(batches)]
    finals, sums, kept = zip(
        *itertools.chain(*spread(_run_job, jobs, label="Playing")), strict=True
    )

    order = {"group": GROUPS, "agent": list(agents), "manager": list(chosen)}
    ranks = [pl.col(column).cast(pl.Enum(labels)) for column, labels in order.items()]
    by_run = pl.concat(finals).sort(ranks, maintain_order=True)
    by_turn = _mean_by_turn(batches, sums).sort(ranks, maintain_order=True)
    summary = _summary(by_run, paper()["cells"] if is_papers(world) and design == Design() else {})
    all_turns = pl.concat(kept).sort(ranks, maintain_order=True) if every_turn else None
    return PreferenceStudy(
        world, trials, seed, textbook, design, by_run, by_turn, summary, all_turns
    )


def _labelled(
    entries: Sequence[str | type[_Plugin]], known: Mapping[str, object], base: type
) -> dict[str, str | type[_Plugin]]:
    what = base.__name__.lower()
    if isinstance(entries, str) or not entries:
        raise InputError(f"The study needs a list of at least one {what}.")
    labelled: dict[str, str | type[_Plugin]] = {}
    for entry in entries:
        if isinstance(entry, str):
            name, colon, setting = entry.partition(":") if base is Manager else (entry, "", "")
            label = entry = known_name(known, what, name) + colon + setting.strip()
        elif isinstance(entry, type) and issubclass(entry, base):
            label = entry.__name__
            if label in known:
                raise InputError(f"A built-in {what} is named {label!r}. Rename your class.")
        else:
            raise InputError(f"A {what} is a name or a subclass of {base.__name__}, not {entry!r}.")
        if labelled.setdefault(label, entry) != entry:
            raise InputError(f"Two different {what}s are named {label!r}. Rename one.")
    return labelled


def _jobs(batches: Iterable[_Batch]) -> list[list[_Batch]]:
    jobs: list[list[_Batch]] = []
    size = _JOB_SIZE
    for batch in batches:
        if size >= _JOB_SIZE:
            jobs.append([])
            size = 0
        jobs[-1].append(batch)
        quick = runs_compiled(batch.player, batch.manager)
        size += len(batch.trials) * (1 if quick else _PYTHON_RUN)
    return jobs


def _run_job(
    job: tuple[World, list[_Batch]],
) -> list[tuple[pl.DataFrame, Floats, pl.DataFrame | None]]:
    world, batches = job
    return [_run_batch(world, batch) for batch in batches]


_SCORES = ("kl", "js", "distractions", "used")


def _run_batch(world: World, batch: _Batch) -> tuple[pl.DataFrame, Floats, pl.DataFrame | None]:
    """Return each trial's final scores, each turn's summed over the trials, and perhaps all."""
    scenario, design = batch.scenario, batch.design
    preferences = favouring(world.kinds, scenario.new, design.weight)
    played = simulate(
        world,
        batch.player,
        batch.manager,
        preferences=preferences,
        turns=design.turns,
        lifetime=design.lifetime,
        trials=len(batch.trials),
        earlier_turns=scenario.earlier_turns,
        seed=batch.seed,
    )
    truth = np.array(list(preferences.values()))
    scores = np.zeros((len(_SCORES), len(batch.trials), design.turns + 1))
    scores[:2] = kl_divergence(played.models, truth), js_distance(played.models, truth)
    scores[2:, :, 1:] = played.added.cumsum(axis=1), played.used.cumsum(axis=1)
    labels = {"group": scenario.group, "agent": batch.agent, "manager": batch.label}
    labels |= {"old": scenario.old, "new": scenario.new}

    def table(columns: dict[str, Any]) -> pl.DataFrame:
        return pl.DataFrame(labels | columns).cast({"distractions": pl.Int64, "used": pl.Int64})

    last = dict(zip(_SCORES, scores[:, :, -1].copy(), strict=True))
    finals = table({"trial": np.array(batch.trials), **last, "turns": played.lengths})
    if not batch.keeps_turns:
        return finals, scores.sum(1), None
    trial, turn = np.nonzero(np.arange(design.turns + 1) <= played.lengths[:, None])
    shares = {f"share_{kind}": played.models[trial, turn, n] for n, kind in enumerate(world.kinds)}
    each = dict(zip(_SCORES, scores[:, trial, turn], strict=True))
    return (
        finals,
        scores.sum(1),
        table({"trial": batch.trials.start + trial, "turn": turn, **each, **shares}),
    )


def _mean_by_turn(batches: Sequence[_Batch], sums: Sequence[Floats]) -> pl.DataFrame:
    cells: dict[tuple[str, ...], tuple[int, Floats | float]] = {}
    for batch, summed in zip(batches, sums, strict=True):
        cell = (batch.scenario.group, batch.agent, batch.label)
        runs, total = cells.get(cell, (0, 0.0))
        cells[cell] = runs + len(batch.trials), total + summed
    return pl.concat(
        pl.DataFrame(
            {
                **dict(zip(CELL, cell, strict=True)),
                "turn": np.arange(np.shape(total)[1]),
                **dict(zip(_SCORES, np.asarray(total) / runs, strict=True)),
            }
        )
        for cell, (runs, total) in cells.items()
    )


def _summary(finals: pl.DataFrame, published: dict[str, Any]) -> pl.DataFrame:
    cells = finals.partition_by(CELL, as_dict=True)
    rows = []
    for (group, agent, manager), runs in cells.items():
        row = {"group": group, "agent": agent, "manager": manager, "runs": len(runs)}
        baseline = cells.get((group, agent, BASELINE)) if manager != BASELINE else None
        for score in ("kl", "js"):
            values = runs[score].to_numpy()
            row[f"{score}_mean"] = values.mean()
            row[f"{score}_sd"] = values.std(ddof=1) if len(values) > 1 else None
            row[f"{score}_t"], row[f"{score}_p"] = (
                (None, None) if baseline is None else t_test(values, baseline[score].to_numpy())
            )
        row |= {column: runs[column].mean() for column in ("distractions", "used", "turns")}
        cell = published.get(group, {}).get(agent, {}).get(manager, (None, None))
        row["published_kl_mean"], row["published_kl_sd"] = cell
        rows.append(row)
    frame = pl.DataFrame(rows, infer_schema_length=None)
    return frame.with_columns(pl.exclude(*CELL, "runs").cast(pl.Float64))


def t_test(sample: Floats, baseline: Floats) -> tuple[float | None, float | None]:
    """Student's two-sided test, where there is any spread to test against."""
    if np.ptp(sample) == 0 and np.ptp(baseline) == 0:
        return None, None
    result = stats.ttest_ind_from_stats(
        sample.mean(), sample.std(ddof=1), len(sample),
        baseline.mean(), baseline.std(ddof=1), len(baseline),
    )  # fmt: skip
    return float(result.statistic), float(result.pvalue)
