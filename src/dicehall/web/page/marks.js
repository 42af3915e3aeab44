// What lies over a die at rest: its value in print, its sparks, and a button to pick it by.

import { button, element, styled } from "./dom.js";
import { css, project } from "./scenery.js";

/** @import { View } from "./recording.js" */
/** @import { Scenery } from "./scenery.js" */

const SPARKS = 7;

/**
 * @param {View} view
 * @param {Scenery} scenery
 * @param {(() => void) | null} pick
 */
export function markOf(view, scenery, pick) {
  const { die } = view;
  const parts = [
    view.printed && die.reading && printedValue(view),
    die.counts_as !== null && element("span", "counts-as", `=${die.counts_as}`),
    ...(die.crit && view.flourish < 1 ? Array.from({ length: SPARKS }, (_, at) => spark(at)) : []),
  ];
  const name = `${die.reading || "blank"}${die.kept ? "" : ", dropped"}: throw again`;
  const mark = pick ? button("mark", parts, pick, name) : element("span", "mark", ...parts);
  if (!pick) mark.ariaHidden = "true";
  return styled(mark, { radius: (100 * die.size * scenery.scale) / scenery.frame[0] });
}

/**
 * Follows a die as it is lifted or dimmed.
 * @param {HTMLElement} mark
 * @param {View} view
 * @param {Scenery} scenery
 */
export function updateMark(mark, { die, position: [x, y, z], picked, dimmed }, scenery) {
  const state = `${picked} ${dimmed > 0.5}`;
  if (mark.dataset.state === state) return;
  mark.dataset.state = state;
  const rise = die.solid.inradius * die.size * (die.kind.sides === 6 ? 1 : 0.6);
  const [across, down] = project(scenery, x, y, z + rise);
  styled(mark, { x: across / scenery.frame[0], y: down / scenery.frame[1] });
  mark.classList.toggle("dropped", dimmed > 0.5);
  if (mark instanceof HTMLButtonElement) mark.ariaPressed = String(picked);
}

/** @param {View} view */
function printedValue({ die: { reading, worded, paint } }) {
  /** @param {number[]} colour */
  const level = (colour) => colour[0] + colour[1] + colour[2];
  return styled(element("span", worded ? "value words" : "value", reading.slice(0, 60)), {
    ink: css(paint.ink),
    edge: css(paint.body, level(paint.ink) < level(paint.body) ? 1 : 0.5),
    letters: Math.min(Math.max(...reading.split(" ").map((word) => word.length)), 12),
  });
}

/** @param {number} index */
function spark(index) {
  const vigour = 0.7 + 0.3 * Math.cos(5 * index);
  return styled(element("span", "spark"), { angle: `${2.4 * index + 0.5}rad`, vigour });
}
