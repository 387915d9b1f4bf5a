"""The taste study's files: a table for each part, two figures and the report."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from playsense.saving import FilePath
from playsense.studies.plots import line_style, panels
from playsense.studies.preference_report import title
from playsense.studies.report import Report, counted
from playsense.studies.taste import CELL, TasteStudy
from playsense.studies.taste_report_answers import ANSWERS, TERMS
from playsense.studies.taste_trials import (
    LEARNING_TURNS,
    PATIENCE,
    RECENT_TURNS,
    SHIFT_TURN,
    STEADY_TURNS,
)

_MANAGERS = {
    "none": "No manager",
    "counts": "Counts",
    "recent_counts": "Recent counts",
    "thompson": "Thompson and counts",
    "told": "Taste, told",
    "untold": "Taste, untold",
    "taste": "Taste, told",
    "taste_untold": "Taste, untold",
}


def write_taste_report(study: TasteStudy, folder: FilePath) -> Path:
    """Write the study's files, and return the path of the report."""
    report = Report(f"Taste study: {study.world.title}")
    report.terms(TERMS)
    sections = {
        "recovery": _recovery,
        "random": _random,
        "steady": _steady,
        "detection": _detection,
        "loop": _loop,
    }
    for name, rows in study.results.items():
        cells = sections[name](report, rows, study)
        report.data(name, cells)
        ANSWERS[name](report, cells)
    report.answer(
        f"All players are simulated, from seed {study.seed}, and Taste is never told which sort it "
        "faces. The figures above are for Taste with the world's hints; the tables add it without."
    )
    return report.write(folder)


def _recovery(report: Report, rows: pl.DataFrame, study: TasteStudy) -> pl.DataFrame:
    best = pl.col("player").replace_strict(study.papers_best)
    curves = _cells(rows, pl.col("kl", "probes").mean(), _error("kl"), by="allowed")
    cells = (
        curves.with_columns(papers_best=best)
        .group_by(CELL, maintain_order=True)
        .agg(
            pl.col("trials", "kl", "kl_error", "probes", "papers_best").last(),
            probes_to_match=pl.col("allowed").filter(pl.col("kl") <= pl.col("papers_best")).min(),
        )
    )
    report.heading("Recovering a missing favourite")
    report.text(
        f"The favourite is a kind that the world lacks, and each of {LEARNING_TURNS} turns may "
        "have a probe. The paper's best is the lowest final KL of its three bandits, rerun here."
    )
    _show(
        report,
        cells,
        kl=("Final KL", ".3f"),
        papers_best=("The paper's best", ".3f"),
        probes_to_match=("Probes to match it", "d"),
        probes=("Probes spent", ".0f"),
    )
    players = curves.partition_by("player", as_dict=True)
    with panels([title(p) for (p,) in players], x="Probes", y="KL", columns=3) as (figure, axes):
        for panel, ((player,), lines) in zip(axes, players.items(), strict=True):
            panel.axhline(study.papers_best[player], label="The paper's best", **line_style(0))
            for number, ((manager,), line) in enumerate(_by_manager(lines).items(), 1):
                panel.plot(
                    line["allowed"], line["kl"], label=_MANAGERS[manager], **line_style(number)
                )
    report.figure("recovery", figure, caption="The mean KL after each probe")
    return cells


def _random(report: Report, rows: pl.DataFrame, study: TasteStudy) -> pl.DataFrame:
    cells = _cells(rows, pl.col("kl", "probes", "coverage", "width").mean(), _error("kl"))
    baseline = pl.col("kl").filter(pl.col("manager") == "thompson").first()
    cells = cells.with_columns(ratio=pl.col("kl") / baseline.over("player", "setting"))
    report.heading("Random preferences")
    report.text(
        f"Scores after {LEARNING_TURNS} turns with the default settings. The model has no term for "
        "the argmax, tiring or careless player's way, and only a rough one for the moody player's."
    )
    _show(
        report,
        cells,
        kl=("KL", ".3f"),
        ratio=("Against Thompson", ".2f"),
        probes=("Probes", ".0f"),
        coverage=("Coverage of 90% intervals", ".0%"),
        width=("Their width", ".2f"),
    )
    return cells


def _steady(report: Report, rows: pl.DataFrame, study: TasteStudy) -> pl.DataFrame:
    means = pl.col("false_alarms", "probe_rate", "coverage", "width").mean()
    cells = _cells(rows, means, _error("false_alarms"))
    report.heading("Steady players")
    report.text(
        f"The taste holds for {STEADY_TURNS:,} turns. Half are drawn from Dirichlet(1), and half "
        f"have one favourite. Probes are counted from turn {SHIFT_TURN}, and coverage at the end."
    )
    _show(
        report,
        cells,
        false_alarms=("False alarms per 1,000 turns", ".2f"),
        probe_rate=("Turns probed", ".1%"),
        coverage=("Coverage", ".0%"),
    )
    return cells


def _detection(report: Report, rows: pl.DataFrame, study: TasteStudy) -> pl.DataFrame:
    cells = _cells(
        rows, pl.col("delay", "timing_error").median(), pl.col("missed", "probe_rate").mean()
    )
    report.heading("Noticing a shift")
    report.text(
        f"The favourite changes on turn {SHIFT_TURN}. A shift is missed if it goes unnoticed for "
        f"{PATIENCE} turns; such trials count in the median delay as longer than that."
    )
    _show(
        report,
        cells,
        delay=("Median delay", ".0f"),
        missed=("Missed", ".0%"),
        timing_error=("Median error in its date", ".0f"),
        probe_rate=("Turns probed before it", ".0%"),
    )
    return cells


def _loop(report: Report, rows: pl.DataFrame, study: TasteStudy) -> pl.DataFrame:
    before = pl.col("turn").is_between(LEARNING_TURNS, SHIFT_TURN, closed="left")
    after = pl.col("turn") >= SHIFT_TURN
    cells = _cells(
        rows,
        pl.col("found").filter(before).mean().alias("found_before"),
        pl.col("found").filter(after).mean().alias("found_after"),
        pl.col("found", "taken", "added").mean(),
    )
    report.heading("Closing the loop")
    report.text(
        "Each manager adds what it takes for the favourite wherever that is absent, and the "
        f"favourite changes on turn {SHIFT_TURN}. The counting managers probe at random, as often "
        f"as Taste may. Recent counts look at the last {RECENT_TURNS} turns."
    )
    _show(
        report,
        cells,
        found_before=(f"Favourite on offer, turns {LEARNING_TURNS} to the shift", ".0%"),
        found_after=("After the shift", ".0%"),
        found=("All turns", ".0%"),
        taken=("Favourite taken", ".0%"),
        added=("Things added a turn", ".2f"),
    )
    curves = _cells(
        rows.with_columns(pl.col("turn") // 10 * 10 + 5), pl.col("found").mean(), by="turn"
    )
    players = curves.partition_by("player", as_dict=True)
    names = [title(player) for (player,) in players]
    with panels(names, x="Turn", y="Favourite on offer", columns=3) as (figure, axes):
        for panel, lines in zip(axes, players.values(), strict=True):
            for number, ((manager,), line) in enumerate(_by_manager(lines).items()):
                panel.plot(
                    line["turn"], line["found"], label=_MANAGERS[manager], **line_style(number)
                )
    report.figure("loop", figure, caption="The share of turns with the favourite on offer")
    return cells


def _cells(rows: pl.DataFrame, *figures: pl.Expr, by: str | None = None) -> pl.DataFrame:
    groups = rows.group_by(*CELL, *filter(None, [by]), maintain_order=True)
    return groups.agg(pl.col("trial").n_unique().alias("trials"), *figures)


def _error(column: str) -> pl.Expr:
    return (pl.col(column).std() / pl.len().sqrt()).alias(f"{column}_error")


def _by_manager(lines: pl.DataFrame) -> Mapping[tuple[str, ...], pl.DataFrame]:
    return lines.partition_by("manager", as_dict=True)


def _show(report: Report, cells: pl.DataFrame, **columns: tuple[str, str]) -> None:
    """Add a table for each setting. Each keyword gives a column's heading and format."""
    header = ["Player", "Manager", *(heading for heading, _ in columns.values())]
    for (setting,), table in cells.group_by("setting", maintain_order=True):
        rows = [
            [title(cell["player"]), _MANAGERS[cell["manager"]]]
            + ["" if cell[c] is None else format(cell[c], spec) for c, (_, spec) in columns.items()]
            for cell in table.to_dicts()
        ]
        trials = counted(table["trials"][0], "trial")
        caption = ": ".join(filter(None, [title(setting), f"{trials} a row"]))
        report.table(header, rows, caption=caption)
