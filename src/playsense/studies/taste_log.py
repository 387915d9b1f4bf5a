"""The files that `playsense taste` writes about a choice log."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from playsense.saving import FilePath, replacing
from playsense.story.prose import liked_kinds, listed
from playsense.studies.plots import COLOURS, line_style, panels
from playsense.studies.report import Cell, Report, counted
from playsense.tables import write_table
from playsense.taste.logs import Choice, PlayerTaste, Timeline, json_text, timeline

MOST_PANELS = 8
_MOST_LINES = 6
_MOST_ROWS, _MOST_PLAYERS = 20, 500
_LONGEST_LABEL = 24
_TERMS = {
    "Turn": "One row of the log: what was on offer, and what was taken, if anything.",
    "Kind": "One of the things that the log offers.",
    "Share": "How often a player would now want this kind, if all the kinds that they have met "
    "were on offer together. Unlike a count, it allows for what was on offer.",
    "90% interval": "The range, shown under a share, in which the true share probably lies.",
    "Liked": "A player likes a kind if its whole interval lies above an even share.",
    "Clear favourite": "A kind whose whole interval lies above that of every other kind.",
    "Shift": "A change in a player's taste. Their shares describe the time since the last one.",
}


def write_files(
    tastes: Sequence[PlayerTaste], log: Mapping[str, Sequence[Choice]], folder: FilePath
) -> None:
    """Write report.html, preferences.csv, shifts.csv, taste.json and timeline.png."""
    _report(tastes, log).write(folder)
    likings = [
        (taste.player, kind, liking.mean, liking.low, liking.high)
        for taste in tastes
        for kind, liking in taste.preferences.items()
    ]
    _write_rows(Path(folder, "preferences.csv"), ("player", "kind", "mean", "low", "high"), likings)
    shifts = [
        (taste.player, shift.turn, shift.noticed, shift.before, shift.after)
        for taste in tastes
        for shift in taste.shifts
    ]
    _write_rows(
        Path(folder, "shifts.csv"), ("player", "turn", "noticed", "before", "after"), shifts
    )
    with replacing(Path(folder, "taste.json")) as draft:
        draft.write_text(json_text(tastes) + "\n", encoding="utf-8")


def _report(tastes: Sequence[PlayerTaste], log: Mapping[str, Sequence[Choice]]) -> Report:
    report = Report("What the players like")
    favourites = Counter(filter(None, map(_clear_favourite, tastes)))
    shifts = Counter(shift.summary for taste in tastes for shift in taste.shifts)
    report.answer(*_favourites_in_words(tastes, favourites))
    report.answer(_leaning_in_words(tastes))
    report.answer(_shifts_in_words(tastes, shifts))
    report.terms(_TERMS)
    _add_kinds(report, tastes, log, favourites)
    if shifts:
        report.heading("Shifts")
        rows = [[summary, f"{count:,}"] for summary, count in shifts.most_common(_MOST_ROWS)]
        report.table(["Shift", "Times"], rows, caption=_cut(len(shifts), "most common"))
    report.heading("The players")
    longest = sorted(tastes, key=lambda taste: -taste.turns)
    with report.folded("Player by player"):
        header = ["Player", "Turns", "Best liked", "Share", "A clear favourite", "Shifts"]
        rows_of = map(_player_row, longest[:_MOST_PLAYERS])
        report.table(header, rows_of, caption=_cut(len(tastes), "longest histories", _MOST_PLAYERS))
    figure = timeline_figure({it.player: timeline(log[it.player]) for it in longest[:MOST_PANELS]})
    report.figure("timeline", figure, caption="How the estimate went, in the longest histories.")
    return report


def _clear_favourite(taste: PlayerTaste) -> str | None:
    if len(taste.preferences) < 2:
        return None
    (kind, best), *others = taste.preferences.items()
    return kind if all(best.low > other.high for _, other in others) else None


def _favourites_in_words(tastes: Sequence[PlayerTaste], favourites: Counter[str]) -> list[str]:
    turns, clear = sum(taste.turns for taste in tastes), favourites.total()
    commonest = [f"“{kind}” for {count:,}" for kind, count in favourites.most_common(3)]
    if rest := clear - sum(count for _, count in favourites.most_common(3)):
        commonest.append(f"other kinds for {rest:,}")
    size = f"The log has {counted(turns, 'turn')} by {counted(len(tastes), 'player')}."
    unclear = "likes several kinds about as well, or has chosen too seldom to tell."
    if not clear:
        return [size, f"No player has a clear favourite: each {unclear}"]
    return [
        size,
        f"{clear:,} of them {'has' if clear == 1 else 'have'} a clear favourite:",
        f"{listed(commonest)}.",
        f"Each of the others {unclear}" if clear < len(tastes) else "",
    ]


def _leaning_in_words(tastes: Sequence[PlayerTaste]) -> str:
    liked = Counter(kind for taste in tastes for kind in liked_kinds(taste.preferences))
    if not liked:
        return ""
    kinds = [f"“{kind}” by {counted(count, 'player')}" for kind, count in liked.most_common(3)]
    return f"The most widely liked: {listed(kinds)}."


def _shifts_in_words(tastes: Sequence[PlayerTaste], shifts: Counter[str]) -> str:
    if not shifts:
        return "No player's taste was seen to change."
    players = counted(sum(bool(taste.shifts) for taste in tastes), "player")
    [(summary, count)] = shifts.most_common(1)
    example = f"most often {summary} ({count:,} times)" if count > 1 else f"for instance {summary}"
    return f"The taste of {players} changed along the way, {example}."


def _add_kinds(
    report: Report,
    tastes: Sequence[PlayerTaste],
    log: Mapping[str, Sequence[Choice]],
    favourites: Counter[str],
) -> None:
    choices = [choice for taste in tastes for choice in log[taste.player]]
    offered = Counter(kind for kinds, _ in choices for kind in set(kinds))
    taken = Counter(chosen for _, chosen in choices)
    shares = defaultdict(list)
    for taste in tastes:
        for kind, liking in taste.preferences.items():
            shares[kind].append(liking.mean)
    ranked = sorted(shares, key=lambda kind: (-favourites[kind], -fmean(shares[kind])))
    rows: list[list[str | Cell]] = [
        [
            kind,
            f"{favourites[kind]:,}",
            f"{fmean(shares[kind]):.0%}",
            f"{len(shares[kind]):,}",
            Cell(f"{taken[kind] / offered[kind]:.0%}", f"{taken[kind]:,} of {offered[kind]:,}"),
        ]
        for kind in ranked[:_MOST_ROWS]
    ]
    report.heading("The kinds, over all players")
    header = ["Kind", "Clear favourite of", "Mean share", "Players offered it", "Taken if offered"]
    report.table(header, rows, caption=_cut(len(ranked), "best liked"))


def _player_row(taste: PlayerTaste) -> list[str | Cell]:
    best: list[str | Cell] = ["–", "–"]
    if taste.preferences:
        kind, liking = next(iter(taste.preferences.items()))
        best = [kind, Cell(f"{liking.mean:.0%}", f"{liking.low:.0%} to {liking.high:.0%}")]
    clear = "yes" if _clear_favourite(taste) else "no"
    return [taste.player, f"{taste.turns:,}", *best, clear, str(len(taste.shifts))]


def _cut(rows: int, which: str, most: int = _MOST_ROWS) -> str:
    return f"The {most} {which}, of {rows:,}" if rows > most else ""


def _write_rows(path: Path, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    write_table(path, {name: [row[place] for row in rows] for place, name in enumerate(header)})


def timeline_figure(timelines: Mapping[str, Timeline]) -> Figure:
    """Draw a panel for each player, with the kinds that were ever liked most, and the shifts."""
    titles = [_short(player) for player in timelines]
    with panels(titles, x="Turn", y="Share of liking", columns=1, shared=False) as (figure, axes):
        shown = {player: _most_liked(history) for player, history in timelines.items()}
        everyone = sorted({kind for kinds in shown.values() for kind in kinds})
        for panel, (player, history) in zip(axes, timelines.items(), strict=True):
            # A kind keeps its colour from panel to panel, if there are colours enough.
            order = everyone if len(everyone) <= len(COLOURS) else shown[player]
            _draw(panel, history, {kind: order.index(kind) for kind in shown[player]})
    return figure


def _most_liked(history: Timeline) -> list[str]:
    later = history.shares[len(history.shares) // 10 :]
    ranks = np.argsort(-later.max(axis=0), kind="stable")
    return [history.kinds[number] for number in ranks[:_MOST_LINES]]


def _draw(panel: Axes, history: Timeline, styles: Mapping[str, int]) -> None:
    lines = [
        panel.plot(history.turns, history.shares[:, history.kinds.index(kind)], **line_style(n))[0]
        for kind, n in styles.items()
    ]
    labels = [_short(kind) for kind in styles]
    spans = [
        panel.axvspan(shift.turn, shift.noticed + 1, color="#999999", alpha=0.35)
        for shift in history.shifts
    ]
    if spans:
        labels.append("shift, until noticed")
    panel.set_ylim(bottom=0.0)
    panel.legend(
        [*lines, *spans[:1]], labels, loc="upper left", bbox_to_anchor=(1, 1), fontsize="small"
    )


def _short(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable if len(name) <= _LONGEST_LABEL else f"{printable[: _LONGEST_LABEL - 1]}…"
