// One fighter on the stage: eases from pose to pose, and draws a costume on the bones.

import { ARM, LEG, blend, shoulderOf } from "./poses.js";

const OUTLINE = "#171225";
const SCARF_LINKS = 9;
const paths = new Map();

export class Puppet {
  #scarf = [];
  #trail = [];
  flash = 0;

  constructor(costume, size) {
    this.costume = costume;
    this.size = size;
  }

  /** Move one frame toward `pose`, standing at `place`: x, y and facing. */
  follow(pose, place, clock) {
    this.pose = this.pose ? blend(this.pose, pose, pose.striking ? 0.75 : 0.4) : pose;
    this.place = place;
    this.flash = Math.max(this.flash - 1, 0);
    if (pose.striking) this.#trail.push(this.#onStage(this.pose[pose.striking]));
    if (!pose.striking || this.#trail.length > 7) this.#trail.shift();
    if (this.costume.scarf) this.#blowScarf(clock);
  }

  draw(context) {
    const { pose, place, size } = this;
    this.#drawScarf(context);
    ribbon(context, this.#trail.toReversed(), 26, `${this.costume.glow}88`);
    context.save();
    context.translate(place.x, place.y);
    context.scale(place.facing * size, -size);
    context.translate(...pose.hip);
    context.rotate(pose.roll);
    context.translate(-pose.hip[0], -pose.hip[1]);
    Object.assign(context, { strokeStyle: OUTLINE, lineWidth: 3.5, lineJoin: "round" });
    const shoulder = shoulderOf(pose);
    const neck = [shoulder[0] + 8 * Math.sin(pose.lean), shoulder[1] + 8 * Math.cos(pose.lean)];
    this.#arm(context, [shoulder[0] + 5, shoulder[1] - 3], pose.lead, true);
    this.#leg(context, pose.back, true);
    this.#leg(context, pose.front, false);
    this.#part(context, "torso", pose.hip, -pose.lean);
    this.#part(context, "head", neck, -0.4 * pose.lean);
    this.#arm(context, [shoulder[0] - 7, shoulder[1] - 5], pose.rear, false);
    context.restore();
  }

  #arm(context, shoulder, hand, far) {
    const elbow = joint(shoulder, hand, ARM, -1);
    this.#bone(context, "forearm", elbow, hand, ARM, far);
    this.#bone(context, "upperArm", shoulder, elbow, ARM, far);
  }

  #leg(context, foot, far) {
    const { hip } = this.pose;
    const knee = joint(hip, foot, LEG, 1);
    const planted = foot[1] < 12 && foot[1] > 0 && foot[0] - hip[0] < 70;
    this.#bone(context, "thigh", hip, knee, LEG, far);
    this.#bone(context, "shin", knee, foot, LEG, far);
    this.#part(context, "foot", foot, planted ? 0 : angle(knee, foot) + 1, 1, far);
  }

  #bone(context, name, from, to, length, far) {
    this.#part(context, name, from, angle(from, to), distance(from, to) / length, far);
  }

  #part(context, name, at, turn, stretch = 1, far = false) {
    context.save();
    context.translate(...at);
    context.rotate(turn);
    context.scale(stretch, 1);
    for (const [colour, outline] of this.costume[name]) {
      if (!paths.has(outline)) paths.set(outline, new Path2D(outline));
      const path = paths.get(outline);
      if (colour[0] !== "+") context.stroke(path);
      context.fillStyle = colour.slice(-7);
      context.fill(path);
      if (far || this.flash) {
        context.fillStyle = this.flash ? `rgb(255 255 255 / ${this.flash / 9})` : "#17122530";
        context.fill(path);
      }
    }
    context.restore();
  }

  #onStage([x, y]) {
    const { pose, place, size } = this;
    const [dx, dy] = [x - pose.hip[0], y - pose.hip[1]];
    const [cos, sin] = [Math.cos(pose.roll), Math.sin(pose.roll)];
    return [
      place.x + place.facing * size * (pose.hip[0] + dx * cos - dy * sin),
      place.y - size * (pose.hip[1] + dx * sin + dy * cos),
    ];
  }

  #blowScarf(clock) {
    const [x, y] = shoulderOf(this.pose);
    let ahead = this.#onStage([x - 6, y + 6]);
    this.#scarf[0] = ahead;
    for (let link = 1; link < SCARF_LINKS; link++) {
      const [wasX, wasY] = this.#scarf[link] ?? ahead;
      const blown = [
        wasX - 4 * this.place.facing,
        wasY + 0.9 + 2.6 * Math.sin(0.2 * clock - 0.9 * link),
      ];
      const pull = 11 / distance(ahead, blown);
      ahead = this.#scarf[link] = ahead.map((it, axis) => it + (blown[axis] - it) * pull);
    }
  }

  #drawScarf(context) {
    ribbon(context, this.#scarf, 15, OUTLINE);
    ribbon(context, this.#scarf, 11, this.costume.scarf);
  }
}

const distance = ([x, y], [toX, toY]) => Math.hypot(toX - x, toY - y);
const angle = ([x, y], [toX, toY]) => Math.atan2(toY - y, toX - x);

/** Where the elbow or knee between two bones of this length lies. Out of reach, they stretch. */
function joint(from, to, length, side) {
  const half = distance(from, to) / 2;
  const turn = angle(from, to) + side * Math.acos(Math.min(half / length, 1));
  const reach = Math.max(length, half);
  return [from[0] + reach * Math.cos(turn), from[1] + reach * Math.sin(turn)];
}

function ribbon(context, points, width, colour) {
  Object.assign(context, { strokeStyle: colour, lineCap: "round" });
  points.slice(1).forEach((point, at) => {
    context.lineWidth = width * (1 - (0.6 * at) / points.length);
    context.beginPath();
    context.moveTo(...points[at]);
    context.lineTo(...point);
    context.stroke();
  });
}
