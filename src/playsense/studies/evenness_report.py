"""The tables and the figure of the evenness study."""

from pathlib import Path

import numpy as np
import polars as pl

from playsense.saving import FilePath
from playsense.studies.evenness import SETTLING_MATCHES, Evenness
from playsense.studies.plots import COLOURS, panels
from playsense.studies.report import Report

_NEAR, _DRAWN = 0.1, 0.5  # shares of the greatest lead: a close finish, and the edge of the plot
_NAMES = {"rosas": "ROSAS, as published", "even": "Ours"}


def headline(study: Evenness) -> list[list[str]]:
    """Return a table, header first, of the published rule beside ours at an even target."""
    styles = [style for style in _NAMES if not _even_rows(study.series, style).is_empty()]
    columns = [_figures(study, style) for style in styles]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return [["", *(_NAMES[style] for style in styles)], *rows]


def _even_rows(table: pl.DataFrame, style: str) -> pl.DataFrame:
    return table.filter(opponent=style, target=0.5)


def _greatest_lead(study: Evenness) -> float:
    return float(study.matches["greatest_lead"].drop_nulls().to_numpy().max())


def _figures(study: Evenness, style: str) -> dict[str, str]:
    series, matches = _even_rows(study.series, style), _even_rows(study.matches, style)

    def column(name: str) -> np.ndarray[tuple[int], np.dtype[np.float64]]:
        return series[name].cast(pl.Float64).to_numpy()

    thirds = (column(f"blunders_{third}").mean() for third in ("early", "middle", "late"))
    figures = {
        "Matches": f"{len(matches):,}",
        "Player's score, by bot": f"{column('score').min():.0%} to {column('score').max():.0%}",
        "Draws": f"{column('draws').mean():.1%}",
        "Plain blunders": f"{column('blunders').mean():.1%}",
        "The same by third of the match": ", ".join(f"{share:.1%}" for share in thirds),
        "Lead changes a match": f"{column('lead_changes').mean():.1f}",
    }
    for name, (label, form) in study.game.measures.items():
        values = column(name)[~np.isnan(column(name))]
        span = f"{values.min():{form}} to {values.max():{form}}" if len(values) else "none"
        figures[f"{label[0].upper()}{label[1:]}, by bot"] = span
    if matches["gap"].null_count():
        return figures
    gaps, near = matches["gap"].to_numpy(), _NEAR * _greatest_lead(study)
    return figures | {
        f"Final {study.game.score_name} gap, mean ± sd": f"{gaps.mean():+.1f} ± {gaps.std():.1f}",
        f"Within {near:g}": f"{np.mean(np.abs(gaps) <= near):.1%}",
    }


def write_report(study: Evenness, folder: FilePath) -> Path:
    report = Report(f"How even is the opponent? {study.game.name}")
    report.text(
        "The players are simulated. Each bot meets one opponent, which remembers it. Gaps count "
        f"every match; scores and fairness leave out our opponent's first {SETTLING_MATCHES}."
    )
    header, *rows = headline(study)
    report.table(header, rows, caption="At a target of 0.5, over all bots")
    _add_scores(report, study)
    if not study.good_days.is_empty():
        report.heading("A good day is rewarded")
        report.table(
            ["Settled player", "Stand-in", "Elo above", "Matches", "Usual score", "Stand-in's"],
            [
                [bot, better, f"{gain:.0f}", str(count), f"{usual:.0%}", f"{good:.0%}"]
                for bot, better, gain, count, usual, good in study.good_days.rows()
            ],
        )
        report.data("good_days", study.good_days)
    if not study.matches["gap"].null_count():
        _add_gaps(report, study)
    report.data("series", study.series)
    report.data("matches", study.matches)
    return report.write(folder)


def _add_scores(report: Report, study: Evenness) -> None:
    report.heading("The player's score")
    bots = study.series.partition_by("bot", maintain_order=True)
    header = [
        f"Ours at {target}" if style == "even" else "ROSAS"
        for style, target in bots[0].select("opponent", "target").rows()
    ]
    rows = [[bot["bot"][0], *(f"{score:.0%}" for score in bot["score"])] for bot in bots]
    report.table(["Bot", *header], rows)


def _add_gaps(report: Report, study: Evenness) -> None:
    report.heading(f"Final {study.game.score_name} gaps")
    edge = _DRAWN * _greatest_lead(study)
    bins = (edge / 40 * np.arange(-40.5, 41)).tolist()
    x, y = f"the opponent's {study.game.score_name} less the player's", "share of matches"
    with panels(list(_NAMES.values()), x=x, y=y) as (figure, axes):
        for number, (style, panel) in enumerate(zip(_NAMES, axes, strict=True)):
            gaps = _even_rows(study.matches, style)["gap"].to_numpy().clip(-edge, edge)
            shares = np.full(len(gaps), 1 / max(len(gaps), 1))
            panel.hist(gaps, bins, weights=shares, color=COLOURS[1 + number])
    report.figure("gaps", figure, caption=f"Gaps past ±{edge:g} are drawn at the edges.")
