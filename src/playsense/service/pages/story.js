// A text world, beside what the experience manager makes of it.

import { plot, shiftInWords, tasteTable, trace } from "./shared/charts.js";
import { byId, fill, html, percent, svg } from "./shared/dom.js";
import { complain, connect, enter, path } from "./shared/session.js";

const TURNS_SHOWN = 26;
const DASHES = ["", "7 3", "2 3", "10 3 2 3", "4 6", "14 4"];

const { player } = await enter("Story");
const world = new URLSearchParams(location.search).get("world") ?? "town";
const [turns, estimates] = [[], new Map()];
let room;
let offered = [];
let said = "";

const socket = connect(path`games/${world}/players/${player}/story`, {}, show);
socket.onclose = () => {
  if (byId("problem").hidden)
    complain("The connection has closed. Reload to go on: your taste is kept.");
};

function say(command) {
  if (said) return;
  said = command;
  byId("commands").ariaBusy = true;
  socket.send(JSON.stringify({ command }));
}

function show({ title, reply, scene, turn, added, probe, taste }) {
  if (title) byId("title").textContent = title;
  if (turn) turns.push(turn);
  estimates.set(taste.turns, taste.estimate);
  offer(scene.commands);
  tell(reply, scene);
  const kinds = Object.keys(taste.estimate);
  fill(byId("taste"), tasteTable(taste.estimate));
  fill(byId("offers"), offerGrid(kinds));
  fill(byId("probe"), doings(added, probe));
  fill(byId("shares"), sharesChart(kinds, taste.shifts));
  byId("suspicion").textContent =
    `The chance of a shift that it has yet to announce: ${percent(taste.suspicion)}.`;
  const shifts = taste.shifts.slice(-3).map((shift) => html("p", {}, shiftInWords(shift)));
  const latest = JSON.stringify(taste.shifts.slice(-3)); // the last one may have been corrected
  if (byId("shifts").dataset.shown !== latest) {
    fill(byId("shifts"), shifts);
    byId("shifts").dataset.shown = latest;
  }
}

function tell(reply, { room: now, text, goal, carrying, locked }) {
  const arrival = now !== room && [html("h3", {}, now), html("p", {}, text)];
  const log = byId("log");
  log.append(
    html(
      "div",
      {},
      said && html("p", { class: "said" }, `› ${said}`),
      html("p", {}, reply),
      arrival,
    ),
  );
  [room, said] = [now, ""];
  const doors = Object.entries(locked).map(([way, door]) => `The ${door} (${way}) is locked.`);
  const facts = [
    `${now}.`,
    goal && `Goal: ${goal}`,
    carrying.length && `You carry: ${carrying.join(", ")}.`,
  ];
  byId("facts").textContent = [...facts, ...doors].filter(Boolean).join(" ");
  requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
}

function offer(commands) {
  offered = commands;
  const place = [...byId("commands").children].indexOf(document.activeElement);
  const buttons = commands.map(({ text, kind, leads_to }, at) =>
    html(
      "button",
      { onclick: () => say(text) },
      html("kbd", {}, at + 1),
      text,
      html("small", {}, leads_to ?? kind),
    ),
  );
  fill(byId("commands"), buttons).ariaBusy = false;
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)].focus();
}

function doings(added, probe) {
  const favourites = added.filter((kind) => kind !== probe);
  const words = [
    favourites.length && `It has added “${favourites.join("”, “")}”, as you seem to like that.`,
    probe && `It is probing with “${probe}”, to see whether you take it.`,
  ];
  return words.filter(Boolean).join(" ") || "It has added nothing to this turn.";
}

function offerGrid(kinds) {
  const recent = turns.slice(-TURNS_SHOWN);
  const mark = ({ offered, chosen, probe }, kind, x, y) => {
    const look = {
      stroke: "currentColor",
      "stroke-width": 1.5,
      fill: chosen === kind ? "currentColor" : "none",
    };
    if (probe === kind) return svg("path", { d: `M${x} ${y - 6} l6 6 l-6 6 l-6 -6Z`, ...look });
    return offered.includes(kind) && svg("circle", { cx: x, cy: y, r: 4.5, ...look });
  };
  const rows = kinds.map((kind, row) => {
    const y = 10 + 20 * row;
    return svg(
      "g",
      { class: `kind-${row}` },
      svg("text", { y: y + 4 }, kind),
      svg("line", { class: "grid", x1: 56, x2: 480, y1: y, y2: y }),
      recent.map((turn, at) => mark(turn, kind, 66 + 16.3 * at, y)),
    );
  });
  const taken = recent.map(({ chosen }) => chosen ?? "nothing").join(", ");
  const label = `Taken on the latest turns: ${taken || "none yet"}`;
  return svg(
    "svg",
    { viewBox: `0 0 480 ${20 * kinds.length}`, role: "img", "aria-label": label },
    rows,
  );
}

function sharesChart(kinds, shifts) {
  const seen = [...estimates];
  const [first, last] = [seen[0][0], seen.at(-1)[0]];
  const latest = (kind) => seen.at(-1)[1][kind].mean;
  const options = {
    across: [first, Math.max(last, first + 10)],
    up: [0, 1],
    spell: percent,
    caption: "turns",
  };
  return plot(
    { label: "Each kind's share, turn by turn", width: 480, height: 170, right: 50, ...options },
    (x, y) => {
      let below = Infinity;
      const lines = kinds
        .toSorted((a, b) => latest(a) - latest(b))
        .map((kind) => {
          const [number, points] = [
            kinds.indexOf(kind),
            seen.map(([turn, shares]) => [turn, shares[kind].mean]),
          ];
          below = Math.min(y(latest(kind)) + 4, below - 12);
          return svg(
            "g",
            { class: `kind-${number}` },
            svg("polyline", {
              class: "line",
              "stroke-dasharray": DASHES[number],
              points: trace(points, x, y),
            }),
            svg("text", { class: "solid", x: x(last) + 6, y: below }, kind),
          );
        });
      const marks = shifts
        .filter(({ turn }) => turn >= first)
        .map(({ turn }) => [
          svg("line", { class: "goal", x1: x(turn), x2: x(turn), y1: y(0), y2: y(1) }),
          svg(
            "text",
            { class: "strong", x: x(turn), y: y(1) - 3, "text-anchor": "middle" },
            "shift",
          ),
        ]);
      return [lines, marks];
    },
  );
}

byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = byId("typed").value;
  say(offered[typed - 1]?.text ?? typed);
  byId("typed").value = "";
});
byId("typed").focus({ preventScroll: true });
