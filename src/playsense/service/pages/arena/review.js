// How the arena's matches are shown in a report.

import { html } from "../shared/dom.js";
import { moveKeys, moveName } from "./moves.js";
import { snapshot } from "./stage.js";

const timeOf = (frame) => frame / 60;

/** For `showReport`. Only a match that was just played here has `frames` to paint. */
export function reportView(setup, frames = []) {
  const moment = ({ turn, move, better, cost, facing }) => {
    const keys = moveKeys(setup, better, facing);
    const way = facing < 0 ? "left" : "right";
    return {
      picture: turn < frames.length && snapshot(setup, frames, turn),
      title: `${timeOf(turn).toFixed(1)} s: ${moveName(move)}`,
      better: [
        `${moveName(better)} was worth about ${Math.round(cost)} more health.`,
        keys && html("span", { class: "combo" }, `Facing ${way}: `, keys),
      ],
    };
  };
  const lead = { title: "The health gap", caption: "seconds", least: 30 };
  return { lead, timeOf, unit: "health", moment };
}
