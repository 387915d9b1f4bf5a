// What a game's page adds for a participant: their progress, the questions and the thanks.

import { insist, path } from "../shared/connection.js";
import { fill, html, note, openDialog } from "../shared/dom.js";

const LONGEST_ANSWER = 2000;

/** A page fires "played" on the window after each match, or each turn of a story. */
export function takePart(game, player) {
  const address = path`games/${game}/players/${player}/experiment`;
  const place = html("span", { class: "note", role: "status" });
  let thanked = false;

  async function catchUp() {
    const progress = await insist("GET", address);
    if (!progress) return;
    const { matches, questions, thanks } = progress;
    showProgress(progress, place);
    if (Object.keys(questions).length) {
      const answers = await ask(questions);
      await insist("POST", `${address}/answers`, { match: matches, answers });
    }
    if (thanks && !thanked) thank(thanks, player);
    thanked ||= Boolean(thanks);
  }

  document.head.append(html("link", { rel: "stylesheet", href: "experiment/experiment.css" }));
  let latest = Promise.resolve();
  const queue = () => (latest = latest.catch(() => {}).then(catchUp));
  addEventListener("played", queue);
  queue();
}

function showProgress({ title, by_link, matches, matches_wanted, turns_a_match, thanks }, place) {
  const unit = turns_a_match ? "part" : "match";
  const count = thanks ? "finished" : matches_wanted && `${unit} ${matches + 1} of ${matches_wanted}`;
  document.body.classList.add("taking-part");
  const nav = document.querySelector("nav");
  const otherGames = nav.querySelectorAll("a:not([href='player.html'])");
  if (by_link) otherGames.forEach((link) => link.remove());
  nav.prepend(fill(place, count ? `${title}: ${count}` : title));
}

function field(name, { text, scale, low, high }) {
  const option = (_, at) =>
    html("label", {}, html("input", { type: "radio", name, value: at + 1 }), at + 1);
  return html(
    "fieldset",
    {},
    html("legend", {}, text),
    scale
      ? html("div", { class: "row" }, note(low), Array.from({ length: scale }, option), note(high))
      : html("textarea", { name, "aria-label": text, rows: 3, maxlength: LONGEST_ANSWER }),
  );
}

/** Resolves to the answers. Closing the dialog sends whatever has been filled in. */
function ask(questions) {
  const entries = Object.entries(questions);
  const form = html(
    "form",
    // The focus rests on the form, so a key that is still held from the match answers nothing.
    { method: "dialog", class: "questions", tabindex: -1, autofocus: "" },
    entries.map(([, question], at) => field(`q${at}`, question)),
    html("p", { class: "row" }, html("button", { class: "primary" }, "Send")),
    note("You may leave any question out."),
  );
  const dialog = openDialog("A few questions", form);
  const answer = ([name, { scale }], at) => {
    const given = new FormData(form).get(`q${at}`);
    return [name, scale && given ? Number(given) : given?.trim()];
  };
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(Object.fromEntries(entries.map(answer)))),
  );
}

function thank(thanks, player) {
  const close = html("form", { method: "dialog" }, html("button", {}, "Close"));
  openDialog("Thank you", html("p", {}, thanks), note(`Your id is ${player}.`), close);
}
