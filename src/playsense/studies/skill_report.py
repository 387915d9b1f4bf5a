"""The tables and figures of the skill study."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from playsense.fitting.scale import CHECKPOINTS
from playsense.saving import FilePath
from playsense.studies.plots import COLOURS, line_style, panels
from playsense.studies.report import Report
from playsense.studies.skill import (
    ABOVE_MATCHES,
    SHORT_BY,
    SHORT_MATCHES,
    TRUESKILL_GAMES,
    SkillStudy,
    has_trueskill,
)
from playsense.studies.skill_paper import PaperStudy

_PUBLISHED_GAP = ["ROSAS, in the paper", "", "-1", "-1", "17"]


def write_report(paper: PaperStudy | None, studies: Sequence[SkillStudy], folder: FilePath) -> Path:
    report = Report("Measuring skill from an adaptive opponent")
    report.text("Every player here is a bot. Nothing in this report was measured on people.")
    if not has_trueskill():
        report.text("TrueSkill is left out, as the 'trueskill' extra is not installed.")
    if paper is not None:
        _add_paper(report, paper)
    for study in studies:
        _add_wider_test(report, study)
    return report.write(folder)


def accuracy_table(study: SkillStudy) -> list[list[str]]:
    """Return a table, header first."""
    table = [
        [
            "Method",
            "Games",
            "Ratings",
            "Spearman",
            "RMSE",
            "90% cover",
            "Games that TrueSkill needs",
        ]
    ]
    rival = study.accuracy.filter(method="TrueSkill")
    for row in study.accuracy.filter(pl.col("games").is_in(CHECKPOINTS)).iter_rows(named=True):
        as_good = rival.filter(pl.col("rmse") <= row["rmse"])["games"]
        needs = str(as_good[0]) if len(as_good) else f"over {TRUESKILL_GAMES}"
        table.append(
            [
                *(row["method"], str(row["games"]), str(row["ratings"])),
                *(f"{row['spearman']:.2f}", f"{row['rmse']:.0f}"),
                "" if row["method"] == "HVA" else f"{row['coverage']:.0%}",
                needs if len(rival) and row["method"] != "TrueSkill" else "",
            ]
        )
    return table


def mastery_in_words(study: SkillStudy) -> str:
    if study.learners.is_empty():
        return ""
    short, above, stuck = study.learners.drop("bot").mean().row(0)
    return (
        f"Of {len(study.learners)} simulated learners who never improve, {short:.0%} passed a goal "
        f"{SHORT_BY} Elo above them within {SHORT_MATCHES} matches, and {above:.0%} passed one "
        f"{SHORT_BY} below within {ABOVE_MATCHES}. By then {stuck:.0%} were seen to be stuck."
    )


def _add_paper(report: Report, paper: PaperStudy) -> None:
    report.heading("The paper's experiment")
    report.text(
        "Four bots play ROSAS in games of three 90-second rounds at 500 HP, and then each other, "
        "four games a pair. The bots and characters are not the paper's, so only the pattern of "
        "its results can be compared."
    )
    header = ["Bot", "HVA", "Score against the others", "TrueSkill μ", "TrueSkill σ"]
    rows = [[bot, *(f"{value:.2f}" for value in values)] for bot, *values in paper.ranking.rows()]
    report.table(header[: paper.ranking.width], rows, caption="In the order of HVA")
    report.data("paper_ranking", paper.ranking)
    gaps = [
        [name, str(len(own)), *(f"{figure(own):.0f}" for figure in (np.mean, np.median, np.std))]
        for name, own in (("ROSAS, here", paper.gaps["rosas"]), ("Ours", paper.gaps["even"]))
    ]
    header = ["Opponent", "Rounds", "Mean", "Median", "sd"]
    report.table(header, [_PUBLISHED_GAP, *gaps], caption="The final health gap against bots")
    every_gap = [(style, gap) for style, own in paper.gaps.items() for gap in own]
    report.data("paper_gaps", pl.DataFrame(every_gap, ["opponent", "gap"], orient="row"))
    bots = paper.ranking["bot"].to_list()
    with panels(bots, x="projected trade, in health", y="share of moves") as (figure, axes):
        for bot, panel in zip(bots, axes, strict=True):
            trades = np.clip(paper.trades[bot], -25, 25)
            shares = np.full(len(trades), 1 / len(trades))
            panel.hist(trades, np.arange(-25.5, 26).tolist(), weights=shares, color=COLOURS[2])
    report.figure("histograms", figure, caption="The moves that ROSAS chose against each bot.")


def _add_wider_test(report: Report, study: SkillStudy) -> None:
    name = re.sub(r"\W+", "_", study.game)
    report.heading(f"The wider test: {study.game}")
    report.text(
        f"{len(study.elos)} bots that played no part in the calibration, some in styles that it "
        f"never saw. Their true ratings, from a round robin, have an sd of "
        f"{np.std(list(study.elos.values())):.0f}. HVA is measured against ROSAS, and turned into "
        "Elo by a line fitted on the other bots. " + mastery_in_words(study)
    )
    header, *rows = accuracy_table(study)
    report.table(header, rows)
    with panels(["Error against the number of games"], x="games", y="RMSE in Elo") as (
        figure,
        axes,
    ):
        methods = study.accuracy.partition_by("method", maintain_order=True)
        for number, rows_of in zip((2, 1, 3), methods, strict=False):
            label = rows_of["method"][0]
            axes[0].plot(rows_of["games"], rows_of["rmse"], label=label, **line_style(number))
        axes[0].set_ylim(bottom=0)
    report.figure(f"{name}_error", figure, caption="Lower is better.")
    bots = study.ratings.unique("bot", maintain_order=True)
    with panels(["From HVA to a rating"], x="mean HVA against ROSAS", y="true Elo") as (
        figure,
        axes,
    ):
        axes[0].scatter(bots["hva"], bots["true_elo"], color=COLOURS[2])
        ends = np.array([bots["hva"].min(), bots["hva"].max()])
        line = np.polyval(np.polyfit(bots["hva"], bots["true_elo"], 1), ends)
        axes[0].plot(ends, line, **line_style(0))
    report.figure(f"{name}_hva", figure, caption="A point for each bot, and the line through them.")
    report.data(f"{name}_ratings", study.ratings)
    report.data(f"{name}_accuracy", study.accuracy)
    if not study.learners.is_empty():
        report.data(f"{name}_learners", study.learners)
