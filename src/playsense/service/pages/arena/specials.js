// The row of specials under the stage, which shows what each costs and which can be afforded.

import { byId, fill, html } from "../shared/dom.js";
import { SPECIALS, motionOf } from "./moves.js";

export class SpecialsBar {
  #buttons;
  #costs;
  #energy;
  #readout = html("b");

  constructor(setup, onPress) {
    this.#costs = Object.keys(SPECIALS).map((name) => -motionOf(setup, name).start_energy);
    this.#buttons = Object.values(SPECIALS).map((title, number) => {
      const onpointerdown = (event) => {
        event.preventDefault(); // or the button would take the keyboard from the stage
        onPress(number);
      };
      const cost = this.#costs[number];
      return html(
        "button",
        { tabindex: -1, onpointerdown },
        html("span", {}, html("kbd", { class: "for-keys" }, number + 1), " ", title),
        html("small", {}, cost ? `${cost} energy` : "free"),
      );
    });
    fill(
      byId("specials"),
      this.#buttons,
      html("p", {}, this.#readout, html("small", {}, "your energy")),
    );
  }

  show(energy) {
    if (energy === this.#energy) return;
    this.#energy = this.#readout.textContent = energy;
    this.#buttons.forEach((button, number) => {
      button.classList.toggle("short", energy < this.#costs[number]);
      button.style.setProperty("--paid", `${(100 * energy) / (this.#costs[number] || Infinity)}%`);
    });
  }
}
