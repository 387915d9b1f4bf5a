"""The tables and the figure of the evenness study."""

from pathlib import Path

import numpy as np
import polars as pl

from playsense.saving import FilePath
from playsense.studies.evenness import SETTLING_MATCHES, Evenness
from playsense.studies.plots import COLOURS, panels
from playsense.studies.report import Report, counted, mean

_NEAR, _DRAWN = 0.1, 0.5  # shares of the greatest lead: a close finish, and the edge of the plot
_NAMES = {"rosas": "ROSAS, as published", "rosas-rule": "ROSAS on our search", "even": "Ours"}
_TERMS = {
    "Bot": "A simulated player.",
    "Score": "The share of matches that the player won, with a draw as half. 50% is even.",
    "Target": "The score that the opponent is asked to allow the player.",
    "ROSAS": "The published rule that ours is compared with: it plays the move that brings the "
    "projected lead nearest to zero. It is also run on our search, to show what the rule alone "
    "is worth.",
    "Plain blunder": "One of the opponent's worst moves, and clearly worse than its average one. "
    "Many of them make it look as if it throws the game.",
    "Lead change": "The side that was behind goes ahead.",
}


def headline(study: Evenness) -> list[list[str]]:
    """Return a table, header first, of the published rule beside ours at an even target."""
    styles = _styles(study)
    columns = [_figures(study, style) for style in styles]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    return [["", *map(_name, styles)], *rows]


def _styles(study: Evenness) -> list[str]:
    """List the opponents that played at an even target, with ours last."""
    played = study.series.filter(target=0.5)["opponent"].unique(maintain_order=True)
    return sorted(played, key=lambda style: style == "even")


def _name(style: str) -> str:
    return _NAMES.get(style, style)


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
        "Player's score, by bot": _span(series["score"], ".0%"),
        "Draws": f"{column('draws').mean():.1%}",
        "Plain blunders": f"{column('blunders').mean():.1%}",
        "The same by third of the match": ", ".join(f"{share:.1%}" for share in thirds),
        "Lead changes a match": f"{column('lead_changes').mean():.1f}",
    }
    for name, (label, form) in study.game.measures.items():
        values = column(name)[~np.isnan(column(name))]
        ends = _span(pl.Series(values), form) if len(values) else "none"
        figures[f"{label[0].upper()}{label[1:]}, by bot"] = ends
    if matches["gap"].null_count():
        return figures
    gaps, near = matches["gap"].to_numpy(), _NEAR * _greatest_lead(study)
    return figures | {
        f"Final {study.game.score_name} gap, mean ± sd": f"{gaps.mean():+.1f} ± {gaps.std():.1f}",
        f"Within {near:g}": f"{np.mean(np.abs(gaps) <= near):.1%}",
    }


def write_report(study: Evenness, folder: FilePath) -> Path:
    report = Report(f"How even is the opponent? {study.game.name}")
    _add_answer(report, study)
    report.terms(_TERMS)
    report.heading("The opponents")
    report.text(
        "The players are simulated. Each bot meets one opponent, which remembers it. Gaps count "
        f"every match; scores and fairness leave out our opponent's first {SETTLING_MATCHES}."
    )
    header, *rows = headline(study)
    report.table(header, rows, caption="At a target of 0.5, over all bots")
    _add_scores(report, study)
    if not study.good_days.is_empty():
        report.heading("Is a good day rewarded?")
        report.terms(
            {
                "Stand-in": "A stronger bot that takes a player's place, as if on a good day.",
                "Elo": "A rating scale. The better of two players 200 apart scores about 76%.",
            }
        )
        usual, good = (mean(study.good_days[column]) for column in ("usual", "good_day"))
        report.answer(
            f"When a stronger bot stood in for a player, as if on a good day, it scored {good:.0%} "
            f"against the usual {usual:.0%} ({study.good_days['matches'].sum():,} matches)."
        )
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


def _add_answer(report: Report, study: Evenness) -> None:
    ours, theirs = (_even_rows(study.series, style) for style in ("even", "rosas"))
    if not ours.is_empty():
        our_miss, their_miss = (100 * mean((it["score"] - 0.5).abs()) for it in (ours, theirs))
        verdict = "Our opponent was" if our_miss < their_miss else "The published rule, ROSAS, was"
        report.answer(
            "The two opponents were about as even as each other in this run."
            if abs(our_miss - their_miss) < 1
            else f"{verdict} the more even in this run.",
            f"Asked for an even game, ours let {counted(len(ours), 'simulated player')} score "
            f"{_span(ours['score'], '.0%')}, which is {our_miss:.0f} points from 50% on average.",
            f"Against ROSAS the score was {_span(theirs['score'], '.0%')}, or {their_miss:.0f} "
            "points from it.",
            f"Plain blunders were {mean(ours['blunders']):.1%} of our opponent's moves, and "
            f"{mean(theirs['blunders']):.1%} of ROSAS's.",
        )
    ours = study.series.filter(opponent="even")
    matches, fewer = (round(mean(it["matches"])) for it in (ours, theirs))
    report.answer(
        *(
            f"Asked for a score of {target:.0%}, ours gave the players {mean(rows['score']):.0%}."
            for (target,), rows in ours.group_by("target", maintain_order=True)
            if target != 0.5
        ),
        f"Each player's score comes from {counted(matches, 'match', 'matches')} against ours and "
        f"{fewer:,} against ROSAS, so luck alone can move it by about {50 / matches**0.5:.0f} and "
        f"{50 / fewer**0.5:.0f} points.",
    )


def _span(values: pl.Series, form: str) -> str:
    """Spell the lowest and the highest value, or one if they read alike."""
    return " to ".join(dict.fromkeys(format(end, form) for end in (values.min(), values.max())))


def _add_scores(report: Report, study: Evenness) -> None:
    report.heading("The player's score")
    bots = study.series.partition_by("bot", maintain_order=True)
    header = [
        f"Ours at {target}" if style == "even" else _name(style)
        for style, target in bots[0].select("opponent", "target").rows()
    ]
    rows = [[bot["bot"][0], *(f"{score:.0%}" for score in bot["score"])] for bot in bots]
    report.table(["Bot", *header], rows)


def _add_gaps(report: Report, study: Evenness) -> None:
    report.heading(f"Final {study.game.score_name} gaps")
    gap = f"The opponent's {study.game.score_name} less the player's, when the match ends."
    report.terms({"Gap": gap, "sd": "Standard deviation: the usual distance from the mean."})
    edge = _DRAWN * _greatest_lead(study)
    bins = (edge / 40 * np.arange(-40.5, 41)).tolist()
    x, y = f"the opponent's {study.game.score_name} less the player's", "share of matches"
    with panels(list(map(_name, _styles(study))), x=x, y=y) as (figure, axes):
        for number, (style, panel) in enumerate(zip(_styles(study), axes, strict=True)):
            gaps = _even_rows(study.matches, style)["gap"].to_numpy().clip(-edge, edge)
            shares = np.full(len(gaps), 1 / max(len(gaps), 1))
            panel.hist(gaps, bins, weights=shares, color=COLOURS[(1 + number) % len(COLOURS)])
    report.figure("gaps", figure, caption=f"Gaps past ±{edge:g} are drawn at the edges.")
