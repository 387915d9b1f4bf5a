"""The tables and figures of the skill study."""

import itertools
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from playsense.fitting.scale import CHECKPOINTS
from playsense.saving import FilePath
from playsense.studies.plots import COLOURS, line_style, panels
from playsense.studies.report import Report, counted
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
_TERMS = {
    "Bot": "A simulated player.",
    "Elo": "A rating scale. The better of two players 200 apart scores about 76%.",
    "ROSAS": "The published opponent, which plays the move that brings the projected lead nearest "
    "to zero.",
    "HVA": "The published measure of skill: the mean projected trade of the moves that ROSAS chose "
    "against a player. A stronger player draws better moves from it.",
    "Trade": "What a move is expected to gain, less what it is expected to lose.",
    "TrueSkill": "A rating from wins and losses alone. μ is its estimate and σ its uncertainty.",
    "sd": "Standard deviation: the usual distance from the mean.",
}
_WIDER_TERMS = {
    "True rating": "A bot's Elo from a round robin, in which each bot plays every other.",
    "RMSE": "The typical error of a rating, in Elo (the root mean square). Lower is better.",
    "Spearman": "How well the ratings put the bots in their true order: 1 is perfect, 0 is chance.",
    "90% cover": "How often the true rating lay in the 90% interval. It should be near 90%.",
}


def write_report(paper: PaperStudy | None, studies: Sequence[SkillStudy], folder: FilePath) -> Path:
    report = Report("Measuring skill from an adaptive opponent")
    report.text("Every player here is a bot. Nothing in this report was measured on people.")
    if not has_trueskill():
        report.text("TrueSkill is left out, as the 'trueskill' extra is not installed.")
    report.terms(_TERMS | _WIDER_TERMS if studies else _TERMS)
    for study in studies:
        report.answer(*_accuracy_in_words(study))
    if paper is not None:
        report.answer(_order_in_words(paper))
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
    for row in study.accuracy.filter(pl.col("games").is_in(CHECKPOINTS)).iter_rows(named=True):
        table.append(
            [
                *(row["method"], str(row["games"]), str(row["ratings"])),
                *(f"{row['spearman']:.2f}", f"{row['rmse']:.0f}"),
                "" if row["method"] == "HVA" else f"{row['coverage']:.0%}",
                "" if row["method"] == "TrueSkill" else _trueskill_needs(study, row["rmse"]),
            ]
        )
    return table


def _trueskill_needs(study: SkillStudy, rmse: float) -> str:
    """Spell how many games TrueSkill takes to be as accurate, if it was run."""
    rival = study.accuracy.filter(method="TrueSkill")
    if rival.is_empty():
        return ""
    as_good = rival.filter(pl.col("rmse") <= rmse)["games"]
    return str(as_good[0]) if len(as_good) else f"over {TRUESKILL_GAMES}"


def _accuracy_in_words(study: SkillStudy) -> list[str]:
    ours = study.accuracy.filter(method="playsense").sort("games")
    first, last = ours.row(0, named=True), ours.row(-1, named=True)
    errors = dict(study.accuracy.filter(games=last["games"]).select("method", "rmse").rows())
    others = [f"{name} by {rmse:.0f}" for name, rmse in errors.items() if name != "playsense"]
    needs = _trueskill_needs(study, first["rmse"])
    return [
        f"In {study.game}, {min(errors, key=errors.__getitem__)} rated "
        f"{counted(len(study.elos), 'unfamiliar bot')} best after {last['games']} games.",
        f"playsense was typically off by {last['rmse']:.0f} Elo, {' and '.join(others)}.",
        f"After one game playsense was off by {first['rmse']:.0f}"
        + (f", which TrueSkill matches after {needs}." if needs else "."),
        f"Of playsense's {last['ratings']:,} final ratings, {last['coverage']:.0%} had the truth "
        "within their 90% interval.",
    ]


def _order_in_words(paper: PaperStudy) -> str:
    pairs = list(itertools.combinations(paper.ranking.select("hva", "score").rows(), 2))
    agreed = sum((one[0] - other[0]) * (one[1] - other[1]) > 0 for one, other in pairs)
    held = (
        "held" if agreed == len(pairs) else "held in part" if 2 * agreed > len(pairs) else "failed"
    )
    return (
        f"The paper's claim, that HVA puts players in order of strength, {held} here: in {agreed} "
        f"of {len(pairs)} pairs of bots, the one with the higher HVA also scored more when the "
        "bots played each other."
    )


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
