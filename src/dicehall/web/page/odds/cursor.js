// Reading a chart's values, by the pointer, a finger or the arrow keys.

import { announce, element, fill, sentence, styled } from "../dom.js";
import { line, NIGHT, shape } from "./drawing.js";

/** @import { Drawing, Reading } from "./drawing.js" */

const MOST_READINGS = 12;
/** How near a curve, in pixels, the pointer must be to pick it out. */
const REACH = 14;

export class Cursor {
  element = element("div", "plot");
  /** @type {(roll: number | undefined) => void} */
  onPick = () => {};
  /** @type {Drawing | null} */
  #drawing = null;
  #marks = shape("g");
  #tip = element("div", "tooltip");
  #at = -1;
  /** @type {number | undefined} */
  #roll;

  constructor() {
    const plot = this.element;
    plot.tabIndex = 0;
    plot.setAttribute("role", "application");
    plot.setAttribute("aria-roledescription", "chart");
    plot.addEventListener("pointermove", (event) => this.#point(event));
    plot.addEventListener("pointerdown", (event) => this.#point(event));
    // A finger leaves as it lifts, and then the value is still wanted.
    plot.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && this.#clear(),
    );
    plot.addEventListener("pointercancel", () => this.#clear());
    plot.addEventListener("blur", () => this.#clear());
    plot.addEventListener("keydown", (event) => this.#press(event));
  }

  /**
   * @param {Drawing} drawing
   * @param {string} name
   */
  show(drawing, name) {
    this.#drawing = drawing;
    drawing.svg.setAttribute("aria-hidden", "true");
    drawing.svg.append(this.#marks);
    this.element.ariaLabel = `${name}. The arrow keys read its values.`;
    fill(this.element, drawing.svg, this.#tip);
    this.#clear();
  }

  #clear() {
    [this.#at, this.#roll, this.#tip.hidden] = [-1, undefined, true];
    this.#marks.replaceChildren();
    this.onPick(undefined);
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY }) {
    const spots = this.#drawing?.spots ?? [];
    const frame = this.element.getBoundingClientRect();
    const [x, y] = [clientX - frame.left, clientY - frame.top];
    this.#at = nearest(spots, ({ box: [left, top, width, height] }) =>
      Math.hypot(left + width / 2 - x, top + height / 2 - y),
    );
    const { readings, x: isLines } = spots[this.#at];
    const closest = readings[nearest(readings, (each) => Math.abs((each.y ?? 0) - y))];
    const isNear = isLines && Math.abs((closest?.y ?? 0) - y) < REACH;
    this.#roll = isNear || readings.length > MOST_READINGS ? closest.roll : undefined;
    this.#mark(x, y);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key } = event;
    const spots = this.#drawing?.spots ?? [];
    if (key === "Escape") this.#clear();
    const far = Math.max(2, Math.round(spots.length / 10));
    /** @type {Record<string, number>} */
    const steps = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1 };
    Object.assign(steps, { PageDown: far, PageUp: -far, End: spots.length, Home: -spots.length });
    if (!(key in steps) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const rolls = spots[Math.max(0, this.#at)].readings.flatMap(({ roll }) => roll ?? []);
    if (rolls.length > 1 && (key === "ArrowDown" || key === "ArrowUp")) {
      const next = rolls.indexOf(this.#roll ?? -1) + steps[key];
      this.#roll = rolls.at(Math.max(-1, next) % rolls.length);
      this.#at = Math.max(0, this.#at);
    } else this.#at = Math.min(spots.length - 1, Math.max(0, this.#at + steps[key]));
    const { title, readings, box } = spots[this.#at];
    this.#mark(box[0] + box[2] / 2, box[1] + Math.min(box[3] / 2, 40));
    this.#tip.scrollIntoView({ block: "nearest" });
    const picked = readings.filter(({ roll }) => roll !== undefined && roll === this.#roll);
    const said = (picked.length ? picked : readings).slice(0, MOST_READINGS);
    announce(`${sentence(title)}: ${said.map(({ name, text }) => `${name} ${text}`).join(", ")}`);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #mark(x, y) {
    const spot = this.#drawing?.spots[this.#at];
    if (!spot) return;
    const [left, top, width, height] = spot.box;
    const picked = spot.readings.findIndex(({ roll }) => roll !== undefined && roll === this.#roll);
    // Of very many, those that stand around the one that is picked.
    const last = Math.max(0, spot.readings.length - MOST_READINGS);
    const first = Math.min(last, Math.max(0, picked - MOST_READINGS / 2));
    const shown = spot.readings.slice(first, first + MOST_READINGS);
    const cx = spot.x;
    if (cx === undefined) {
      const wash = { fill: NIGHT.ink, "fill-opacity": 0.08, rx: 3 };
      fill(this.#marks, shape("rect", { x: left, y: top, width, height, ...wash }));
    } else {
      const dots = shown.map(({ y: cy = 0, colour = "", roll }) =>
        shape("circle", {
          cx,
          cy,
          r: roll === this.#roll ? 6 : 4,
          fill: colour,
          stroke: NIGHT.paper,
        }),
      );
      fill(this.#marks, line([cx, top], [cx, top + height], NIGHT.muted), ...dots);
    }
    const more = spot.readings.length - shown.length;
    fill(
      this.#tip,
      element("b", "", spot.title),
      ...shown.map((each) => row(each, each === spot.readings[picked])),
      more > 0 && element("p", "muted", `and ${more} more`),
    );
    this.#tip.hidden = false;
    const [room, { offsetWidth, offsetHeight }] = [this.element, this.#tip];
    const from = cx ?? x;
    const beside = from + 18 + offsetWidth < room.clientWidth ? from + 18 : from - 18 - offsetWidth;
    const down = Math.max(-40, Math.min(y + 14, room.clientHeight - offsetHeight));
    styled(this.#tip, { x: `${Math.max(0, beside)}px`, y: `${down}px` });
    this.onPick(picked < 0 ? undefined : this.#roll);
  }
}

/**
 * @param {Reading} reading
 * @param {boolean} isPicked
 */
function row({ name, text, colour }, isPicked) {
  return element(
    "p",
    isPicked ? "picked" : "",
    colour && styled(element("i", "swatch"), { colour }),
    element("span", "name", name),
    element("span", "value", text),
  );
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} distance
 */
function nearest(items, distance) {
  const distances = items.map(distance);
  return distances.indexOf(Math.min(...distances));
}
