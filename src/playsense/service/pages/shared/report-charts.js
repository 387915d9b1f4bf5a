// The charts of a report.

import { bounded, extent, plot, scale, trace } from "./charts.js";
import { svg } from "./dom.js";

const BINS = 15;

/** The player as a dot, in the bar of their interval, on a line with the bots. */
export function ladder(bots, rating) {
  if (!Object.keys(bots).length) return null;
  const { elo, low, high } = bounded(rating);
  const range = extent([...Object.values(bots), elo]);
  const x = scale(range, [28, 332]);
  const [from, to] = [Math.max(x(low), 0), Math.min(x(high), 360)];
  const centred = (at, y, style) => ({ x: x(at), y, class: style, "text-anchor": "middle" });
  const label = Object.entries({ You: elo, ...bots }).map(([it, at]) => `${it} ${Math.round(at)}`);
  return svg(
    "svg",
    { viewBox: "0 0 360 76", class: "ladder", role: "img", "aria-label": label.join(", ") },
    svg("line", { class: "rung", x1: 0, x2: 360, y1: 28, y2: 28 }),
    svg("rect", { class: "wash you", x: from, y: 22, width: to - from, height: 12, rx: 6 }),
    Object.entries(bots).map(([name, at], place) => {
      const end = place % 2 ? 58 : 40; // in two rows, so that close bots' names do not collide
      return [
        svg("line", { class: "rung", x1: x(at), x2: x(at), y1: 22, y2: end }),
        svg("text", centred(at, end + 13), name),
      ];
    }),
    svg("circle", { class: "solid you", cx: x(elo), cy: 28, r: 7 }),
    svg("text", centred(elo, 13, "strong"), "You"),
  );
}

export function leadChart(leads, mistakes, { lead: { title, caption, least }, timeOf }) {
  const points = leads.map(([turn, value]) => [timeOf(turn), value]);
  const reach = Math.max(least, ...points.map(([, value]) => 1.15 * Math.abs(value)));
  const across = [0, points.at(-1)[0]];
  const side = (limit) => [
    [0, 0],
    ...points.map(([at, value]) => [at, limit(value, 0)]),
    [across[1], 0],
  ];
  const pin = (x, y) => (mistake, place) => {
    const at = timeOf(mistake.turn);
    const [, value] = points.findLast(([time]) => time <= at) ?? points[0];
    return [
      svg("circle", { class: "solid", cx: x(at), cy: y(value), r: 8 }),
      svg("text", { class: "pin", x: x(at), y: y(value) + 4, "text-anchor": "middle" }, place + 1),
    ];
  };
  return plot({ label: title, across, up: [-reach, reach], caption }, (x, y) => [
    svg("polygon", { class: "wash you", points: trace(side(Math.max), x, y) }),
    svg("polygon", { class: "wash them", points: trace(side(Math.min), x, y) }),
    svg("polyline", { class: "line", points: trace(points, x, y) }),
    svg("text", { x: 44, y: y(reach) + 12 }, "▲ you ahead"),
    svg("text", { x: 44, y: y(-reach) - 5 }, "▼ opponent ahead"),
    mistakes.map(pin(x, y)),
  ]);
}

export function effortChart(trades, unit) {
  const reach = 1.001 * Math.max(0.01, ...trades.map(Math.abs));
  const mean = trades.reduce((sum, trade) => sum + trade) / trades.length;
  const width = (2 * reach) / BINS;
  const counts = Array(BINS).fill(0);
  for (const trade of trades) counts[Math.floor((trade + reach) / width)] += 1;
  const up = [0, 1.15 * Math.max(...counts)];
  const options = { across: [-reach, reach], up, stepAcross: 0, stepUp: 1 };
  const caption = `◀ giving way · ${unit} · pressing ▶`;
  return plot({ label: "How hard the opponent tried", caption, ...options }, (x, y) => [
    counts.map((count, bin) =>
      svg("rect", {
        class: "solid them",
        x: x(bin * width - reach) + 1,
        y: y(count),
        width: x(width) - x(0) - 2,
        height: y(0) - y(count),
        rx: 2,
      }),
    ),
    svg("line", { class: "goal", x1: x(mean), x2: x(mean), y1: y(0), y2: y(up[1]) }),
    svg("text", { class: "strong", x: x(mean) + 5, y: y(up[1]) + 9 }, `mean ${mean.toFixed(2)}`),
  ]);
}
