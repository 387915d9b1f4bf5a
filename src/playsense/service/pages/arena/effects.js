// Sparks, numbers and projectiles. A hit is a star and a guard is a ring, whatever their colours.

import { disc, glow } from "./scenery.js";
import { lettering } from "./hud.js";

const LIFE = { burst: 12, spark: 22, words: 48 };

export class Effects {
  #live = [];

  hit(x, y, direction, damage, colour) {
    const power = Math.min(1 + damage / 14, 3);
    this.#add("burst", { x, y, colour, size: 22 * power, turn: Math.random() });
    this.#sparks(x, y, direction, power, colour);
    this.#add("words", {
      x: x + 34 * direction,
      y: y - 76,
      text: `−${damage}`,
      size: 20 + 5 * power,
      colour: "#fff",
    });
  }

  guard(x, y, direction) {
    this.#add("burst", { x, y, colour: "#cfe3ff", size: 42, ring: true });
    this.#sparks(x, y, -direction, 0.6, "#cfe3ff");
    this.#add("words", { x, y: y - 60, text: "GUARD", size: 17, colour: "#cfe3ff" });
  }

  advance() {
    for (const it of this.#live) {
      it.age += 1;
      if (it.kind === "spark")
        Object.assign(it, {
          x: it.x + it.vx,
          y: it.y + it.vy,
          vx: it.vx * 0.92,
          vy: it.vy * 0.92 + 0.35,
        });
    }
    this.#live = this.#live.filter(({ kind, age }) => age < LIFE[kind]);
  }

  draw(context) {
    for (const it of this.#live) {
      const spent = it.age / LIFE[it.kind];
      context.globalAlpha = 1 - spent ** 3;
      if (it.kind === "burst") drawBurst(context, it, spent);
      else if (it.kind === "spark") drawSpark(context, it, spent);
      else lettering(context, it.text, it.x, it.y - 34 * Math.sqrt(spent), it.size, it.colour);
    }
    context.globalAlpha = 1;
  }

  #add(kind, fields) {
    this.#live.push({ kind, age: 0, ...fields });
  }

  #sparks(x, y, direction, power, colour) {
    for (let count = 0; count < 8 * power; count++) {
      const [turn, speed] = [(Math.random() - 0.6) * 3.4, 5 + 6 * power * Math.random()];
      const [vx, vy] = [direction * speed * Math.cos(turn), speed * Math.sin(turn)];
      this.#add("spark", { x, y, vx, vy, colour: count % 3 ? colour : "#fff" });
    }
  }
}

function drawBurst(context, { x, y, size, colour, ring, turn }, spent) {
  const radius = size * (0.55 + 0.75 * Math.sqrt(spent));
  glow(context, x, y, 1.7 * radius, `${colour}99`);
  Object.assign(context, {
    strokeStyle: colour,
    fillStyle: "#fff",
    lineWidth: ring ? 7 * (1 - spent) : 3,
  });
  context.beginPath();
  if (ring) context.ellipse(x, y, 0.5 * radius, radius, 0, 0, 2 * Math.PI);
  for (let point = 0; !ring && point <= 16; point++) {
    const reach = radius * (point % 2 ? 0.3 * (1 - spent) : point % 4 ? 0.6 : 1);
    const angle = turn + (point * Math.PI) / 8;
    context.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  context.stroke();
  if (!ring) context.fill();
}

function drawSpark(context, { x, y, vx, vy, colour }, spent) {
  Object.assign(context, { strokeStyle: colour, lineWidth: 3.5 * (1 - spent), lineCap: "round" });
  context.beginPath();
  context.moveTo(x, y);
  context.lineTo(x - 2 * vx, y - 2 * vy);
  context.stroke();
}

export function drawShield(context, { facing, body: [left, right, top, bottom] }, colour) {
  const [x, y, up] = [
    (left + right) / 2 + 40 * facing,
    top + 0.36 * (bottom - top),
    0.4 * (bottom - top),
  ];
  context.fillStyle = `${colour}88`;
  context.fill(
    new Path2D(
      `M${x} ${y - up} q${64 * facing} ${up} 0 ${2 * up} q${42 * facing} ${-up} 0 ${-2 * up}Z`,
    ),
  );
}

const FLAME = new Path2D(
  "M1 0 Q0.9 -1 -0.2 -1 L-1.9 -0.8 L-1 -0.4 L-2.8 0 L-1 0.4 L-1.9 0.8 L-0.2 1 Q0.9 1 1 0Z",
);
const SHARDS = new Path2D("M-1.6 1 L-1.2 0.1 L-0.8 0.6 L-0.4 -0.5 L0 0.3 L0.7 -1 L1 1Z");

export function drawProjectile(
  context,
  { owner, facing, box: [left, right, top, bottom] },
  colour,
  clock,
) {
  const [x, y, across, up] = [
    (left + right) / 2,
    (top + bottom) / 2,
    (right - left) / 2,
    (bottom - top) / 2,
  ];
  glow(context, x, y, 2.2 * Math.max(across, up), `${colour}90`);
  context.save();
  context.translate(x, y);
  context.scale(facing * across, up * (1 + 0.08 * Math.sin(clock * 0.9)));
  context.fillStyle = colour;
  context.fill(owner ? SHARDS : FLAME);
  disc(context, 0.3, owner ? 0.45 : 0, 0.5, "#ffffffdd");
  context.restore();
}
