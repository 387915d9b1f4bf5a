// A text world, beside what the experience manager makes of it. The service keeps all of its state.

import { shiftInWords, tasteTable } from "../shared/charts.js";
import { byId, fill, html, isTyping, percent } from "../shared/dom.js";
import { complain, enter, path, stayConnected } from "../shared/session.js";
import { offerGrid, sharesChart } from "./charts.js";

const OTHER_WORLD = {
  station: ["town", "Try the town"],
  town: ["station", "Try a story that ends"],
};
const REFRESH_MS = 60_000;
const DOUBLE_CLICK = { milliseconds: 500, pixels: 24 };

const world = new URLSearchParams(location.search).get("world") ?? "station";
const { player } = await enter("Story", world);
const address = path`games/${world}/players/${player}/story`;
const socket = stayConnected(address, {}, show);
const otherTabs = new BroadcastChannel(address);
const drawn = new Map();
let lastClick;

function say(command) {
  const sent = socket.tell({ command });
  if (!sent && byId("problem").hidden) complain("Not connected, so that was not done.", address);
  return sent;
}

function show(message) {
  const { title, said, reply, log, scene, surroundings, over, liking } = message;
  byId("title").textContent = title;
  byId("goal").textContent = scene.goal ? `Goal: ${scene.goal}` : "";
  byId("carrying").textContent = scene.carrying.length
    ? `You carry: ${scene.carrying.join(", ")}.`
    : "";
  byId("ending").hidden = !over;
  byId("verdict").textContent = `${liking} What it has learned stays with you if you play again.`;
  redraw("surroundings", surroundings, () => surroundings);
  offer(scene.commands);
  showTaste(message);
  tell(log);
  if (said === undefined) return;
  otherTabs.postMessage("changed");
  dispatchEvent(new Event("played"));
  if (reply !== log.at(-1).reply) complain(reply, address);
}

/** Leave alone what has not changed, so that it keeps the focus and is not read out again. */
function redraw(id, content, draw) {
  const key = JSON.stringify(content);
  if (drawn.get(id) !== key) fill(byId(id), draw());
  drawn.set(id, key);
}

function tell(passages) {
  const shown = new Set([...byId("log").children].map(({ dataset }) => dataset.id));
  const unread = passages
    .filter(({ id }) => !shown.has(id))
    .map(({ id, said, reply, room, text }) =>
      html(
        "div",
        { "data-id": id },
        said && html("p", { class: "said" }, `› ${said}`),
        reply && reply.split("\n\n").map((paragraph) => html("p", {}, paragraph)),
        room && [html("h3", {}, room), html("p", {}, text)],
      ),
    );
  if (!unread.length) return;
  byId("log").append(...unread);
  // Go to the end, but not past the start of the newest passage.
  const top = unread.at(-1).offsetTop - byId("log").offsetTop;
  byId("text").scrollTop = byId("ending").hidden ? top : byId("text").scrollHeight;
}

function offer(commands) {
  const buttons = () => [...document.querySelectorAll(".commands button")];
  const place = buttons().indexOf(document.activeElement);
  const button = ({ text, kind, leads_to }, at) =>
    html(
      "button",
      { value: text },
      html("kbd", {}, at + 1),
      text,
      (leads_to ?? kind) && html("small", {}, leads_to ?? kind),
    );
  redraw("actions", commands, () => commands.map((it, at) => it.kind && button(it, at)));
  redraw("moves", commands, () => commands.map((it, at) => !it.kind && button(it, at)));
  if (place >= 0) (buttons()[place] ?? buttons().at(-1) ?? byId("typed")).focus();
}

function showTaste({ taste, liking, turns, shares, added, probe }) {
  const kinds = Object.keys(shares.at(-1)[1]);
  const shifts = taste.shifts.slice(-3);
  fill(byId("taste"), tasteTable(taste.estimate));
  fill(byId("liking"), liking);
  fill(byId("offers"), offerGrid(kinds, turns));
  fill(byId("probe"), doings(added, probe));
  fill(byId("shares"), sharesChart(kinds, shares, taste.shifts));
  redraw("shifts", shifts, () => shifts.map((shift) => html("p", {}, shiftInWords(shift))));
  byId("suspicion").textContent =
    `The chance that your taste has just changed: ${percent(taste.suspicion)}.`;
}

function doings(added, probe) {
  const favourites = added.filter((kind) => kind !== probe);
  const words = [
    favourites.length && `It has added “${favourites.join("”, “")}”, its best guess at your taste.`,
    probe && `It is probing with “${probe}”, to see whether you take it.`,
  ];
  return words.filter(Boolean).join(" ") || "It has added nothing to this turn.";
}

/** By the second click another command may lie under the pointer. A tap has no count of clicks. */
function isSecondClick({ detail, timeStamp, x, y }) {
  if (detail === 2) return true;
  const soon = lastClick && timeStamp - lastClick.timeStamp < DOUBLE_CLICK.milliseconds;
  return soon && Math.hypot(x - lastClick.x, y - lastClick.y) < DOUBLE_CLICK.pixels;
}

document.querySelector(".book").addEventListener("click", (event) => {
  const button = event.target.closest("button[value]");
  if (!button) return;
  if (event.detail) {
    // Not a key press. Left in focus, the button would be pressed again by Space or Enter.
    button.blur();
    if (isSecondClick(event)) return;
    lastClick = event;
  }
  say(button.value);
});

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  if (say(byId("typed").value)) byId("typed").value = "";
});

addEventListener("keydown", (event) => {
  if (/^\S$/u.test(event.key) && !isTyping(event)) byId("typed").focus();
});

// Catch up with play in another tab or on another device. This also keeps the socket open.
const refresh = () => socket.tell({});
otherTabs.onmessage = refresh;
addEventListener("focus", refresh);
setInterval(refresh, REFRESH_MS);

const [other, invitation] = OTHER_WORLD[world] ?? OTHER_WORLD.town;
fill(byId("other"), invitation).href = `story.html?world=${other}`;
if (matchMedia("(pointer: fine)").matches) byId("typed").focus({ preventScroll: true });
