// Draws the frames that the server sends. It holds no rule of the game.

import { COSTUMES } from "./costumes.js";
import { Effects, drawProjectile, drawShield } from "./effects.js";
import { drawHud, lettering } from "./hud.js";
import { poseOf, restingPose, sizeOf } from "./poses.js";
import { Puppet } from "./puppet.js";
import { HEIGHT, WIDTH, disc, drawDistance, drawTerrace } from "./scenery.js";

const COLOURS = COSTUMES.map(({ glow }) => glow);
const FLOOR_ON_SCREEN = 488;
const MARGIN = 100;
const CALM = matchMedia("(prefers-reduced-motion: reduce)").matches;

const middle = ({ body }) => (body[0] + body[1]) / 2;

export class Stage {
  #effects = new Effects();
  #clock = 0;
  #shake = 0;
  #camera;
  #lagging;
  #puppets;
  showsBoxes = false;
  announcement = "";

  constructor(setup) {
    this.setup = setup;
    this.frame = { number: -1, fighters: setup.fighters, projectiles: [] };
    this.#lagging = [setup.hp, setup.hp];
    this.#puppets = setup.characters.map((it, side) => new Puppet(COSTUMES[side], sizeOf(it)));
    this.tick();
  }

  /** Take the next frame, and throw sparks for whatever connected in it. */
  show(frame) {
    frame.fighters.forEach((_, side) => this.#noticeBlow(frame, side));
    this.frame = frame;
    this.tick();
  }

  /** Move all that is only for show on by one frame. */
  tick() {
    const { fighters } = this.frame;
    this.#clock += 1;
    this.#shake *= 0.8;
    this.#effects.advance();
    fighters.forEach((fighter, side) => {
      const puppet = this.#puppets[side];
      const falling = puppet.place ? puppet.place.y + 14 : 0;
      const y = this.frame.over ? Math.min(falling, this.setup.stage.floor) : fighter.body[3];
      puppet.follow(
        this.#pose(side),
        { x: middle(fighter), y, facing: fighter.facing },
        this.#clock,
      );
      this.#lagging[side] = Math.max(this.#lagging[side] - 0.5, fighter.hp, 0);
    });
    this.#aimCamera(fighters);
  }

  draw(canvas, { closeUp = false } = {}) {
    const context = canvas.getContext("2d", { alpha: false });
    const { stage } = this.setup;
    const { x, zoom } = this.#camera;
    context.setTransform(canvas.width / WIDTH, 0, 0, canvas.height / HEIGHT, 0, 0);
    drawDistance(context, (2 * x) / stage.width - 1);
    context.save();
    context.translate(WIDTH / 2, FLOOR_ON_SCREEN + this.#shake * Math.sin(2.3 * this.#clock));
    context.scale(zoom, zoom);
    context.translate(-x, -stage.floor);
    drawTerrace(context, stage, x, this.#clock);
    this.#drawFight(context);
    context.restore();
    if (!closeUp) drawHud(context, this.setup, this.frame, this.#lagging, COLOURS);
    if (this.announcement) lettering(context, this.announcement, WIDTH / 2, 215, 84);
  }

  #drawFight(context) {
    const { fighters, projectiles } = this.frame;
    const { floor } = this.setup.stage;
    for (const { place } of this.#puppets) {
      disc(context, place.x, floor, Math.max(66 - (floor - place.y) / 7, 20), "#140e2870", 0.17);
    }
    const [first, second] = this.#puppets;
    for (const puppet of second.pose.striking ? [first, second] : [second, first])
      puppet.draw(context);
    fighters.forEach((fighter, side) => {
      if (!this.frame.over && this.setup.actions[fighter.action].includes("GUARD"))
        drawShield(context, fighter, COLOURS[side]);
    });
    for (const it of projectiles) drawProjectile(context, it, COLOURS[it.owner], this.#clock);
    this.#effects.draw(context);
    if (!this.showsBoxes) return;
    for (const { body } of fighters) outline(context, body, "#fff", [6, 5]);
    for (const { attack } of fighters) if (attack) outline(context, attack, "#ff5b5b", []);
    for (const { box } of projectiles) outline(context, box, "#ff5b5b", []);
  }

  #pose(side) {
    const { fighters, over } = this.frame;
    const [own, other] = [fighters[side], fighters[1 - side]];
    if (over) return restingPose(own.hp <= 0 ? "lying" : own.hp > other.hp ? "victor" : "crouch");
    return poseOf(own, this.setup.actions[own.action], this.setup.characters[side], this.#clock);
  }

  #noticeBlow(frame, side) {
    const [before, now, attacker] = [
      this.frame.fighters[side],
      frame.fighters[side],
      frame.fighters[1 - side],
    ];
    const guarding = this.setup.actions[now.action].endsWith("GUARD_RECOV");
    const guarded = guarding && (now.action !== before.action || now.remaining > before.remaining);
    if (!guarded && now.hp >= before.hp) return;
    const direction = Math.sign(middle(now) - middle(attacker)) || 1;
    const { reach, body } = this.setup.characters[1 - side].motions[attacker.action];
    const shot = this.frame.projectiles.find(({ owner }) => owner !== side);
    const height = shot
      ? (shot.box[2] + shot.box[3]) / 2
      : attacker.body[3] - body[3] + (reach[2] + reach[3]) / 2;
    const [x, y] = [
      middle(now) - 22 * direction,
      Math.min(Math.max(height, now.body[2] + 30), now.body[3] - 12),
    ];
    if (guarded) return this.#effects.guard(x, y, direction);
    this.#effects.hit(x, y, direction, before.hp - now.hp, COLOURS[1 - side]);
    if (CALM) return;
    this.#puppets[side].flash = 5;
    this.#shake = Math.min(2 + (before.hp - now.hp) / 3, 10);
  }

  /** Close in as far as keeps both fighters in sight. */
  #aimCamera([first, second]) {
    const { width, floor } = this.setup.stage;
    const apart = Math.abs(middle(first) - middle(second));
    const highest = floor - Math.min(first.body[2], second.body[2]);
    const fitting = Math.min(WIDTH / (apart + 380), (FLOOR_ON_SCREEN - 70) / highest, 1.5);
    const zoom = Math.max(CALM ? 0 : fitting, WIDTH / (width + 2 * MARGIN));
    const half = WIDTH / zoom / 2 - MARGIN;
    const x = Math.min(Math.max((middle(first) + middle(second)) / 2, half), width - half);
    const was = this.#camera ?? { x, zoom };
    const eagerness = zoom < was.zoom ? 0.12 : 0.03;
    this.#camera = { x: was.x + 0.1 * (x - was.x), zoom: was.zoom + eagerness * (zoom - was.zoom) };
  }
}

function outline(context, [left, right, top, bottom], strokeStyle, dashes) {
  Object.assign(context, { strokeStyle, lineWidth: 2 }).setLineDash(dashes);
  context.strokeRect(left, top, right - left, bottom - top);
  context.setLineDash([]);
}

/** Paint one moment of a finished match, from the frames that led up to it. */
export function snapshot(setup, frames, number) {
  const leading = frames.slice(Math.max(number - 20, 0), number + 1);
  const stage = new Stage({ ...setup, fighters: leading[0].fighters });
  for (const frame of leading) stage.show(frame);
  const canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 270 });
  canvas.ariaHidden = true;
  stage.draw(canvas, { closeUp: true });
  return canvas;
}
