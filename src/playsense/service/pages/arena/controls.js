// Keyboard and gamepad, as the arena's keys.

import { isTyping } from "../shared/dom.js";

const [A, B, C, DOWN, LEFT, RIGHT, UP] = [1, 2, 4, 8, 16, 32, 64];

// prettier-ignore
const KEYBOARD = {
  ArrowLeft: LEFT, ArrowRight: RIGHT, ArrowUp: UP, ArrowDown: DOWN, KeyZ: A, KeyX: B, KeyC: C,
  KeyA: LEFT, KeyD: RIGHT, KeyW: UP, KeyS: DOWN, KeyJ: A, KeyK: B, KeyL: C,
};

// Buttons of the standard gamepad layout.
const PAD = { 0: A, 1: B, 12: UP, 13: DOWN, 14: LEFT, 15: RIGHT };
const PAD_SPECIALS = [2, 3, 4, 5, 6, 11, 7];
const PAD_START = 9;
const DEAD_ZONE = 0.45;

export class Controls {
  #down = new Set();
  #buttons = [];
  #pad = 0;
  #on;
  keys = 0;

  /** `on` has `playing()`, and is told of `change()`, `special(number)`, `start()`, `pause()` and `boxes()`. */
  constructor(on) {
    this.#on = on;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", ({ code }) => this.#down.delete(code) && this.#update());
    addEventListener("blur", () => {
      this.#down.clear();
      this.#update();
    });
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
    if (PAD_SPECIALS.some(struck)) this.#on.special(PAD_SPECIALS.findIndex(struck));
    this.#buttons = buttons;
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
    const keys = [...this.#down].reduce((held, code) => held | KEYBOARD[code], this.#pad);
    if (keys === this.keys) return;
    this.keys = keys;
    this.#on.change();
  }
}

const tilt = (axis, less, more) => (axis < -DEAD_ZONE ? less : axis > DEAD_ZONE ? more : 0);
