// The counts and the list of learners, with its search, filters and order.

import { bounded, extent, figure, interval, scale, spread, trace } from "../shared/charts.js";
import { byId, counted, fill, html, percent, svg } from "../shared/dom.js";
import { openLearner } from "./detail.js";
import { STATUSES, arrange, button, cell, dayInWords, nameOf, offer } from "./parts.js";
import { statusLabel, statusOf } from "./parts.js";
import { onShow, state } from "./state.js";

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const ALL_GROUPS = "all";

/** Each column's class, what it is sorted by, and whether the largest come first. */
const COLUMNS = {
  Learner: ["words", nameOf],
  Id: ["words extra", (it) => it.roster_id],
  Group: ["words", (it) => it.group || null],
  Progress: ["", (it) => STATUSES.indexOf(statusOf(it))],
  "Last played": ["extra", (it) => it.last_played && Date.parse(it.last_played), true],
  Matches: ["number extra", (it) => it.matches, true],
  Left: ["number extra", (it) => it.left, true],
  Won: ["number extra", (it) => it.score, true],
  Rating: ["number", (it) => it.rating?.elo, true],
  "90% interval and goal": ["chart"],
  Trend: ["chart"],
};

const rows = new Map();
let view;
const viewKey = () => `view of ${state.overview.id}`;

function adjust(parts) {
  sessionStorage.setItem(viewKey(), JSON.stringify(Object.assign(view, parts)));
  draw();
}

const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
const groupKey = (group) => `group ${group}`;

function isShown(learner) {
  const text = plain(`${learner.name} ${learner.player}`);
  return (
    (!view.status || statusOf(learner) === view.status) &&
    (view.group === ALL_GROUPS || view.group === groupKey(learner.group)) &&
    plain(view.search)
      .split(/[\s,]+/)
      .every((word) => text.includes(word))
  );
}

/** Those who have no value come last, in either direction. */
function inOrder(first, second) {
  const [a, b] = [first, second].map(COLUMNS[view.order][1]);
  if (a == null || b == null) return (a == null) - (b == null);
  return (typeof a === "string" ? collator.compare(a, b) : a - b) * (view.descending ? -1 : 1);
}

function draw() {
  const { learners, goal, unit } = state.overview;
  drawFilters();
  const shown = learners
    .filter(isShown)
    .sort((a, b) => inOrder(a, b) || collator.compare(nameOf(a), nameOf(b)));
  const all = counted(learners.length, "learner");
  const count = shown.length < learners.length ? `${shown.length} of ${all}` : all;
  const aim = goal == null ? "no goal yet" : `goal ${figure(goal, unit)}`;
  const title = [count, view.status, aim].filter(Boolean).join(" · ");
  if (byId("shown").textContent !== title) byId("shown").textContent = title;
  const bounds = learners.flatMap(({ rating }) => (rating ? Object.values(bounded(rating)) : []));
  const range = extent(goal == null ? bounds : [...bounds, goal]);
  arrange(
    byId("learners"),
    shown.map((learner) => learnerRow(learner, range)),
  );
  byId("show-all").hidden = shown.length === learners.length;
  byId("no-one").hidden = shown.length > 0;
  byId("no-one").textContent = learners.length
    ? "No one fits the search and the filters."
    : "No learners yet. Import a roster, or add them one by one.";
}

function drawFilters() {
  const { learners, groups, goal } = state.overview;
  const unused = goal == null ? ["mastered", "stuck"] : ["steady"];
  const names = groups.map(({ group }) => [groupKey(group), group || "No group"]);
  if (unused.includes(view.status)) view.status = null;
  if (!names.some(([key]) => key === view.group)) view.group = ALL_GROUPS;
  offer(byId("in-group"), [[ALL_GROUPS, "All groups"], ...names], view.group);
  byId("in-group").hidden = names.length < 2;
  for (const tile of byId("tiles").children) {
    tile.firstChild.textContent = learners.filter((it) => statusOf(it) === tile.value).length;
    tile.ariaPressed = tile.value === view.status;
    tile.hidden = unused.includes(tile.value);
  }
  for (const heading of byId("headings").children) {
    const direction = view.descending ? "descending" : "ascending";
    heading.ariaSort = heading.textContent === view.order ? direction : null;
  }
}

/** A row is made once and redrawn only when it changes, so a refresh disturbs nothing. */
function learnerRow(learner, range) {
  const { player, roster_id, group, last_played, matches, left, score, rating, trend } = learner;
  const { goal, unit } = state.overview;
  if (!rows.has(player)) rows.set(player, newRow(player));
  const row = rows.get(player);
  const day = last_played ? dayInWords(last_played) : "–";
  const drawn = JSON.stringify([learner, day, range, goal, unit]);
  if (row.drawn === drawn) return row;
  row.drawn = drawn;
  fill(row.querySelector("button"), nameOf(learner));
  const bar = rating && interval({ ...bounded(rating), middle: rating.elo }, range, goal);
  [
    roster_id,
    group,
    statusLabel(statusOf(learner)),
    learner.went_on_to ? `now in ${learner.went_on_to}` : day,
    ...[matches, left, percent(score), figure(rating?.elo, unit)],
    rating && html("div", { class: "row note" }, bar, spread(rating, unit)),
    trend.length > 1 && sparkline(trend, range),
  ].forEach((content, at) => fill(row.cells[1 + at], content));
  return row;
}

function newRow(player) {
  const cells = Object.values(COLUMNS).map(([style]) => cell("", style));
  fill(
    cells[0],
    button("", () => openLearner(player), "link"),
  );
  return html("tr", {}, cells);
}

/** A small wobble must look small, so the scale is at least a fifth of the class's range. */
function sparkline(trend, [least, most]) {
  const [low, high] = extent(trend);
  const [middle, half] = [(low + high) / 2, Math.max(high - low, (most - least) / 5) / 2];
  const x = scale([0, trend.length - 1], [0, 90]);
  const y = scale([middle - half, middle + half], [21, 1]);
  const line = svg("polyline", { class: "line you", points: trace([...trend.entries()], x, y) });
  return svg("svg", { width: 90, height: 22, "aria-hidden": true }, line);
}

function heading([title, [style, key, largestFirst = false]]) {
  const sort = () =>
    adjust({ order: title, descending: view.order === title ? !view.descending : largestFirst });
  const hint = title === "Left" ? "Matches left before the end" : null;
  return html("th", { class: style, title: hint }, key ? button(title, sort, "sort") : title);
}

function tile(status) {
  const onclick = () => {
    adjust({ status: view.status === status ? null : status });
    const hiddenBelow = byId("learners").getBoundingClientRect().top > innerHeight;
    if (view.status && hiddenBelow) byId("list").scrollIntoView();
  };
  return html("button", { value: status, onclick }, html("b"), statusLabel(status));
}

fill(byId("tiles"), STATUSES.map(tile));
fill(byId("headings"), Object.entries(COLUMNS).map(heading));
byId("search").oninput = ({ target }) => adjust({ search: target.value });
byId("show-all").onclick = () => {
  byId("search").value = "";
  adjust({ search: "", group: ALL_GROUPS, status: null });
};
byId("in-group").onchange = ({ target }) => adjust({ group: target.value });

onShow((_, another) => {
  if (another) {
    const kept = JSON.parse(sessionStorage.getItem(viewKey()));
    view = { search: "", group: ALL_GROUPS, order: "Learner", descending: false, ...kept };
    byId("search").value = view.search;
    rows.clear();
  }
  draw();
});
