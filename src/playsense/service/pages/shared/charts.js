// Small SVG charts. Each says in words what it shows, and none tells things apart by colour alone.

import { html, note, percent, svg } from "./dom.js";

export const scale =
  ([from, to], [start, end]) =>
  (value) =>
    start + ((value - from) / (to - from || 1)) * (end - start);

export const trace = (points, x, y) =>
  points.map(([across, up]) => `${x(across).toFixed(1)},${y(up).toFixed(1)}`).join(" ");

export const extent = (values) =>
  values.reduce(
    ([low, high], it) => [Math.min(low, it), Math.max(high, it)],
    [Infinity, -Infinity],
  );

function ticks([low, high], least = 0) {
  const rough = Math.max((high - low) / 5, least) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((times) => times * power >= rough);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, at) => +((first + at) * step).toPrecision(6));
}

/** Draw axes for the ranges `across` and `up`, and on them whatever `draw(x, y)` returns. */
export function plot(options, draw) {
  const { label, across, up, caption, width = 390, height = 200, right = 8 } = options;
  const { stepAcross = 1, stepUp = 0, spell = String } = options;
  const x = scale(across, [38, width - right]);
  const y = scale(up, [height - 36, 10]);
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
    ticks(up, stepUp).map((at) => [
      svg("line", { class: "grid", x1: 38, x2: width - right, y1: y(at), y2: y(at) }),
      svg("text", { x: 32, y: y(at) + 4, "text-anchor": "end" }, spell(at)),
    ]),
    ticks(across, stepAcross).map((at) =>
      svg("text", { x: x(at), y: height - 20, "text-anchor": "middle" }, at),
    ),
    svg("text", { x: (38 + width - right) / 2, y: height - 2, "text-anchor": "middle" }, caption),
    draw(x, y),
  );
}

export const figure = (value, unit = "elo") => value?.toFixed(unit === "elo" ? 0 : 1) ?? "–";

/** An interval in words. An open end is null. */
export function spread({ low, high }, unit) {
  if (high == null) return `${figure(low, unit)} or more`;
  if (low == null) return `${figure(high, unit)} or less`;
  return `${figure(low, unit)} to ${figure(high, unit)}`;
}

/** For drawing, an open end is twice as far out as the other. */
export const bounded = ({ elo, low, high }) => ({
  elo,
  low: low ?? 3 * elo - 2 * high,
  high: high ?? 3 * elo - 2 * low,
});

/** The rating after each match on the latest scale, in its 90% interval. */
export function learningCurve(history, goal, size = {}) {
  const matches = history.filter((it) => it.scale === history.at(-1).scale);
  const series = (part) => {
    const points = matches.map(({ rating }, at) => [at + 1, bounded(rating)[part]]);
    return points.length > 1 ? points : [0.9, 1.1].map((at) => [at, points[0][1]]);
  };
  const band = [...series("low"), ...series("high").reverse()];
  const across = matches.length > 1 ? [1, matches.length] : [0, 2];
  const up = extent([...band.map(([, value]) => value), goal ?? band[0][1]]);
  const last = matches.at(-1);
  const label = `The rating over ${matches.length} matches, ending at ${figure(last.rating.elo, last.unit)}`;
  return plot({ label, across, up, caption: "matches played", ...size }, (x, y) => [
    svg("polygon", { class: "wash you", points: trace(band, x, y) }),
    svg("polyline", { class: "line you", points: trace(series("elo"), x, y) }),
    svg("circle", { class: "solid you", cx: x(matches.length), cy: y(last.rating.elo), r: 4 }),
    goal != null && [
      svg("line", { class: "goal", x1: x(across[0]), x2: x(across[1]), y1: y(goal), y2: y(goal) }),
      svg("text", { class: "strong", x: x(across[0]) + 4, y: y(goal) - 5 }, "goal"),
    ],
  ]);
}

/** An estimate as a dot on the bar of its interval. */
export function interval({ low, middle, high }, range, goal) {
  const x = scale(range, [5, 215]);
  return svg(
    "svg",
    { width: 220, height: 18, "aria-hidden": true },
    svg("line", { class: "grid", x1: 5, x2: 215, y1: 9, y2: 9 }),
    svg("rect", {
      class: "solid you",
      opacity: 0.35,
      x: x(low),
      y: 5,
      width: x(high) - x(low),
      height: 8,
      rx: 4,
    }),
    svg("circle", { class: "solid you", cx: x(middle), cy: 9, r: 5 }),
    goal != null && svg("line", { class: "goal", x1: x(goal), x2: x(goal), y1: -6, y2: 24 }),
  );
}

/** Each kind's share of the liking, with its 90% interval. */
export function tasteTable(estimate, most = 12) {
  const likings = Object.entries(estimate);
  const best = likings.toSorted(([, a], [, b]) => b.mean - a.mean).slice(0, most);
  const rows = (likings.length > most ? best : likings).map(([kind, { mean, low, high }]) =>
    html(
      "tr",
      {},
      html("td", {}, kind),
      html("td", {}, interval({ low, middle: mean, high }, [0, 1])),
      html("td", { class: "number" }, html("b", {}, percent(mean))),
      html("td", { class: "number note" }, `${percent(low)} to ${percent(high)}`),
    ),
  );
  return [
    html(
      "table",
      { "aria-label": "Shares of liking, with 90% intervals" },
      html("tbody", {}, rows),
    ),
    likings.length > most && note(`The best liked ${most} of ${likings.length} kinds.`),
  ];
}

export const shiftInWords = ({ turn, noticed, before, after }) =>
  `Around turn ${turn + 1} the taste shifted` +
  (before === after ? `, with ${after} still first` : ` from ${before} to ${after}`) +
  ` (noticed on turn ${noticed + 1}).`;
