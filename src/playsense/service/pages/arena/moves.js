// What people call the moves, and the move list. The figures and the keys come from the server.

import { html } from "../shared/dom.js";

/** In the order of their number keys. */
export const SPECIALS = {
  STAND_D_DF_FA: "Dart",
  STAND_F_D_DFA: "Rising talon",
  STAND_D_DB_BA: "Swoop",
  STAND_D_DF_FB: "Heavy dart",
  STAND_F_D_DFB: "Sky talon",
  STAND_D_DB_BB: "Gale kick",
  STAND_D_DF_FC: "Sunfall",
};

const BASICS = {
  STAND_GUARD: "Guard",
  CROUCH_GUARD: "Low guard",
  DASH: "Dash",
  STAND_A: "Jab",
  STAND_B: "Kick",
  CROUCH_A: "Low jab",
  CROUCH_B: "Low kick",
  STAND_FA: "Lunge",
  STAND_FB: "Axe kick",
  CROUCH_FA: "Uppercut",
  CROUCH_FB: "Sweep",
  THROW_A: "Throw",
};

const OTHERS = {
  WAIT: "Waiting",
  AIR_WAIT: "Waiting",
  FORWARD_WALK: "Walking in",
  BACK_STEP: "Back step",
  JUMP: "Jump",
  FOR_JUMP: "Jump in",
  BACK_JUMP: "Jump back",
  AIR_GUARD: "Air guard",
  THROW_B: "Heavy throw",
  AIR_A: "Air jab",
  AIR_B: "Air kick",
  AIR_DA: "Dive",
  AIR_DB: "Heavy dive",
  AIR_FA: "Air lunge",
  AIR_FB: "Flying kick",
  AIR_UA: "Air uppercut",
  AIR_UB: "Flip kick",
};

const NAMES = { ...BASICS, ...SPECIALS, ...OTHERS };
const ARROWS = " ↙↓↘← →↖↑↗";
const BUTTONS = { 1: "Z", 2: "X", 4: "C" };

export const moveName = (name) =>
  NAMES[name] ?? `Air ${NAMES[name.replace("AIR", "STAND")].toLowerCase()}`;

export const moveKeys = ({ levers, button }) =>
  [[...levers].map((lever) => ARROWS[lever].trim()).join(""), BUTTONS[button]]
    .filter(Boolean)
    .join(" ");

export function moveRows({ moves, characters }) {
  return Object.keys({ ...BASICS, ...SPECIALS }).map((name) => {
    const move = moves.find((it) => it.name === name);
    const { hit_damage, start_energy } = characters[0].motions[move.action];
    const shortcut = Object.keys(SPECIALS).indexOf(name) + 1;
    return html(
      "tr",
      {},
      html("td", {}, moveName(name)),
      html("td", {}, shortcut > 0 && [html("kbd", {}, shortcut), " or "], moveKeys(move)),
      html("td", { class: "number" }, hit_damage || ""),
      html("td", { class: "number" }, -start_energy || ""),
    );
  });
}
