// Where an experiment's link leads: the consent page, and then the game.

import { byId, fill, html, note } from "../shared/dom.js";

const code = location.hash.slice(1);
const remembered = `participant/${code}`; // so that the same browser stays the same player
const show = (title, ...content) =>
  fill(byId("join"), html("section", { class: "card" }, html("h1", {}, title), content));
const button = (words, onclick, primary) =>
  html("button", { class: primary ? "primary" : null, onclick }, words);
const row = (...buttons) => html("p", { class: "row" }, buttons);

async function post(address, fields) {
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify({ code, ...fields });
  const response = await fetch(address, { method: "POST", headers, body }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  const reason = answer?.detail ?? "The service is not answering.";
  show("That did not work", html("p", {}, reason), row(button("Try again", reload)));
  return new Promise(() => {});
}

const reload = () => location.reload();
addEventListener("hashchange", reload);

const { title, consent, page } = await post("invitation");
const play = ({ token }) => location.assign(`${page}#token=${token}`);

async function join({ target }) {
  target.disabled = true;
  const participant = await post("join", { consents: true });
  localStorage[remembered] = JSON.stringify(participant);
  welcomeBack(participant); // for the browser's Back button
  play(participant);
}

function invite() {
  const decline = () => show(title, html("p", {}, "You have not joined, and nothing was kept."));
  const paragraphs = consent.split(/\n\s*\n/).filter((it) => it.trim());
  show(
    title,
    paragraphs.map((it) => html("p", {}, it)),
    consent
      ? row(button("I agree, and take part", join, true), button("No, thank you", decline))
      : row(button("Take part", join, true)),
  );
}

function welcomeBack(participant) {
  show(
    title,
    html("p", {}, "You have joined as ", html("strong", {}, participant.player), "."),
    row(
      button("Go on", () => play(participant), true),
      button("I am someone else", invite),
    ),
    note("Please take part only once."),
  );
}

if (localStorage[remembered]) welcomeBack(JSON.parse(localStorage[remembered]));
else invite();
