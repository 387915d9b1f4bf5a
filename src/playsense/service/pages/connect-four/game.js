// The Connect Four page. The game lives on the server, so any tab can show it and go on with it.

import { offerDifficulty } from "../shared/difficulty.js";
import { byId, confirmed, fill, html, isTyping } from "../shared/dom.js";
import { readReport, showReport, verdict } from "../shared/report.js";
import { enter, insist, onReconnect, path, sleep } from "../shared/session.js";
import { COLUMNS, holes, owner, reportView, stack } from "./board.js";

const GAME = "connect-four";
const FALL_MS = 380;
const OUT_OF_DATE = [404, 409, 422]; // the match was replaced, has moved on, or is over

const { player } = await enter("Connect Four", GAME);
const address = path`games/${GAME}/players/${player}/matches`;
const otherTabs = new BroadcastChannel(address);
const buttons = COLUMNS.map((it) => html("button", { class: "column", onclick: () => drop(it) }));
let match;
let busy = false;

const isUnderWay = (it) => it?.turn > 0 && !it.report;
const readLatest = () => insist("GET", `${address}/latest`);
const firstMover = () => (match?.player_side ? "opponent" : "player");

function draw(position, last = "marked falling") {
  for (const column of COLUMNS) {
    const discs = stack(position.moves, column).map((turn) => owner(turn, position.player_side));
    fill(buttons[column], holes(position, column, last), column + 1);
    buttons[column].ariaLabel =
      `Column ${column + 1}, from the bottom: ${discs.join(", ") || "empty"}`;
  }
}

async function show(next, news = "") {
  const { moves, player_side, report } = (match = next);
  const replied = moves.length > 0 && owner(moves.length - 1, player_side) === "theirs";
  draw(match, replied ? "marked falling" : "marked");
  const reply = replied ? `The opponent played column ${moves.at(-1) + 1}. ` : "";
  const below = report?.withheld ? "" : " Your report is below.";
  byId("status").textContent =
    news + (report ? `${verdict(report)}.${below}` : `${reply}Your move.`);
  byId("resign").hidden = !isUnderWay(match);
  byId("starts").hidden = byId("difficulty").disabled = isUnderWay(match);
  byId("report").hidden = true;
  if (!report) return;
  const [told] = await Promise.all([readReport(GAME, player, report.id), sleep(FALL_MS)]);
  if (match !== next) return;
  draw(told.course ?? match, "marked");
  const onclick = () => start(player_side ? "player" : "opponent");
  const again = html("button", { class: "primary", onclick }, "Play again");
  await showReport(told, player, reportView, again);
}

/** Show the match that `change` gives, or the server's if this tab's was out of date. */
async function exchange(change) {
  if (busy) return;
  busy = byId("board").ariaBusy = true;
  try {
    await show(await change());
    otherTabs.postMessage("changed");
  } catch (error) {
    if (!match || !OUT_OF_DATE.includes(error.status)) {
      if (match) await show(match);
      throw error;
    }
    const latest = (await readLatest()) ?? (await create("player"));
    await show(latest, "The game had moved on elsewhere. ");
  } finally {
    busy = byId("board").ariaBusy = false;
  }
}

async function catchUp() {
  if (busy || document.hidden) return;
  const [shown, latest] = [match, await readLatest()];
  const changed = latest && JSON.stringify(latest) !== JSON.stringify(shown);
  if (changed && !busy && match === shown) await show(latest);
}

const create = (first) => insist("POST", address, { first, target: target() });

/** A game that is under way elsewhere is taken up, since starting another would leave it. */
const restart = (first) =>
  exchange(async () => {
    const latest = await readLatest();
    return isUnderWay(latest) ? latest : create(first);
  });

async function start(first) {
  await restart(first);
  buttons[3].focus();
}

function drop(column) {
  if (!match?.legal.includes(column)) return;
  exchange(async () => {
    draw({ ...match, moves: [...match.moves, column] });
    byId("status").textContent = "The opponent is thinking…";
    const sent = insist("POST", `${address}/${match.id}/moves`, { turn: match.turn, move: column });
    return (await Promise.all([sent, sleep(FALL_MS)]))[0];
  });
}

async function resign() {
  const { id } = match;
  if (await confirmed("Give up this game?", "It counts as a loss.", "Give up"))
    await exchange(() => insist("POST", `${address}/${id}/resign`));
}

const target = await offerDifficulty(GAME, player, () => match?.report || restart(firstMover()));

addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  const [place, step] = [
    buttons.indexOf(event.target),
    { ArrowLeft: -1, ArrowRight: 1 }[event.key],
  ];
  if (step && place >= 0) buttons.at((place + step) % COLUMNS.length).focus();
  if (/^[1-7]$/.test(event.key)) drop(event.key - 1);
});
byId("first").addEventListener("click", () => start("player"));
byId("second").addEventListener("click", () => start("opponent"));
byId("resign").addEventListener("click", resign);
otherTabs.addEventListener("message", catchUp);
document.addEventListener("visibilitychange", catchUp);
onReconnect(catchUp);
fill(byId("board"), buttons);
draw({ moves: [] });
buttons[3].focus({ preventScroll: true });
await exchange(async () => (await readLatest()) ?? create("player"));
