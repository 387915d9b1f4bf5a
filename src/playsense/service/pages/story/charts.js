// What was on offer and taken, and how the estimate went.

import { plot, trace } from "../shared/charts.js";
import { percent, svg } from "../shared/dom.js";

const DASHES = ["", "7 3", "2 3", "10 3 2 3", "4 6", "14 4"];

export function offerGrid(kinds, recent) {
  const mark = ({ offered, chosen, probe }, kind, x, y) => {
    const look = {
      stroke: "currentColor",
      "stroke-width": 1.5,
      fill: chosen === kind ? "currentColor" : "none",
    };
    if (probe === kind) return svg("path", { d: `M${x} ${y - 6} l6 6 l-6 6 l-6 -6Z`, ...look });
    return offered.includes(kind) && svg("circle", { cx: x, cy: y, r: 4.5, ...look });
  };
  const rows = kinds.map((kind, row) => {
    const y = 10 + 20 * row;
    return svg(
      "g",
      { class: `kind-${row}` },
      svg("text", { y: y + 4 }, kind),
      svg("line", { class: "grid", x1: 56, x2: 480, y1: y, y2: y }),
      recent.map((turn, at) => mark(turn, kind, 66 + 16.3 * at, y)),
    );
  });
  const taken = recent.map(({ chosen }) => chosen ?? "nothing").join(", ");
  const label = `Taken on the latest turns: ${taken || "none yet"}`;
  return svg(
    "svg",
    { viewBox: `0 0 480 ${20 * kinds.length}`, role: "img", "aria-label": label },
    rows,
  );
}

/** `seen` holds pairs of a turn and each kind's share then. */
export function sharesChart(kinds, seen, shifts) {
  const [first, last] = [seen[0][0], seen.at(-1)[0]];
  const latest = (kind) => seen.at(-1)[1][kind];
  const options = {
    across: [first, Math.max(last, first + 10)],
    up: [0, 1],
    spell: percent,
    caption: "turns",
  };
  return plot(
    { label: "Each kind's share, turn by turn", width: 480, height: 170, right: 50, ...options },
    (x, y) => {
      let below = Infinity;
      const lines = kinds
        .toSorted((a, b) => latest(a) - latest(b))
        .map((kind) => {
          const [number, points] = [
            kinds.indexOf(kind),
            seen.map(([turn, shares]) => [turn, shares[kind]]),
          ];
          below = Math.min(y(latest(kind)) + 4, below - 12);
          return svg(
            "g",
            { class: `kind-${number}` },
            svg("polyline", {
              class: "line",
              "stroke-dasharray": DASHES[number],
              points: trace(points, x, y),
            }),
            svg("text", { class: "solid", x: x(last) + 6, y: below }, kind),
          );
        });
      const marks = shifts
        .filter(({ turn }) => turn >= first)
        .map(({ turn }) => [
          svg("line", { class: "goal", x1: x(turn), x2: x(turn), y1: y(0), y2: y(1) }),
          svg(
            "text",
            { class: "strong", x: x(turn), y: y(1) - 3, "text-anchor": "middle" },
            "shift",
          ),
        ]);
      return [lines, marks];
    },
  );
}
