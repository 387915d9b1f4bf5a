// The arena page: one connection a match. The server plays only while it hears from us.

import { offerDifficulty } from "../shared/difficulty.js";
import { byId, fill, html } from "../shared/dom.js";
import { readReport, showReport, verdict } from "../shared/report.js";
import { complain, connect, enter, insist, path, sleep } from "../shared/session.js";
import { Controls } from "./controls.js";
import { SPECIALS, moveRows } from "./moves.js";
import { reportView } from "./review.js";
import { SpecialsBar } from "./specials.js";
import { Stage } from "./stage.js";

const FRAME_MS = 1000 / 60;
const HEARTBEAT_MS = 60;
const [HINT_MS, BUSY_HINT_MS] = [4000, 1000];
const SPECIAL_MS = 500; // a hint that comes so soon after a special is about that special
const LOOKS_MS = [300, 700, 2000, 4000, 8000, 15_000, 30_000]; // before each look for a lost match
const COUNTDOWN = [
  ["READY", 900],
  ["FIGHT", 500],
];

const { player } = await enter("Arena", "arena");
const seconds = Number(new URLSearchParams(location.search).get("seconds") ?? 60);
const canvas = byId("stage");
const target = await offerDifficulty("arena", player);
const unreported = `fight/${player}`; // in sessionStorage, so that it outlives a reload

/** One of idle, starting, fighting, paused and judging. */
let phase = "idle";
let stage = new Stage(await insist("GET", "arena"));
let socket, frames, hintTimer;
let [sentAt, tickedAt, specialAt] = [0, 0, 0];

const specials = new SpecialsBar(stage.setup, special);
const controls = new Controls({
  playing: () => phase !== "idle",
  change: () => send([controls.keys]),
  special,
  start: () => (phase === "fighting" ? pause() : begin()),
  pause: () => (phase === "paused" ? resume() : pause()),
  resign,
  boxes: () => (stage.showsBoxes = !stage.showsBoxes),
});

function send(keys) {
  if (phase === "fighting" && socket.tell({ keys })) sentAt = performance.now();
}

function special(number) {
  const move = stage.setup.moves.find(({ name }) => name === Object.keys(SPECIALS)[number]);
  send([0, ...move.keys[stage.frame.fighters[0].facing], controls.keys]);
  specialAt = performance.now();
}

function enterPhase(next, curtain) {
  phase = document.body.dataset.phase = next;
  byId("difficulty").disabled = phase !== "idle";
  byId("resign").hidden = phase !== "paused";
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
  sessionStorage.removeItem(unreported);
  scrollTo(0, 0);
  enterPhase("starting");
  frames = [];
  const hello = { seconds, target: target() };
  socket = connect(path`games/arena/players/${player}/live`, hello, (it) => HANDLERS[it.type](it));
  socket.onclose = () => {
    stage.announcement = "";
    if (frames.length) findLostMatch("Disconnected");
    else enterPhase("idle", ["Not started", "Nothing was put on your record.", "Try again"]);
  };
}

function pause() {
  if (phase === "fighting")
    enterPhase("paused", ["Paused", "The match waits for two minutes.", "Go on"]);
}

function resume() {
  enterPhase("fighting");
  send([controls.keys]);
}

function resign() {
  if (phase === "paused" && socket.tell({ resign: true })) enterPhase("judging");
}

const HANDLERS = {
  warming: () =>
    enterPhase("starting", [
      "Warming up",
      "The first start compiles the game. It takes under a minute.",
    ]),

  async start(setup) {
    const own = (stage = Object.assign(new Stage(setup), { showsBoxes: stage.showsBoxes }));
    enterPhase("starting");
    for (const [word, milliseconds] of COUNTDOWN) {
      if (phase === "starting") own.announcement = word;
      await sleep(milliseconds);
    }
    own.announcement = "";
    if (phase === "starting" && stage === own) resume();
  },

  frame(frame) {
    if (frames.push(frame) === 1) rememberMatch();
    stage.show(frame);
    if (frame.hint) showHint(frame.hint);
    stage.announcement = frame.next_round ? `ROUND ${frame.next_round}` : "";
    if (!frame.over) return;
    stage.announcement = frame.fighters.some(({ hp }) => hp <= 0) ? "K.O." : "TIME";
    enterPhase("judging");
  },

  async report({ report: { game, id } }) {
    socket.onclose = null;
    await sleep(stage.frame.over ? 1200 : 0);
    const report = await readReport(game, player, id).catch(() => null);
    if (!report) return findLostMatch("Over");
    await conclude(report, "Your report is below.");
    byId("report").scrollIntoView({ behavior: "smooth", block: "nearest" });
  },
};

function rememberMatch() {
  const { game, match } = stage.setup;
  sessionStorage[unreported] = JSON.stringify([game, match]);
}

/** Being busy is worth telling of only for a special, as plain attacks are often hammered. */
function showHint({ cause, words }) {
  if (cause === "busy" && performance.now() - specialAt > SPECIAL_MS) return;
  byId("hint").textContent = words;
  clearTimeout(hintTimer);
  hintTimer = setTimeout(() => fill(byId("hint")), cause === "busy" ? BUSY_HINT_MS : HINT_MS);
}

async function conclude(report, status) {
  sessionStorage.removeItem(unreported);
  stage.announcement = "";
  enterPhase("idle", [verdict(report), report.withheld ? "" : status, "Fight again"]);
  const again = html("button", { class: "primary", onclick: begin }, "Play again");
  await showReport(report, player, reportView(stage.setup, frames), again);
}

/** Only the record can say what a match that was cut short counted for. */
async function findLostMatch(banner) {
  const sought = sessionStorage[unreported];
  const [game, id] = JSON.parse(sought);
  enterPhase("idle", [banner, "Finding out what that match counted for…", "Fight"]);
  for (const milliseconds of LOOKS_MS) {
    await sleep(milliseconds);
    const report = await readReport(game, player, id).catch(() => null);
    if (sessionStorage[unreported] !== sought) return;
    if (report)
      return conclude(report, report.counted ? "It counts. See below." : "It does not count.");
    if (milliseconds > 1000) byId("status").textContent = "That match has not reached your record.";
  }
  sessionStorage.removeItem(unreported);
}

function animate(now) {
  controls.poll();
  if (document.body.dataset.connection === "away") pause();
  if (now - sentAt > HEARTBEAT_MS) send([]);
  if (phase !== "fighting" && phase !== "paused" && now - tickedAt > FRAME_MS - 3) {
    stage.tick();
    tickedAt = now;
  }
  const width = Math.round(Math.min(canvas.clientWidth * devicePixelRatio, 1920));
  if (canvas.width !== width) Object.assign(canvas, { width, height: (width * 9) / 16 });
  stage.draw(canvas);
  specials.show(stage.frame.fighters[0].energy);
  requestAnimationFrame(animate);
}

fill(byId("moves"), moveRows(stage.setup));
for (const action of [begin, pause, resign]) byId(action.name).addEventListener("click", action);
byId("begin").focus({ preventScroll: true });
addEventListener("blur", pause);
addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && !target.matches("a, button, dialog, dialog *")) begin();
});
document.body.dataset.phase = phase;
requestAnimationFrame(animate);
if (sessionStorage[unreported]) findLostMatch("Interrupted");
