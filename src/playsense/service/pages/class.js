// The instructor's view of a class.

import { bounded, extent, figure, interval, scale, spread, trace } from "./shared/charts.js";
import { byId, counted, fill, html, percent, svg } from "./shared/dom.js";
import { call, complain, enter, path, request } from "./shared/session.js";
import { PROGRESS, download, openLearner, progressLabel } from "./learner.js";
import { askAboutReturning } from "./returning.js";

const REFRESH_MS = 10_000;

const { tokens } = await enter("Class");
let overview, only;

const address = (rest = "") => path`classes/${overview.id}` + rest;
const cell = (content, style) => html("td", { class: style }, content);

async function list(wanted) {
  const { classes } = await call("GET", "classes");
  const chosen = classes.includes(wanted) ? wanted : classes[0];
  fill(
    byId("classes"),
    classes.map((id) => html("option", { value: id }, id)),
  ).value = chosen;
  byId("classes").hidden = byId("class").hidden = !chosen;
  byId("welcome").hidden = Boolean(chosen);
  overview = only = undefined;
  if (chosen) show(await call("GET", path`classes/${chosen}`));
}

function show(next) {
  overview = next;
  history.replaceState(null, "", path`?class=${next.id}`);
  byId("game").value = next.plan.game;
  byId("goal").value = next.plan.goal ?? "";
  fill(byId("groups"), next.groups.map(groupRow));
  showLearners();
}

const reload = async () => show(await call("GET", address()));

function showLearners() {
  const { learners, goal, unit } = overview;
  for (const tile of byId("tiles").children) {
    tile.firstChild.textContent = learners.filter((it) => it.progress === tile.value).length;
    tile.ariaPressed = tile.value === only;
  }
  const shown = learners.filter(({ progress }) => !only || progress === only);
  const bounds = learners.flatMap(({ rating }) => (rating ? Object.values(bounded(rating)) : []));
  const range = extent(goal == null ? bounds : [...bounds, goal]);
  const focused = document.activeElement.dataset.player;
  const aim = goal == null ? "no goal yet" : `goal ${figure(goal, unit)}`;
  byId("shown").textContent = [counted(shown.length, "learner"), only, aim]
    .filter(Boolean)
    .join(" · ");
  fill(
    byId("learners"),
    shown.map((learner) => learnerRow(learner, range)),
  );
  if (focused) focusOn(focused);
}

const focusOn = (player) =>
  [...byId("learners").querySelectorAll("button")]
    .find((it) => it.dataset.player === player)
    ?.focus();

function groupRow({ group, target, score, learners, rating, mastered, matches_to_mastery }) {
  const name = group || "No group";
  const field = html("input", {
    type: "number",
    min: 1,
    max: 99,
    step: "any",
    value: target == null ? null : +(100 * target).toFixed(4),
    placeholder: "50",
    "data-group": group,
    "aria-label": `Target win rate of ${name}, in percent`,
  });
  const figures = [
    percent(score),
    learners,
    figure(rating, overview.unit),
    mastered,
    matches_to_mastery ?? "–",
  ];
  return html(
    "tr",
    {},
    cell(name),
    cell([field, " %"]),
    figures.map((it) => cell(it, "number")),
  );
}

function learnerRow(learner, range) {
  const { player, name, group, progress, matches, left, score, rating, trend } = learner;
  const { goal, unit } = overview;
  const onclick = () =>
    openLearner(learner, overview, tokens, () => reload().then(() => focusOn(player)));
  const bar = rating && interval({ ...bounded(rating), middle: rating.elo }, range, goal);
  return html(
    "tr",
    {},
    cell(html("button", { class: "link", "data-player": player, onclick }, name || player)),
    cell(group),
    cell(progressLabel(progress)),
    [matches, left, percent(score), figure(rating?.elo, unit)].map((it) => cell(it, "number")),
    cell(rating && html("div", { class: "row note" }, bar, spread(rating, unit))),
    cell(trend.length > 1 && sparkline(trend, range)),
  );
}

/** A small wobble must look small, so the scale is at least a fifth of the class's range. */
function sparkline(trend, [least, most]) {
  const [low, high] = extent(trend);
  const [middle, half] = [(low + high) / 2, Math.max(high - low, (most - least) / 5) / 2];
  const [x, y] = [
    scale([0, trend.length - 1], [0, 110]),
    scale([middle - half, middle + half], [21, 1]),
  ];
  const line = svg("polyline", { class: "line you", points: trace([...trend.entries()], x, y) });
  return svg("svg", { width: 110, height: 22, "aria-hidden": true }, line);
}

function on(id, type, action) {
  byId(id).addEventListener(type, (event) => {
    event.preventDefault();
    complain("");
    byId("saved").textContent = "";
    action(event);
  });
}

on("classes", "change", ({ target }) => list(target.value));
on("create", "submit", async () => {
  const id = byId("new-class").value.trim();
  if (id.includes("/")) throw new Error("A class's name cannot hold a slash.");
  const { classes } = await call("GET", "classes");
  if (!classes.includes(id)) await call("PUT", path`classes/${id}`, {});
  byId("new-class").value = "";
  await list(id);
});
on("plan", "submit", async () => {
  const fields = [...byId("groups").querySelectorAll("input")].filter(({ value }) => value);
  const targets = Object.fromEntries(fields.map((it) => [it.dataset.group, it.value / 100]));
  const plan = {
    game: byId("game").value.trim(),
    goal: byId("goal").value.trim() || null,
    targets,
  };
  show(await call("PUT", address(), plan));
  byId("saved").textContent = "Saved.";
});
on("roster", "change", async ({ target }) => {
  const [file] = target.files;
  target.value = "";
  if (!file) return;
  const roster = address("/roster");
  const { returning } = await call("POST", `${roster}/check`, file);
  const choice = returning.length ? await askAboutReturning(returning) : "";
  if (choice == null) return;
  show(await call("POST", choice ? `${roster}?returning=${choice}` : roster, file));
});
on("deal", "submit", async () => {
  const groups = byId("deal-groups")
    .value.split(",")
    .map((it) => it.trim())
    .filter(Boolean);
  show(await call("POST", address("/deal"), { groups }));
});
on("groups-csv", "click", () =>
  download("GET", address("/groups.csv"), `${overview.id} groups.csv`),
);
on("curves-csv", "click", () =>
  download("GET", address("/curves.csv"), `${overview.id} curves.csv`),
);
on("links", "click", async () => {
  if (!confirm("Make a new sign-in link for every learner? Their old links will stop working."))
    return;
  await download("POST", address("/links.csv"), `${overview.id} links.csv`);
});
on("delete-class", "click", async () => {
  const effects = "The learners' links stop working, and their records stay.";
  if (!confirm(`Delete the plan and roster of ${overview.id}? ${effects}`)) return;
  await request("DELETE", address());
  await list();
});

function tile(progress) {
  const onclick = () => {
    only = only === progress ? undefined : progress;
    showLearners();
  };
  return html("button", { value: progress, onclick }, html("b"), progressLabel(progress));
}

// The forms are left alone, as someone may be typing in them.
setInterval(async () => {
  const shown = overview;
  if (!shown || document.hidden || byId("learner").open) return;
  const next = await call("GET", address());
  if (overview !== shown) return;
  overview = next;
  showLearners();
}, REFRESH_MS);

fill(byId("tiles"), Object.keys(PROGRESS).map(tile));
byId("links").hidden = !tokens;
list(new URLSearchParams(location.search).get("class"));
