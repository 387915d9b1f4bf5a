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
const ARROWS = { 1: " ↙↓↘← →↖↑↗", "-1": " ↘↓↙→ ←↗↑↖" }; // for each facing, by lever
const KEYS = { 1: "Z", 2: "X", 4: "C" };
const TOUCH_BUTTONS = { 1: "Light", 2: "Heavy" };

export const moveName = (name) =>
  NAMES[name] ?? `Air ${NAMES[name.replace("AIR", "STAND")].toLowerCase()}`;

const moveOf = ({ moves }, name) => moves.find((it) => it.name === name);

export const motionOf = (setup, name) => setup.characters[0].motions[moveOf(setup, name).action];

/** What to press, told for a keyboard and for a touch screen. A move of no keys gives nothing. */
export function moveKeys(setup, name, facing = 1) {
  const { levers, button } = moveOf(setup, name);
  const arrows = [...levers].map((lever) => ARROWS[facing][lever].trim()).join("");
  const shortcut = Object.keys(SPECIALS).indexOf(name.replace("AIR", "STAND")) + 1;
  if (!arrows && !button) return null;
  return [
    html(
      "span",
      { class: "for-keys" },
      shortcut > 0 && [html("kbd", {}, shortcut), " or "],
      arrows,
      " ",
      KEYS[button],
    ),
    html(
      "span",
      { class: "for-touch" },
      shortcut ? "its button" : [arrows, " ", TOUCH_BUTTONS[button]],
    ),
  ];
}

export function moveRows(setup) {
  return Object.keys({ ...BASICS, ...SPECIALS }).map((name) => {
    const { hit_damage, start_energy } = motionOf(setup, name);
    return html(
      "tr",
      {},
      html("td", {}, moveName(name)),
      html("td", {}, moveKeys(setup, name)),
      html("td", { class: "number" }, hit_damage || ""),
      html("td", { class: "number" }, -start_energy || ""),
    );
  });
}
