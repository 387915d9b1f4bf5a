// Health, energy and the clock.

import { WIDTH, disc } from "./scenery.js";

const BAR = 388;
const INK = "#171225";

export function lettering(context, text, x, y, size, colour = "#fff", textAlign = "center") {
  const font = `italic 900 ${size}px system-ui, "Liberation Sans", sans-serif`;
  Object.assign(context, {
    font,
    textAlign,
    strokeStyle: INK,
    lineWidth: 2 + size / 8,
    lineJoin: "round",
    fillStyle: colour,
  });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

/** `lagging` is each side's health a moment ago, which shows what the last blows cost. */
export function drawHud(context, setup, frame, lagging, colours) {
  frame.fighters.forEach((fighter, side) => {
    const outward = side ? 1 : -1;
    const at = (offset) => WIDTH / 2 + outward * offset;
    const bar = (from, length, y, height, colour) => {
      const [start, end, slant] = [at(from), at(from + length), (outward * height) / 2.5];
      context.fillStyle = colour;
      context.fill(
        new Path2D(`M${start} ${y + height} H${end} l${slant} ${-height} H${start + slant}Z`),
      );
    };
    const [health, energy] = [Math.max(fighter.hp, 0), Math.min(fighter.energy, setup.energy)];
    bar(48, BAR + 8, 21, 28, `${INK}dd`);
    bar(53, BAR, 24, 22, "#ffffff20");
    bar(53, (BAR * lagging[side]) / setup.hp, 24, 22, "#fff");
    bar(53, (BAR * health) / setup.hp, 24, 22, colours[side]);
    bar(59, (BAR * health) / setup.hp, 24, 7, "#ffffff50");
    lettering(context, health, at(66), 42, 17, "#fff", side ? "left" : "right");

    bar(45, 186, 54, 13, `${INK}dd`);
    bar(49, (180 * energy) / setup.energy, 57, 7, "#b9a8ff");
    lettering(context, `${energy} energy`, at(243), 65, 11, "#d9d0ff", side ? "left" : "right");

    const [name, edge] = [setup.characters[side].name, side ? "right" : "left"];
    lettering(context, name, at(448), 72, 20, "#fff", edge);
    lettering(context, side ? "OPPONENT" : "YOU", at(448), 87, 11, colours[side], edge);
    if (fighter.hit_count > 1)
      lettering(context, `${fighter.hit_count} HITS`, at(448), 150, 32, colours[side], edge);
  });
  const seconds = Math.ceil((setup.frames - frame.number - 1) / 60);
  disc(context, WIDTH / 2, 44, 35, "#ffffff30");
  disc(context, WIDTH / 2, 44, 33, INK);
  lettering(context, seconds, WIDTH / 2 - 1, 56, 34, seconds <= 10 ? "#ff8e8e" : "#fff");
}
