// Taste chooses the puzzles on offer, and a Difficulty for each puzzle chooses its level.
//
//   playsense build web --out examples/web/playsense
//   python -m http.server 8081 --bind 127.0.0.1 --directory examples/web
import { load } from "./playsense/playsense-core.js";
import { PUZZLES, shuffled } from "./puzzles.js";

const KINDS = Object.keys(PUZZLES);
const SAVE = "quick-wits";
const SECONDS_TO_ANSWER = 7;

const { Difficulty, Taste } = await load();
const element = (id) => document.getElementById(id);

function newPlayer() {
  const levels = KINDS.map(() => new Difficulty([1, 20], { target: 0.75 }));
  return { taste: new Taste(KINDS), levels };
}

function savedPlayer() {
  try {
    const { taste, levels } = JSON.parse(localStorage.getItem(SAVE));
    return { taste: Taste.fromJSON(taste), levels: KINDS.map((_, at) => Difficulty.fromJSON(levels[at])) };
  } catch {
    return null; // there is no save yet, or it is damaged
  }
}

/** Gives the label that was clicked, or null when the time is up. */
function choose(labels, seconds) {
  const clock = seconds && element("clock").animate({ width: ["100%", "0%"] }, seconds * 1000);
  return new Promise((resolve) => {
    if (clock) clock.onfinish = () => resolve(null);
    for (const label of shuffled(labels)) {
      const button = element("buttons").appendChild(document.createElement("button"));
      button.textContent = label;
      button.onclick = () => resolve(label);
    }
    element("buttons").firstChild?.focus();
  }).finally(() => {
    clock?.cancel();
    element("buttons").replaceChildren();
  });
}

async function play({ ask, shown, seconds, answers }) {
  element("news").textContent = ask;
  element("shown").textContent = shown;
  if (seconds) {
    await choose([], seconds);
    element("news").textContent = "Which was it?";
    element("shown").textContent = "";
  }
  const won = (await choose(answers, SECONDS_TO_ANSWER)) === answers[0];
  element("news").textContent = `${won ? "Right!" : `It was ${answers[0]}.`} Choose a puzzle.`;
  element("shown").textContent = "";
  return won;
}

function showLearnt({ taste, levels }) {
  const shares = taste.shares();
  element("learnt").replaceChildren();
  for (const [at, kind] of KINDS.entries()) {
    const row = element("learnt").insertRow();
    const meter = Object.assign(document.createElement("meter"), { value: shares[kind], title: kind });
    for (const content of [kind, levels[at].next(), meter]) row.insertCell().append(content);
  }
}

element("forget").onclick = () => {
  localStorage.removeItem(SAVE);
  location.reload();
};
navigator.serviceWorker?.register("offline.js");

const player = savedPlayer() ?? newPlayer();
element("news").textContent = "Choose a puzzle.";
for (;;) {
  showLearnt(player);
  const favourite = player.taste.recommend();
  const offer = [favourite, shuffled(KINDS).find((kind) => kind !== favourite)];
  const probe = player.taste.probe(offer);
  if (probe) offer.push(probe);

  const kind = await choose(offer);
  player.taste.observe(offer, kind);

  const difficulty = player.levels[KINDS.indexOf(kind)];
  const level = difficulty.next();
  difficulty.record(level, await play(PUZZLES[kind](level)));
  localStorage.setItem(SAVE, JSON.stringify(player));
}
