// Connect Four. The server says what is legal and who has won; this only stacks the discs.

import { byId, fill, html, isTyping } from "./shared/dom.js";
import { showReport, verdict } from "./shared/report.js";
import { call, complain, enter, path } from "./shared/session.js";

const [ROWS, COLUMNS] = [6, 7];
const FALL_MS = 380;

const { player } = await enter("Connect Four");
const address = path`games/connect-four/players/${player}/matches`;
const buttons = Array.from({ length: COLUMNS }, (_, column) =>
  html("button", { class: "column", onclick: () => drop(column) }),
);
let match;
let busy = false;

/** For each column, from the bottom, the turns on which its discs were played. */
const stacks = (moves) =>
  buttons.map((_, column) => [...moves.keys()].filter((turn) => moves[turn] === column));

const owner = (turn) => (turn % 2 === match.player_side ? "yours" : "theirs");

function holes(stack, last, style) {
  return Array.from({ length: ROWS }, (_, row) => {
    const turn = stack[ROWS - 1 - row];
    const disc =
      turn != null && html("i", { class: `disc ${owner(turn)} ${turn === last ? style : ""}` });
    return html("span", { class: "hole" }, disc);
  });
}

function draw(moves) {
  stacks(moves).forEach((stack, column) => {
    const contents = stack.map(owner).join(", ") || "empty";
    fill(buttons[column], holes(stack, moves.length - 1, "marked falling"), column + 1);
    buttons[column].ariaLabel = `Column ${column + 1}, from the bottom: ${contents}`;
  });
}

async function exchange(work) {
  if (busy) return;
  busy = byId("board").ariaBusy = true;
  complain("");
  try {
    await work();
  } finally {
    busy = byId("board").ariaBusy = false;
  }
}

const start = (first) =>
  exchange(async () => {
    byId("report").hidden = true;
    match = await call("POST", address, { first });
    draw(match.moves);
    buttons[3].focus();
    await announce();
  });

function drop(column) {
  if (!match?.legal.includes(column)) return;
  exchange(async () => {
    const shown = [...match.moves, column];
    draw(shown);
    byId("status").textContent = "The opponent is thinking…";
    const fallen = new Promise((done) => setTimeout(done, FALL_MS));
    try {
      match = await call("POST", `${address}/${match.id}/moves`, {
        turn: match.turn,
        move: column,
      });
      await fallen;
    } finally {
      if (match.moves.length !== shown.length) draw(match.moves);
      await announce();
    }
  });
}

async function announce() {
  const { moves, report } = match;
  const replied = moves.length && owner(moves.length - 1) === "theirs";
  const reply = replied ? `The opponent played column ${moves.at(-1) + 1}. ` : "";
  byId("status").textContent =
    reply + (report ? `${verdict(report)}. Your report is below.` : "Your move.");
  if (!report) return;
  const outlook = report.decisions.map(({ turn, lead, trade }) => [turn + 1, -(lead + trade)]);
  const points = [
    [0, 0],
    ...outlook.filter(([turn]) => turn < moves.length),
    [moves.length, 2 * report.result - 1],
  ];
  await showReport(report, player, {
    again: () => start(match.player_side ? "player" : "opponent"),
    lead: { title: "Who was winning", caption: "discs played", points, least: 1 },
    timeOf: (turn) => turn,
    unit: "value",
    moment,
  });
}

function moment({ turn, move, better, cost }) {
  const columns = stacks(match.moves.slice(0, turn + 1)).map((stack, column) =>
    html(
      "div",
      { class: column === better ? "column better" : "column" },
      holes(stack, turn, "marked"),
    ),
  );
  return {
    picture: html("div", { class: "board", "aria-hidden": true }, columns),
    title: `Disc ${turn + 1}: column ${move + 1}`,
    words: `Column ${better + 1} was better, by about ${Math.round(50 * cost)}% of a win.`,
  };
}

addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  const [place, step] = [
    buttons.indexOf(event.target),
    { ArrowLeft: -1, ArrowRight: 1 }[event.key],
  ];
  if (step && place >= 0) buttons.at((place + step) % COLUMNS).focus();
  if (/^[1-7]$/.test(event.key)) drop(event.key - 1);
});
byId("first").addEventListener("click", () => start("player"));
byId("second").addEventListener("click", () => start("opponent"));
fill(byId("board"), buttons);
start("player");
