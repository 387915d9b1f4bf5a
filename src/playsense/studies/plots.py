"""One look for every study's figures. Lines differ by dash as well as by colour."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay apart under colour blindness.
COLOURS = ("#555555", "#E69F00", "#0072B2", "#009E73", "#D55E00", "#CC79A7", "#56B4E9")
_DASHES = (
    (0, (1, 1.5)),
    (0, (4, 1.5)),
    "-",
    (0, (5, 1.5, 1, 1.5)),
    (0, (8, 1.5)),
    (0, (3, 1, 1, 1, 1, 1)),
)

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a $ in a user's name stays a $
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def line_style(number: int) -> dict[str, Any]:
    """Return the keywords that draw the series with this number."""
    return {
        "color": COLOURS[number % len(COLOURS)],
        "linestyle": _DASHES[number % len(_DASHES)],
        "linewidth": 1.8,
    }


@contextmanager
def panels(
    titles: Sequence[str], *, x: str, y: str, title: str = "", columns: int = 2, shared: bool = True
) -> Iterator[tuple[Figure, list[Axes]]]:
    """Yield a figure and its panels, with the first panel's legend, on `shared` scales."""
    columns = min(columns, len(titles))
    rows = math.ceil(len(titles) / columns)
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(9, 1.2 + 2.7 * rows), dpi=120, layout="constrained")
        grid = list(
            figure.subplots(rows, columns, sharex=shared, sharey=shared, squeeze=False).flat
        )
        axes = grid[: len(titles)]
        for spare in grid[len(titles) :]:
            spare.remove()
        for number, (panel, heading) in enumerate(zip(axes, titles, strict=True)):
            panel.set_title(heading)
            if number % columns == 0:
                panel.set_ylabel(y)
            if number >= len(titles) - columns:
                panel.set_xlabel(x)
                panel.tick_params(labelbottom=True)
        if title:
            figure.suptitle(title, fontweight="bold")
        yield figure, axes
        lines, labels = axes[0].get_legend_handles_labels()
        if lines:
            across = math.ceil(len(lines) / math.ceil(len(lines) / 4))
            figure.legend(lines, labels, loc="outside lower center", ncols=across, handlelength=3.5)
