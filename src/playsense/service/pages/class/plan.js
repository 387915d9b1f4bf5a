// The game, the goal and the groups' targets. The form shows the saved plan under what was typed.

import { figure } from "../shared/charts.js";
import { byId, fill, html, percent } from "../shared/dom.js";
import { arrange, attempt, cell, offer, say } from "./parts.js";
import { change, gameOf, load, onShow, state } from "./state.js";

const OTHER_GAME = "/"; // which no game's name can be
const [NO_GOAL, RATING, BOT] = ["", "rating", "bot:"];
const USUAL_RATE = "70";

const [game, other, goal, rate, rating] = ["game", "other", "goal", "rate", "rating"].map(byId);
const status = byId("plan-status");
const groupRows = new Map();

/** What has been typed and not saved, and the plan as it was `seen` then. A reload keeps it. */
let draft;
const draftKey = () => `draft of ${state.overview.id}`;

function keep(next) {
  draft = next;
  if (draft) sessionStorage.setItem(draftKey(), JSON.stringify(draft));
  else sessionStorage.removeItem(draftKey());
  byId("discard").hidden = !draft;
  say(status, draft ? "Not saved yet." : "");
}

const edit = (parts) => keep({ seen: state.overview.plan, ...draft, ...parts });

function goalFields(text) {
  const [, share, bot] = text?.match(/^\s*([\d.]+)\s*%\s*:(.+)/) ?? [];
  if (bot) return { kind: BOT + bot.trim().toLowerCase(), rate: share, rating: "" };
  return { kind: text ? RATING : NO_GOAL, rate: USUAL_RATE, rating: text?.trim() ?? "" };
}

function goalText({ kind, rate, rating }) {
  if (kind === NO_GOAL) return null;
  return kind === RATING ? `${+rating}` : `${+rate}%:${kind.slice(BOT.length)}`;
}

function setField(field, value, shown = true) {
  // A half-typed number reads as "", and must not be wiped.
  if (field.value !== value) field.value = value;
  field.parentNode.hidden = field.disabled = !shown;
  field.required = true;
}

function draw() {
  const { plan, groups } = state.overview;
  const chosen = draft?.game ?? { choice: plan.game, other: "" };
  const games = state.games.map(({ id, title }) => [id, title]);
  if (!gameOf(plan.game)) games.push([plan.game, `${plan.game} (no matches yet)`]);
  offer(game, [...games, [OTHER_GAME, "Another game…"]], chosen.choice);
  setField(other, chosen.other, chosen.choice === OTHER_GAME);

  const aim = draft?.goal ?? goalFields(plan.goal);
  const bots = Object.entries(gameOf(chosen.choice)?.bots ?? {}).map(([name, elo]) => [
    BOT + name.toLowerCase(),
    `Beat the ${name} bot (${figure(elo)})`,
  ]);
  if (aim.kind.startsWith(BOT) && !bots.some(([kind]) => kind === aim.kind)) {
    bots.push([aim.kind, `Beat ${aim.kind.slice(BOT.length)}`]);
  }
  offer(goal, [[NO_GOAL, "No goal"], ...bots, [RATING, "Reach a rating"]], aim.kind);
  setField(rate, aim.rate, aim.kind.startsWith(BOT));
  setField(rating, aim.rating, aim.kind === RATING);
  arrange(byId("groups"), groups.map(groupRow));
}

function groupRow({ group, target, score, learners, rating, mastered, matches_to_mastery }) {
  if (!groupRows.has(group)) groupRows.set(group, newGroupRow(group));
  const row = groupRows.get(group);
  const typed = new Map(draft?.targets).get(group);
  const [field, value] = [row.querySelector("input"), typed ?? inPercent(target)];
  if (field.value !== value) field.value = value;
  const mean = figure(rating, state.overview.unit);
  [percent(score), learners, mean, mastered, matches_to_mastery ?? "–"].forEach((it, at) =>
    fill(row.cells[2 + at], it),
  );
  return row;
}

const inPercent = (share) => (share == null ? "" : `${+(100 * share).toFixed(4)}`);

function newGroupRow(group) {
  const name = group || "No group";
  const field = html("input", {
    type: "number",
    min: 1,
    max: 99,
    step: "any",
    placeholder: "50",
    "aria-label": `Target win rate of ${name}, in percent`,
    oninput: () => edit({ targets: [...new Map(draft?.targets).set(group, field.value)] }),
  });
  const styles = ["number", "number", "number extra", "number", "number extra"];
  const figures = styles.map((style) => cell("", style));
  return html("tr", {}, cell(name, "words"), cell([field, " %"]), figures);
}

const editGoal = (kind = goal.value) =>
  edit({ goal: { kind, rate: rate.value, rating: rating.value } });

game.oninput = other.oninput = () => {
  edit({ game: { choice: game.value, other: other.value } });
  const hasBots = Object.keys(gameOf(game.value)?.bots ?? {}).length;
  if (goal.value.startsWith(BOT) && !hasBots) editGoal(RATING);
  draw();
};

goal.oninput =
  rate.oninput =
  rating.oninput =
    () => {
      editGoal();
      draw();
    };

byId("discard").onclick = () => {
  keep(null);
  draw();
};

function changes({ seen, game, goal, targets = [] }) {
  return {
    seen,
    game: game && (game.choice === OTHER_GAME ? game.other.trim() : game.choice),
    goal: goal && goalText(goal),
    targets: Object.fromEntries(targets.map(([group, it]) => [group, it ? it / 100 : null])),
  };
}

byId("plan").onsubmit = attempt(status, async () => {
  const sent = draft;
  if (!sent) return say(status, "There is nothing new to save.");
  try {
    await change("/plan", changes(sent));
  } catch (error) {
    if (error.status !== 409) throw error;
    await load();
    edit({ seen: state.overview.plan });
    throw new Error(`${error.message} Save again to replace it, or discard your changes.`);
  }
  if (draft !== sent) return draft && edit({ seen: state.overview.plan });
  keep(null);
  draw();
  say(status, "Saved.");
});

onShow((_, another) => {
  if (another) {
    groupRows.clear();
    keep(JSON.parse(sessionStorage.getItem(draftKey())));
  }
  draw();
});
