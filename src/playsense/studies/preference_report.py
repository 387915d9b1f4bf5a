"""The preference study's files: its tables, its figures and the report."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import polars as pl

from playsense.saving import FilePath
from playsense.story.prose import listed
from playsense.studies.plots import line_style, panels
from playsense.studies.preference_scenarios import UNMANAGED_TURNS
from playsense.studies.preferences import PreferenceStudy, t_test
from playsense.studies.report import Cell, Report, counted

SIGNIFICANT = 0.001
_MANY_AT_ONCE = "one_of_each"  # left out when the best is marked, as in the paper
_TITLES = {
    "epsilon_greedy": "ε-greedy",
    "epsilon_decreasing": "ε-decreasing",
    "ucb1": "UCB1",
    "ucb1_tuned": "UCB1-Tuned",
    "provide_missing": "Provide-Missing",
    "one_of_each": "One-Of-Each",
}

_TERMS = {
    "Kind": "A sort of action, such as talking or reading.",
    "Distraction": "A small thing that is added to a room, to see whether the player uses it.",
    "Manager": "The rule that picks the distractions. Random picks any kind, Provide-Missing the "
    "room's scarcest, and One-Of-Each adds every kind on every turn.",
    "Bandit": "A manager that offers more of what has been used, and still tries the rest: "
    "ε-greedy, UCB1-Tuned and Thompson are three.",
    "Player": "Simulated. Exploration takes what it likes among the things at hand, Goal follows "
    "the quest when the kind that it wants is absent, and Novelty also seeks what is new.",
    "Error": "How far the manager's picture of the player ends from their true preferences, as a "
    "KL divergence. 0 is perfect. The JS distance is a second measure of the same.",
    "Case": "One player and one sort of shift. Environment to missing, for one, is from a "
    "favourite that the world offers to one that only distractions do.",
    "Clearly": f"By more than luck explains: p < {SIGNIFICANT} in a t-test.",
}

_Row = dict[str, Any]


def write_report(study: PreferenceStudy, folder: FilePath) -> Path:
    """Write the study's files, and return the path of the report."""
    report = Report(f"Preference study: {study.world.title}")
    for name in ("table", "summary", "comparisons", "turns", "finals", "every_turn"):
        if (table := getattr(study, name)) is not None:
            report.data(name, table)
    managers = _by_manager(study)
    _conclude(report, study, managers)
    report.terms(_TERMS)
    _rank(report, managers)
    _introduce(report, study)
    report.heading("JS distance by turn")
    for (agent,), turns in study.turns.group_by("agent", maintain_order=True):
        _figure(report, agent, turns)
    _add_cases(report, study)
    return report.write(folder)


def _by_manager(study: PreferenceStudy) -> list[_Row]:
    """Return each manager's figures over all its runs, the lowest error first."""
    runs, differs = pl.col("runs"), pl.col("kl_p") < SIGNIFICANT
    managers = study.summary.group_by("manager", maintain_order=True).agg(
        (pl.col("kl_mean", "distractions", "used") * runs).sum() / runs.sum(),
        cases=pl.len(),
        tested=pl.col("kl_p").is_not_null().any(),
        better=(differs & (pl.col("kl_t") < 0)).sum(),
        worse=(differs & (pl.col("kl_t") > 0)).sum(),
    )
    return managers.sort("kl_mean", maintain_order=True).to_dicts()


def _conclude(report: Report, study: PreferenceStudy, managers: list[_Row]) -> None:
    best, *rivals = [it for it in managers if it["manager"] != _MANY_AT_ONCE] or managers
    name = title(best["manager"])
    others = [f"{it['kl_mean']:.3f} for {title(it['manager'])}" for it in rivals]
    report.answer(
        f"{name} learned a simulated player's new favourite best, with a mean error of "
        f"{best['kl_mean']:.3f} against {listed(others)}."
        if rivals
        else f"{name} learned a simulated player's new favourite with a mean error of "
        f"{best['kl_mean']:.3f}.",
        _lead_in_words(study, best, rivals[0]) if rivals else "",
        f"It was clearly better than adding things at random in {best['better']} of "
        f"{counted(best['cases'], 'case')}, and clearly worse in {best['worse'] or 'none'}."
        if best["tested"]
        else "",
        *(
            f"One-Of-Each reached {it['kl_mean']:.3f} but is not ranked, as it added "
            f"{it['distractions']:.0f} things in a run where {name} added "
            f"{best['distractions']:.0f}."
            for it in managers
            if it["manager"] == _MANY_AT_ONCE and it is not best
        ),
    )
    report.answer(f"That is from {counted(len(study.finals), 'run')}.", compare_with_paper(study))


def _lead_in_words(study: PreferenceStudy, best: _Row, second: _Row) -> str:
    errors = (study.finals.filter(manager=it["manager"])["kl"].to_numpy() for it in (best, second))
    _, p = t_test(*errors)
    lead = "is clear" if p is not None and p < SIGNIFICANT else "may be luck"
    return f"Its lead over {title(second['manager'])} {lead}."


def _rank(report: Report, managers: list[_Row]) -> None:
    report.heading("The managers, over all cases")
    header = ["Manager", "Mean error", "Clearly better than Random", "Clearly worse"]
    rows = [
        [
            title(it["manager"]),
            f"{it['kl_mean']:.3f}",
            *(
                f"{it[way]} of {it['cases']}" if it["tested"] else "–"
                for way in ("better", "worse")
            ),
            *(f"{it[column]:.1f}" for column in ("distractions", "used")),
        ]
        for it in managers
    ]
    report.table([*header, "Distractions a run", "Used"], rows)


def _add_cases(report: Report, study: PreferenceStudy) -> None:
    report.heading("Case by case")
    with report.folded("Final KL divergence"):
        report.text(
            "KL(model ‖ true preferences) in nats: mean ± standard deviation, and lower is better. "
            "Bold marks the best manager apart from One-Of-Each. Italics mark those better than "
            f"Random at p < {SIGNIFICANT}."
        )
        if compare_with_paper(study):
            report.text(
                "The published cells are in brackets. The paper labels its table JS distance, but "
                "the numbers in it are KL divergences."
            )
        _tables(report, study, lambda row, rivals: _score(row, rivals, "kl"))
    with report.folded("Final JS distance"):
        report.text("The square root of the Jensen-Shannon divergence in nats, marked as above.")
        _tables(report, study, lambda row, rivals: _score(row, rivals, "js"))
    if study.summary["kl_t"].is_not_null().any():
        with report.folded("t-tests against Random"):
            report.text(
                "Student's two-sided test on the final KL divergence. A negative t is better than "
                "Random. summary.csv has the same tests on the JS distance."
            )
            _tables(report, study, lambda row, _: _test(row))
    with report.folded("Distractions"):
        report.text("The mean number that the manager added in a run, and that the player used.")
        _tables(
            report, study, lambda r, _: Cell(f"{r['distractions']:.1f}", f"{r['used']:.1f} used")
        )


def compare_with_paper(study: PreferenceStudy) -> str:
    """Say how far the means are from the published ones, if there are any to compare."""
    gaps = (study.summary["kl_mean"] - study.summary["published_kl_mean"]).abs().drop_nulls()
    if gaps.is_empty():
        return ""
    return (
        f"Our means differ from the {len(gaps)} published ones by {gaps.to_numpy().mean():.4f} on "
        f"average and {gaps.to_numpy().max():.3f} at most."
    )


def title(label: str) -> str:
    """Spell a group, player or manager for reading."""
    name, colon, setting = label.partition(":")
    plain = name.replace("_", " ").strip()
    return _TITLES.get(name, plain[:1].upper() + plain[1:]) + (f" at {setting}" if colon else "")


def _introduce(report: Report, study: PreferenceStudy) -> None:
    world, design = study.world, study.design
    report.heading("The experiment")
    formulas = "the textbook's formulas" if study.textbook else "the formulas that its authors ran"
    report.text(
        "A simulated player's favourite kind of action has just changed: it is now liked "
        f"{design.weight:g} times as much as each other kind. After {UNMANAGED_TURNS} turns a "
        f"manager starts to add distractions, and has {design.turns} turns to learn the new "
        f"preferences. A distraction lasts {counted(design.lifetime, 'turn')}. "
        f"This is Vinogradov and Harrison's experiment, with {formulas} for the bandits."
    )
    present = [kind for kind in world.kinds if kind not in world.missing_kinds]
    report.text(
        f"Environment kinds, which the world offers: {', '.join(present) or 'none'}. Missing "
        f"kinds, which only distractions offer: {', '.join(world.missing_kinds) or 'none'}. "
        f"Each shift was tried {study.trials:,} times with each player and manager: "
        f"{len(study.finals):,} runs, from seed {study.seed}."
    )
    if early := (study.finals["turns"] < study.design.turns).sum():
        report.text(f"In {early:,} runs the quest was won early; they keep their last model.")


def _tables(
    report: Report, study: PreferenceStudy, cell: Callable[[_Row, list[_Row]], Cell]
) -> None:
    """Add a table for each group, with players down the side and managers across."""
    managers = study.summary["manager"].unique(maintain_order=True)
    for (group,), cells in study.summary.group_by("group", maintain_order=True):
        rows = []
        for (agent,), line in cells.group_by("agent", maintain_order=True):
            rivals = line.to_dicts()
            rows.append([Cell(title(agent)), *(cell(row, rivals) for row in rivals)])
        caption = f"{title(group)} ({cells['runs'][0]:,} runs a cell)"
        report.table(["Player", *map(title, managers)], rows, caption=caption)


def _score(row: _Row, rivals: list[_Row], score: str) -> Cell:
    mean, t, p = (row[f"{score}_{part}"] for part in ("mean", "t", "p"))
    contenders = [r[f"{score}_mean"] for r in rivals if r["manager"] != _MANY_AT_ONCE]
    published = row.get(f"published_{score}_mean")
    return Cell(
        _spread(mean, row[f"{score}_sd"]),
        "" if published is None else f"({_spread(published, row['published_kl_sd'])})",
        bold=len(contenders) > 1 and mean == min(contenders),
        italic=t is not None and t < 0 and p < SIGNIFICANT,
    )


def _spread(mean: float, sd: float | None) -> str:
    return f"{mean:.3f}" if sd is None else f"{mean:.3f} ± {sd:.3f}"


def _test(row: _Row) -> Cell:
    t, p = row["kl_t"], row["kl_p"]
    if t is None:
        return Cell("–")
    chance = "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"
    return Cell(f"t = {t:.1f}", chance, italic=t < 0 and p < SIGNIFICANT)


def _figure(report: Report, agent: str, turns: pl.DataFrame) -> None:
    groups = turns.partition_by("group")
    with panels(
        [title(group["group"][0]) for group in groups],
        x="Turns since the manager started",
        y="Mean JS distance",
        title=f"{title(agent)} player",
    ) as (figure, axes):
        for panel, group in zip(axes, groups, strict=True):
            for number, line in enumerate(group.partition_by("manager")):
                label = title(line["manager"][0])
                panel.plot(line["turn"], line["js"], label=label, **line_style(number))
        axes[0].set(xlim=(0, turns["turn"].max()), ylim=(0, None))
    caption = f"The JS distance between the model and the {agent} player's preferences, by turn."
    report.figure(f"js-distance-{agent}", figure, caption=caption)
