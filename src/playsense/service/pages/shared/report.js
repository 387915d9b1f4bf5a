// The report after a match, for any game.

import { extent, learningCurve, plot, spread, trace } from "./charts.js";
import { byId, card, counted, fill, html, note, svg } from "./dom.js";
import { call, path } from "./session.js";

const VERDICTS = { 1: "You won", 0.5: "A draw", 0: "You lost" };
const BINS = 15;

const additions = [];

/**
 * Show something of your own, such as questions, at the top of the report on a match that has just
 * ended. `make(report, player)` gives an element or nothing, or a promise of either.
 */
export const afterMatch = (make) => additions.push(make);

export const verdict = (report) => VERDICTS[report.result] ?? "You left";

/**
 * `game` says how to show what is particular to it:
 * `lead` is a chart's title, caption and points; `timeOf(turn)` places a turn on that chart;
 * `unit` names what a move gains; `moment(mistake)` gives a picture, a title and words.
 */
export async function showReport(report, player, game) {
  const address = path`games/${report.game}/players/${player}`;
  const [history, mastery] = await Promise.all(
    ["history", "mastery"].map((part) => call("GET", `${address}/${part}`)),
  );
  const added = await Promise.all(additions.map((make) => make(report, player)));
  const margin = report.gap ? ` by ${Math.abs(report.gap)} health` : "";
  const heading = html("h2", { class: "verdict", tabindex: -1 }, verdict(report) + margin);
  const again = html("button", { class: "primary", onclick: game.again }, "Play again");
  fill(
    byId("report"),
    html("div", { class: "row wide" }, heading, again),
    added.map((it) => it && html("div", { class: "wide" }, it)),
    ratingCard(report, history.matches, mastery),
    leadCard(report, game),
    effortCard(report, game.unit),
    momentsCard(report.costliest.map(game.moment)),
  ).hidden = false;
  heading.focus({ preventScroll: true });
}

function ratingCard({ rating, summary, matches }, history, { goal, progress }) {
  const [elo, low, high] = [rating.elo, rating.low, rating.high].map(Math.round);
  const open = rating.low == null || rating.high == null;
  const range = open ? `at ${spread(rating)}` : `between ${low} and ${high}`;
  return card(
    `Your rating, after ${counted(matches, "match", "matches")}`,
    html("p", { class: "rating" }, html("b", {}, elo), ` 90% ${range}`),
    learningCurve(history, goal, { height: 158 }),
    note(summary + (goal == null ? "" : ` Toward the goal of ${Math.round(goal)}: ${progress}.`)),
  );
}

function leadCard({ costliest }, { lead, timeOf }) {
  const { title, caption, points, least } = lead;
  const reach = Math.max(least, ...points.map(([, value]) => 1.15 * Math.abs(value)));
  const across = [0, points.at(-1)[0]];
  const side = (limit) => [
    [0, 0],
    ...points.map(([at, value]) => [at, limit(value, 0)]),
    [across[1], 0],
  ];
  const pin = (x, y) => (mistake, place) => {
    const [at, value] = points.findLast(([time]) => time <= timeOf(mistake.turn)) ?? points[0];
    return [
      svg("circle", { class: "solid", cx: x(at), cy: y(value), r: 8 }),
      svg("text", { class: "pin", x: x(at), y: y(value) + 4, "text-anchor": "middle" }, place + 1),
    ];
  };
  const chart = plot({ label: title, across, up: [-reach, reach], caption }, (x, y) => [
    svg("polygon", { class: "wash you", points: trace(side(Math.max), x, y) }),
    svg("polygon", { class: "wash them", points: trace(side(Math.min), x, y) }),
    svg("polyline", { class: "line", points: trace(points, x, y) }),
    svg("text", { x: 44, y: y(reach) + 12 }, "▲ you ahead"),
    svg("text", { x: 44, y: y(-reach) - 5 }, "▼ opponent ahead"),
    costliest.map(pin(x, y)),
  ]);
  return card(
    title,
    chart,
    costliest.length > 0 && note("The numbers mark your costliest moments."),
  );
}

function effortCard({ decisions, hva }, unit) {
  const reach = 1.001 * Math.max(0.01, ...decisions.map(({ trade }) => Math.abs(trade)));
  const width = (2 * reach) / BINS;
  const counts = Array(BINS).fill(0);
  for (const { trade } of decisions) counts[Math.floor((trade + reach) / width)] += 1;
  const up = [0, 1.15 * extent([1, ...counts])[1]];
  const options = { across: [-reach, reach], up, stepAcross: 0, stepUp: 1 };
  const caption = `◀ easing off · ${unit} · trying hard ▶`;
  const chart = plot({ label: "How hard the opponent tried", caption, ...options }, (x, y) => [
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
    svg("line", { class: "goal", x1: x(hva), x2: x(hva), y1: y(0), y2: y(up[1]) }),
    svg("text", { class: "strong", x: x(hva) + 5, y: y(up[1]) + 9 }, `mean ${hva.toFixed(2)}`),
  ]);
  const words = `Its ${counted(decisions.length, "decision")}, by what it expected each to gain.`;
  return card(
    "The opponent's effort",
    chart,
    note(`${words} The better you play, the further right.`),
  );
}

function momentsCard(moments) {
  const items = moments.map(({ picture, title, words }, place) =>
    html(
      "li",
      {},
      picture,
      html("p", {}, html("span", { class: "badge" }, place + 1), html("b", {}, title)),
      note(words),
    ),
  );
  const content = items.length
    ? html("ol", { class: "moments" }, items)
    : note("No move of yours was clearly worse than another.");
  return html("div", { class: "wide" }, card("Your costliest moments", content));
}
