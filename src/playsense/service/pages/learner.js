// One learner of a class: the curve, the taste, and what an instructor can do for them.

import { learningCurve, shiftInWords, tasteTable } from "./shared/charts.js";
import { byId, counted, fill, html, note } from "./shared/dom.js";
import { call, path, request } from "./shared/session.js";

export const PROGRESS = { mastered: "★", progressing: "▲", stuck: "■", "too early to tell": "○" };

export const progressLabel = (progress) =>
  html("span", { class: progress.replaceAll(" ", "-") }, `${PROGRESS[progress]} ${progress}`);

/** A plain link could not carry the token. */
export async function download(method, address, name) {
  const href = URL.createObjectURL(await (await request(method, address)).blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function openLearner(learner, overview, tokens, onChange) {
  const { player, name, progress, mastered_at } = learner;
  const inGame = (game, part) => call("GET", path`games/${game}/players/${player}/${part}`);
  const { games } = await call("GET", path`players/${player}`);
  const { matches } = await inGame(overview.plan.game, "history");
  const tastes = await Promise.all(
    Object.keys(games).map(async (it) => [it, await inGame(it, "taste")]),
  );
  const known = tastes.filter(([, { turns }]) => turns);
  const dialog = byId("learner");
  fill(
    dialog,
    html(
      "div",
      { class: "row" },
      html("h2", { class: "verdict", id: "learner-name" }, name || player),
      html("button", { onclick: () => dialog.close() }, "Close"),
    ),
    html(
      "p",
      {},
      progressLabel(progress),
      mastered_at && ` at match ${mastered_at}`,
      ` · id ${player}`,
    ),
    html("h2", {}, `Rating in ${overview.plan.game}, with its 90% interval`),
    matches.length
      ? learningCurve(matches, overview.goal, { width: 660, height: 220 })
      : note("No matches yet."),
    known.length ? known.map(tasteSection) : [html("h2", {}, "Taste"), note("No choices yet.")],
    actions(learner, overview, tokens, onChange),
  ).showModal();
}

const tasteSection = ([game, { turns, estimate, shifts }]) => [
  html("h2", {}, `Taste in ${game}, after ${counted(turns, "turn")}`),
  tasteTable(estimate),
  shifts.slice(-3).map((shift) => note(shiftInWords(shift))),
];

function actions({ player, group }, overview, tokens, onChange) {
  const [own, place] = [path`players/${player}`, path`classes/${overview.id}/learners/${player}`];
  const field = html("input", { value: group, maxlength: 128 });
  const link = html("p", { class: "note", role: "status" });
  const change = async (...sent) => {
    byId("learner").close();
    await request(...sent);
    onChange();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    change("PUT", place, { group: field.value.trim() });
  };
  const newLink = async () => {
    const { token } = await call("POST", `${own}/token`);
    link.textContent = new URL(`./#token=${token}`, location.href);
  };
  const erase = () =>
    confirm(`Erase all that is stored about ${player}, for good?`) && change("DELETE", own);
  const button = (text, onclick, style) =>
    html("button", { type: "button", class: style, onclick }, text);
  const form = html(
    "form",
    { class: "row", onsubmit },
    html("label", {}, "Group ", field),
    html("button", {}, "Move"),
    button("Export", () => download("GET", `${own}/export`, `${player}.json`)),
    tokens && button("New link", newLink),
    button("Remove from class", () => change("DELETE", place)),
    button("Erase", erase, "danger"),
  );
  return [form, link];
}
