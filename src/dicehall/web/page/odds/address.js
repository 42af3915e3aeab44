// Everything that is asked and how it is shown, kept after the # so that no server is sent it.

import { VIEWS } from "./answer.js";

/** @import { View } from "./answer.js" */

/** @typedef {{value: number, low: number, high: number}} Slider */

/**
 * @typedef {object} State
 * @property {string} text
 * @property {"dicehall" | "anydice"} language
 * @property {View} view
 * @property {string} form Lines, bars or table. Empty leaves it to each chart.
 * @property {Map<string, Slider>} sliders
 * @property {string} family The free name that is drawn at all its values, if any.
 */

export const LARGEST = 1e9;

/**
 * A slider is written `@name=value_low_high`. Whatever makes no sense is left at its default.
 * @param {URLSearchParams} fields
 * @returns {State}
 */
export function stateOf(fields) {
  const [view, form] = [fields.get("view") ?? "", fields.get("as") ?? ""];
  const sliders = new Map();
  for (const [name, written] of fields) {
    const numbers = written.split("_").map(Number);
    if (name[0] === "@" && numbers.every((n) => Number.isInteger(n) && Math.abs(n) <= LARGEST)) {
      sliders.set(name.slice(1), sliderAt(...numbers));
    }
  }
  return {
    text: fields.get("text") ?? "",
    language: fields.get("language") === "anydice" ? "anydice" : "dicehall",
    view: Object.hasOwn(VIEWS, view) ? /** @type {View} */ (view) : "exactly",
    form: ["lines", "bars", "table"].includes(form) ? form : "",
    sliders,
    family: fields.get("all") ?? "",
  };
}

/**
 * The default is the host's own for a name that has no slider yet.
 * @returns {Slider}
 */
export function sliderAt(value = 5, low = 1, high = value > 20 ? 2 * value : 20) {
  return { value, low: Math.min(low, value), high: Math.min(LARGEST, Math.max(high, value)) };
}

/**
 * @param {State} state
 * @param {string} secret
 * @param {string[]} free Other sliders are left out.
 */
export function fragmentOf({ text, language, view, form, sliders, family }, secret, free) {
  const fields = new URLSearchParams({ key: secret });
  if (language !== "dicehall") fields.set("language", language);
  if (view !== "exactly") fields.set("view", view);
  if (form) fields.set("as", form);
  if (free.includes(family)) fields.set("all", family);
  for (const [name, { value, low, high }] of sliders) {
    if (free.includes(name)) fields.set(`@${name}`, `${value}_${low}_${high}`);
  }
  fields.set("text", text);
  return `#${fields}`;
}
