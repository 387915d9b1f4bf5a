// The arena page: one connection a match. The server plays only while it hears from us.

import { byId, fill } from "../shared/dom.js";
import { showReport, verdict } from "../shared/report.js";
import { call, complain, connect, enter, path } from "../shared/session.js";
import { Controls } from "./controls.js";
import { SPECIALS, moveKeys, moveName, moveRows } from "./moves.js";
import { Stage, snapshot } from "./stage.js";

const FRAME_MS = 1000 / 60;
const HEARTBEAT_MS = 60;
const COUNTDOWN = [
  ["READY", 900],
  ["FIGHT", 500],
];

const { player } = await enter("Arena");
const seconds = Number(new URLSearchParams(location.search).get("seconds") ?? 60);
const canvas = byId("stage");

/** One of idle, starting, fighting, paused and judging. */
let phase = "idle";
let stage = new Stage(await call("GET", "arena"));
let socket, frames;
let [sentAt, tickedAt] = [0, 0];

const controls = new Controls({
  playing: () => phase !== "idle",
  change: () => send([controls.keys]),
  special(number) {
    const move = stage.setup.moves.find(({ name }) => name === Object.keys(SPECIALS)[number]);
    send([0, ...move.keys[stage.frame.fighters[0].facing], controls.keys]);
  },
  start: () => (phase === "fighting" ? pause() : begin()),
  pause: () => (phase === "paused" ? resume() : pause()),
  boxes: () => (stage.showsBoxes = !stage.showsBoxes),
});

function send(keys) {
  if (phase !== "fighting" || socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify({ keys }));
  sentAt = performance.now();
}

function enterPhase(next, curtain) {
  phase = document.body.dataset.phase = next;
  byId("curtain").hidden = !curtain;
  if (!curtain) return canvas.focus({ preventScroll: true });
  const [banner, status, button] = curtain;
  byId("banner").textContent = banner;
  byId("status").textContent = status;
  byId("begin").hidden = !button;
  byId("begin").firstChild.textContent = `${button} `;
  byId("begin").focus({ preventScroll: true });
}

function begin() {
  if (phase === "paused") return resume();
  if (phase !== "idle") return;
  complain("");
  byId("report").hidden = true;
  scrollTo(0, 0);
  enterPhase("starting");
  frames = [];
  socket = connect(path`games/arena/players/${player}/live`, { seconds }, (it) =>
    HANDLERS[it.type](it),
  );
  socket.onclose = () =>
    enterPhase("idle", [
      "Disconnected",
      "A match that is left counts for what it showed.",
      "Fight",
    ]);
}

function pause() {
  if (phase === "fighting")
    enterPhase("paused", ["Paused", "The match waits for two minutes.", "Go on"]);
}

function resume() {
  enterPhase("fighting");
  send([controls.keys]);
}

const HANDLERS = {
  warming: () =>
    enterPhase("starting", [
      "Warming up",
      "The first start compiles the game. It takes under a minute.",
    ]),

  async start(setup) {
    stage = Object.assign(new Stage(setup), { showsBoxes: stage.showsBoxes });
    enterPhase("starting");
    for (const [word, milliseconds] of COUNTDOWN) {
      stage.announcement = word;
      await new Promise((done) => setTimeout(done, milliseconds));
    }
    stage.announcement = "";
    if (phase === "starting") resume();
  },

  frame(frame) {
    frames.push(frame);
    stage.show(frame);
    if (!frame.over) return;
    stage.announcement = frame.fighters.some(({ hp }) => hp <= 0) ? "K.O." : "TIME";
    enterPhase("judging");
  },

  async report({ report }) {
    socket.onclose = null;
    await new Promise((done) => setTimeout(done, 1200));
    stage.announcement = "";
    enterPhase("idle", [verdict(report), "Your report is below.", "Fight again"]);
    await showReport(report, player, {
      again: begin,
      lead: healthGap(),
      timeOf,
      unit: "health",
      moment,
    });
    byId("report").scrollIntoView({ behavior: "smooth", block: "nearest" });
  },
};

const timeOf = (frame) => frame / 60;

function healthGap() {
  const gap = ({ fighters: [own, other] }) => Math.max(own.hp, 0) - Math.max(other.hp, 0);
  const points = frames
    .filter((it) => it.number % 6 === 0 || it.over)
    .map((it) => [timeOf(it.number), gap(it)]);
  return { title: "The health gap", caption: "seconds", points, least: 30 };
}

function moment({ turn, move, better, cost }) {
  const keys = moveKeys(stage.setup.moves.find(({ name }) => name === better));
  const picture = snapshot(stage.setup, frames, turn);
  picture.ariaHidden = true;
  return {
    picture,
    title: `${timeOf(turn).toFixed(1)} s: ${moveName(move)}`,
    words: `${moveName(better)}${keys && ` (${keys})`} was worth about ${Math.round(cost)} more health.`,
  };
}

function animate(now) {
  controls.poll();
  if (now - sentAt > HEARTBEAT_MS) send([]);
  if (phase !== "fighting" && phase !== "paused" && now - tickedAt > FRAME_MS - 3) {
    stage.tick();
    tickedAt = now;
  }
  const width = Math.round(Math.min(canvas.clientWidth * devicePixelRatio, 1920));
  if (canvas.width !== width) Object.assign(canvas, { width, height: (width * 9) / 16 });
  stage.draw(canvas);
  requestAnimationFrame(animate);
}

fill(byId("moves"), moveRows(stage.setup));
byId("begin").addEventListener("click", begin);
byId("begin").focus({ preventScroll: true });
addEventListener("blur", pause);
addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && !target.matches("a, button, input")) begin();
});
document.body.dataset.phase = phase;
requestAnimationFrame(animate);
