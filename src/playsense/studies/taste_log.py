"""The files that `playsense taste` writes about a choice log."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from playsense.saving import FilePath, replacing
from playsense.studies.plots import COLOURS, line_style, panels
from playsense.tables import write_table
from playsense.taste.logs import Choice, PlayerTaste, Timeline, json_text, timeline

MOST_PANELS = 8
_MOST_LINES = 6
_LONGEST_LABEL = 24


def write_files(
    tastes: Sequence[PlayerTaste], log: Mapping[str, Sequence[Choice]], folder: FilePath
) -> None:
    """Write preferences.csv, shifts.csv, taste.json, and timeline.png for the longest histories."""
    longest = sorted(tastes, key=lambda taste: -taste.turns)[:MOST_PANELS]
    figure = timeline_figure({taste.player: timeline(log[taste.player]) for taste in longest})
    with replacing(Path(folder, "timeline.png")) as draft:
        figure.savefig(draft, format="png")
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
