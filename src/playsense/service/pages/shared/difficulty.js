// Lets a player choose how often they want to win.

import { byId, fill, html } from "./dom.js";
import { insist, path } from "./session.js";

const LEVELS = [
  { name: "Gentle", target: 0.75, words: "You should win about 3 matches in 4." },
  { name: "Even", target: 0.5, words: "You should win about half of your matches." },
  { name: "Tough", target: 0.25, words: "You should win about 1 match in 4." },
];

const keyOf = (game, player) => `difficulty/${game}/${player}`;

/** Fill in #difficulty. Returns a function that gives the target which is chosen at the time. */
export async function offerDifficulty(game, player, onChange) {
  const key = keyOf(game, player);
  let chosen = LEVELS.find(({ name }) => name === localStorage[key]) ?? LEVELS[1];
  const words = html("span", { class: "note" }, chosen.words);
  const option = (level) => {
    const onchange = () => {
      [chosen, localStorage[key], words.textContent] = [level, level.name, level.words];
      onChange?.();
    };
    const checked = level === chosen ? "" : null;
    const radio = html("input", { type: "radio", name: "difficulty", checked, onchange });
    return html("label", {}, radio, level.name);
  };
  const { assigned } = await insist("GET", path`players/${player}`);
  fill(
    byId("difficulty"),
    assigned
      ? html("span", { class: "note" }, "The difficulty has been set for you.")
      : [html("span", { class: "levels" }, LEVELS.map(option)), words],
  );
  return () => chosen.target;
}

export const forgetDifficulty = (game, player) => localStorage.removeItem(keyOf(game, player));
