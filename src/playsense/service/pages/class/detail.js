// One learner of a class: how they stand, what to do next, and what an instructor can change.

import { figure, learningCurve, shiftInWords, tasteTable } from "../shared/charts.js";
import { byId, confirmed, counted, fill, html, note, openDialog } from "../shared/dom.js";
import { call, download, path, request } from "../shared/session.js";
import { attempt, button, dayInWords, groupField, labelled, nameOf } from "./parts.js";
import { LINK_WARNING, say, statusLabel, statusLine, statusOf, textField, typed } from "./parts.js";
import { address, gameOf, load, state } from "./state.js";

const heading = (text) => html("h2", {}, text);

export async function openLearner(player) {
  const place = address(path`/learners/${player}`);
  const detail = await call("GET", place);
  if (document.querySelector("dialog")) return; // a double click has opened it already
  const tastes = html("div");
  const dialog = openDialog(
    nameOf(detail.learner),
    button("Close", () => dialog.close(), "close"),
    standing(detail),
    tastes,
    actions(detail.learner, place, () => dialog.close()),
  );
  dialog.classList.add("broad");
  fill(tastes, await tasteSections(player));
}

function standing({ learner, curve, summary, mistakes, next_step }) {
  const { roster_id, mastered_at, last_played, matches, rating } = learner;
  const { plan, goal, unit } = state.overview;
  const time = new Date(last_played).toLocaleString([], {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const size = { width: Math.min(660, innerWidth - 60), height: 200 };
  return [
    html(
      "p",
      {},
      statusLabel(statusOf(learner)),
      mastered_at && ` at match ${mastered_at}`,
      ` · id ${roster_id} · ${counted(matches, "match", "matches")}`,
      last_played && ` · last played ${dayInWords(last_played)} (${time})`,
    ),
    heading("Next step"),
    html("p", {}, next_step),
    mistakes.length > 0 && [
      heading("Recurring mistakes"),
      html("ul", {}, mistakes.map(mistakeItem)),
    ],
    curve.length > 0 && [
      heading(`Rating in ${gameOf(plan.game)?.title ?? plan.game}, with its 90% interval`),
      html("p", {}, html("b", {}, figure(rating.elo, unit)), summary && ` · ${summary}`),
      learningCurve(curve, goal, size),
    ],
  ];
}

const mistakeItem = ({ why, practice, seen_in, matches }) =>
  html(
    "li",
    {},
    `“This move ${why}”, in ${seen_in} of their last ${matches} matches.`,
    note(practice),
  );

async function tasteSections(player) {
  const { games } = await call("GET", path`players/${player}`);
  const section = async (game) => {
    const taste = await call("GET", path`games/${game}/players/${player}/taste`);
    return (
      taste.turns > 0 && [
        heading(`Taste in ${game}, after ${counted(taste.turns, "turn")}`),
        tasteTable(taste.estimate),
        taste.shifts.slice(-3).map((shift) => note(shiftInWords(shift))),
      ]
    );
  };
  return Promise.all(Object.keys(games).map(section));
}

function actions(learner, place, close) {
  const [own, who] = [path`players/${learner.player}`, nameOf(learner)];
  const [status, name] = [statusLine(), textField(learner.name)];
  const [group, groupLabel] = groupField(learner.group);
  const change = async (outcome, ...sent) => {
    await request(...sent);
    close();
    await load();
    say(byId("roster-status"), outcome);
  };
  // Only what was changed here is sent, so what another tab has changed stays.
  const save = () => {
    const fields = Object.entries({ name: typed(name), group: typed(group) });
    const edits = fields.filter(([part, value]) => value !== learner[part]);
    if (!edits.length) return close();
    return change(`Saved ${typed(name) || who}.`, "PUT", place, Object.fromEntries(edits));
  };
  const remove = async () => {
    const question = `Remove ${who} from ${state.overview.id}?`;
    const effects = `Their link stops working. Their record stays, under the id ${learner.player}.`;
    if (await confirmed(question, effects, "Remove"))
      await change(`Removed ${who}.`, "DELETE", place);
  };
  const erase = async () => {
    const effects = `All that is stored under the id ${learner.player}, in every class and game, is deleted for good.`;
    if (await confirmed(`Erase ${who}?`, effects, "Erase"))
      await change(`Erased ${who}.`, "DELETE", own);
  };
  const newLink = async () => {
    const question = `Make a new link for ${who}?`;
    const effects = `Their earlier link stops working.${LINK_WARNING}`;
    if (!(await confirmed(question, effects, "Make link"))) return;
    const { token } = await call("POST", `${own}/token`);
    const link = textField(new URL(`./#token=${token}`, location.href), { readonly: "" });
    fill(status, html("span", { class: "fields" }, labelled("Send them this link", link)));
    link.select();
  };
  const saveRecord = () => download("GET", `${own}/export`, `${learner.player}.json`);
  return [
    heading("On the roster"),
    html(
      "form",
      { class: "row fields", onsubmit: attempt(status, save) },
      labelled("Name", name),
      groupLabel,
      html("button", { class: "primary" }, "Save"),
    ),
    html(
      "p",
      { class: "row" },
      state.tokens && button("New link", attempt(status, newLink)),
      button("Export", attempt(status, saveRecord)),
      button("Remove from class", attempt(status, remove)),
      button("Erase", attempt(status, erase), "danger"),
    ),
    status,
  ];
}
