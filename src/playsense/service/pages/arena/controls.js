// Keyboard, gamepad and touch screen, as the arena's keys.

import { byId, isTyping } from "../shared/dom.js";

const [A, B, C, DOWN, LEFT, RIGHT, UP] = [1, 2, 4, 8, 16, 32, 64];

// prettier-ignore
const KEYBOARD = {
  ArrowLeft: LEFT, ArrowRight: RIGHT, ArrowUp: UP, ArrowDown: DOWN, KeyZ: A, KeyX: B, KeyC: C,
  KeyA: LEFT, KeyD: RIGHT, KeyW: UP, KeyS: DOWN, KeyJ: A, KeyK: B, KeyL: C,
};

// Buttons of the standard gamepad layout.
const PAD = { 0: A, 1: B, 12: UP, 13: DOWN, 14: LEFT, 15: RIGHT };
const PAD_SPECIALS = [2, 3, 4, 5, 6, 11, 7];
const [PAD_SELECT, PAD_START] = [8, 9];
const DEAD_ZONE = 0.45;
const THUMB_TRAVEL = 0.7; // the share of the on-screen stick that counts as a full tilt

export class Controls {
  #down = new Set();
  #fingers = new Map();
  #buttons = [];
  #pad = 0;
  #on;
  keys = 0;

  /**
   * `on` has `playing()`, and is told of `change()`, `special(number)`, `start()`, `pause()`,
   * `resign()` and `boxes()`.
   */
  constructor(on) {
    this.#on = on;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", ({ code }) => this.#down.delete(code) && this.#update());
    addEventListener("blur", () => {
      this.#down.clear();
      this.#fingers.clear();
      this.#update();
    });
    this.#watchFingers(byId("stick"), tiltOfThumb);
    this.#watchFingers(byId("light"), () => A);
    this.#watchFingers(byId("heavy"), () => B);
  }

  /** A gamepad sends no events, so call this on every frame. */
  poll() {
    const pad = navigator.getGamepads?.().find(Boolean);
    const buttons = pad?.buttons.map(({ pressed }) => pressed) ?? [];
    const struck = (button) => buttons[button] && !this.#buttons[button];
    const [across = 0, down = 0] = pad?.axes ?? [];
    this.#pad = tilt(across, LEFT, RIGHT) | tilt(down, UP, DOWN);
    for (const [button, key] of Object.entries(PAD)) this.#pad |= buttons[button] ? key : 0;
    this.#update();
    if (struck(PAD_START)) this.#on.start();
    if (struck(PAD_SELECT)) this.#on.resign();
    if (PAD_SPECIALS.some(struck)) this.#on.special(PAD_SPECIALS.findIndex(struck));
    this.#buttons = buttons;
  }

  /** A finger holds its keys until it lifts, even if it slides off the control. */
  #watchFingers(control, keysAt) {
    const hold = (event) => {
      this.#fingers.set(event.pointerId, keysAt(event));
      this.#update();
    };
    control.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      control.setPointerCapture(event.pointerId);
      hold(event);
    });
    control.addEventListener("pointermove", (it) => this.#fingers.has(it.pointerId) && hold(it));
    control.addEventListener("lostpointercapture", ({ pointerId }) => {
      this.#fingers.delete(pointerId);
      this.#update();
    });
    control.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  #press(event) {
    if (isTyping(event) || !this.#on.playing()) return;
    const { code, repeat } = event;
    if (code in KEYBOARD) {
      event.preventDefault();
      this.#down.add(code);
      this.#update();
    } else if (repeat) return;
    else if (/^(Digit|Numpad)[1-7]$/.test(code)) this.#on.special(code.at(-1) - 1);
    else if (code === "KeyP" || code === "Escape") this.#on.pause();
    else if (code === "KeyH") this.#on.boxes();
  }

  #update() {
    const held = [...Array.from(this.#down, (code) => KEYBOARD[code]), ...this.#fingers.values()];
    const keys = held.reduce((all, key) => all | key, this.#pad);
    if (keys === this.keys) return;
    this.keys = keys;
    const [across, down] = [along(keys, LEFT, RIGHT), along(keys, UP, DOWN)];
    byId("knob").style.translate = `${50 * across}% ${50 * down}%`;
    this.#on.change();
  }
}

const tilt = (axis, less, more) => (axis < -DEAD_ZONE ? less : axis > DEAD_ZONE ? more : 0);

const along = (keys, less, more) => Boolean(keys & more) - Boolean(keys & less);

function tiltOfThumb({ currentTarget, clientX, clientY }) {
  const { x, y, width } = currentTarget.getBoundingClientRect();
  const offsets = [clientX - x - width / 2, clientY - y - width / 2];
  const reach = Math.max((THUMB_TRAVEL * width) / 2, Math.hypot(...offsets));
  return tilt(offsets[0] / reach, LEFT, RIGHT) | tilt(offsets[1] / reach, UP, DOWN);
}
