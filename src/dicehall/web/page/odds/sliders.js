// A slider for each name that the text leaves free.

import { button, byId, element, fill } from "../dom.js";
import { LARGEST, sliderAt } from "./address.js";

/** @import { State } from "./address.js" */

export class Sliders {
  /** @type {Map<string, {row: HTMLElement, refresh: () => void}>} */
  #rows = new Map();
  #state;
  #changed;

  /**
   * @param {State} state
   * @param {() => void} changed
   */
  constructor(state, changed) {
    this.#state = state;
    this.#changed = changed;
  }

  /** @param {string[]} names */
  show(names) {
    // Left in place where they are the same, since one may be in mid-drag.
    if (names.join() !== [...this.#rows.keys()].join()) {
      this.#rows = new Map(names.map((name) => [name, this.#rows.get(name) ?? this.#row(name)]));
      fill(byId("sliders"), ...[...this.#rows.values()].map(({ row }) => row));
    }
    for (const { refresh } of this.#rows.values()) refresh();
  }

  /** @param {string} name */
  #row(name) {
    const state = this.#state;
    const slider = () => state.sliders.get(name) ?? sliderAt();
    const changed = () => {
      this.show([...this.#rows.keys()]);
      this.#changed();
    };
    /**
     * @param {string} type
     * @param {string} label
     * @param {(value: number) => Parameters<typeof sliderAt>} moved
     */
    const input = (type, label, moved) => {
      const made = Object.assign(element("input"), { type, ariaLabel: label });
      made.addEventListener(type === "range" ? "input" : "change", () => {
        const value = Math.round(made.valueAsNumber);
        if (Math.abs(value) <= LARGEST) state.sliders.set(name, sliderAt(...moved(value)));
        if (type === "range" && state.family === name) state.family = "";
        changed();
      });
      return made;
    };
    const range = input("range", name, (value) => [value, slider().low, slider().high]);
    const from = input("number", `${name} from`, (low) => [
      Math.max(low, slider().value),
      low,
      slider().high,
    ]);
    const to = input("number", `${name} to`, (high) => [
      Math.min(high, slider().value),
      slider().low,
      high,
    ]);
    const shown = element("b");
    const all = button("small", ["Draw all"], () => {
      state.sliders.set(name, slider());
      state.family = state.family === name ? "" : name;
      changed();
    });
    all.ariaLabel = `Draw all values of ${name}`;
    const row = element(
      "div",
      "slider",
      element("code", "", `${name} = `, shown),
      all,
      from,
      range,
      to,
    );
    const refresh = () => {
      const { value, low, high } = slider();
      const isFamily = state.family === name;
      state.sliders.set(name, slider());
      Object.assign(range, { min: low, max: high, value });
      [from.value, to.value] = [String(low), String(high)];
      shown.textContent = isFamily ? `${low} to ${high}` : String(value);
      all.ariaPressed = String(isFamily);
      row.classList.toggle("family", isFamily);
    };
    return { row, refresh };
  }
}
