// What every chart is drawn with. Its looks are attributes, so that a saved SVG keeps them.

/** @import { Chart, Series, View } from "./answer.js" */

/**
 * @typedef {object} Setting
 * @property {number} width
 * @property {number} height What there is room for. A list of series takes what it needs.
 * @property {View} view
 * @property {boolean} asBars
 * @property {Theme} theme
 * @property {(series: Series) => string} colour
 */

/**
 * @typedef {object} Reading
 * @property {string} name
 * @property {string} text
 * @property {string} [colour]
 * @property {number} [roll]
 * @property {number} [y] Where on the chart it is.
 */

/**
 * @typedef {object} Spot A part of a chart that can be pointed at, or reached by the arrow keys.
 * @property {[x: number, y: number, width: number, height: number]} box
 * @property {string} title
 * @property {Reading[]} readings
 * @property {number} [x] Where its points are marked, on a chart of lines.
 */

/** @typedef {{svg: SVGElement, height: number, spots: Spot[], note?: string}} Drawing */
/** @typedef {typeof NIGHT} Theme */

export const FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, Helvetica, Arial, sans-serif';

export const NIGHT = {
  paper: "#211a15",
  ink: "#f3ead6",
  muted: "#b3a58f",
  grid: "#352a20",
  axis: "#5a4632",
  distinct: "f0c05a 6cb6ff ff7b6b 6fdc8c c49bff ff9ed2 4fd8d4 f79a3e c9d96a d9cfc0".split(" "),
  ramp: "ffe08a f7a145 f2697c c58bf2 6ca8ff 4fd8c8 9be58a".split(" "),
  words: "958a9e 6f9fd8 62cdb4 c4e07c ffe6a8".split(" "),
};

/** For a saved picture, which is bound for a page of a rulebook or a post. */
export const PAPER = {
  paper: "#ffffff",
  ink: "#221c16",
  muted: "#6b6052",
  grid: "#ece7df",
  axis: "#b9ae9e",
  distinct: "c98a00 1f77d0 d9453a 23964b 8a55d6 d651a0 0e9a9a d96a0b 7d8f14 6b6052".split(" "),
  ramp: "d9a400 e0731a d93a5c 9450d1 2a72d9 0e9a9a 3f9e35".split(" "),
  words: "6f6578 3a6db5 12857a 5f8a14 a87400".split(" "),
};

/**
 * Neighbours along a ramp have like colours, which suits a family and more than can be told apart.
 * @param {Theme} theme
 * @param {number} index
 * @param {number} count
 * @param {boolean} isOrdered
 */
export function colourOf({ distinct, ramp }, index, count, isOrdered) {
  if (count <= (isOrdered ? 1 : distinct.length)) return `#${distinct[index]}`;
  return blend(ramp, index / Math.max(count - 1, 4));
}

/**
 * A rule's words mostly run from the worst to the best, so a few of them go from dull to bright.
 * @param {Theme} theme
 * @param {number} index
 * @param {number} count
 */
export function wordColour(theme, index, count) {
  if (count > 6) return colourOf(theme, index % 10, 10, false);
  return blend(theme.words, index / Math.max(count - 0.5, 2));
}

/**
 * @param {string[]} ramp
 * @param {number} share How far along it, from 0 to 1.
 */
function blend(ramp, share) {
  const along = share * (ramp.length - 1);
  const [from, to] = [ramp[Math.floor(along)], ramp[Math.ceil(along)]];
  const channels = [0, 2, 4].map((at) => {
    const [a, b] = [from, to].map((hex) => Number.parseInt(hex.slice(at, at + 2), 16));
    return Math.round(a + (b - a) * (along % 1));
  });
  return `#${channels.map((each) => each.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  }
  made.append(...children);
  return made;
}

/** @param {number} value */
export function rounded(value) {
  return Math.round(value * 100) / 100;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {Node[]} children
 */
export function picture(width, height, ...children) {
  const font = { "font-family": FONT, "font-size": 12 };
  return shape("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...font }, ...children);
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y Of its middle.
 * @param {string} fill
 * @param {"start" | "middle" | "end"} anchor
 * @param {Record<string, string | number>} more
 */
export function label(text, x, y, fill, anchor = "start", more = {}) {
  return shape("text", { x, y: y + 4, fill, "text-anchor": anchor, ...more }, text);
}

/**
 * @param {[number, number]} from
 * @param {[number, number]} to
 * @param {string} stroke
 * @param {Record<string, string | number>} more
 */
export function line([x1, y1], [x2, y2], stroke, more = {}) {
  return shape("line", { x1, y1, x2, y2, stroke, ...more });
}

const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `12px ${FONT}`;

/** @param {string} text */
export function widthOf(text) {
  return ruler.measureText(text).width;
}

/**
 * @param {string} text
 * @param {number} room
 */
export function fitted(text, room) {
  if (widthOf(text) <= room) return text;
  const letters = [...text].slice(0, Math.ceil(room / 3));
  while (letters.length > 1 && widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

/**
 * The least of 1, 2, 5, 10, 20… that is no less.
 * @param {number} least
 */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((each) => each * power >= least) ?? 10);
}

/**
 * Whole numbers to mark along an axis of this many pixels.
 * @param {number} low
 * @param {number} high
 * @param {number} length
 */
export function totalsToMark(low, high, length) {
  const room = Math.max(widthOf(String(low)), widthOf(String(high))) * 1.3 + 9;
  const step = roundStep(Math.max(1, ((high - low + 1) * room) / length));
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

/**
 * The places of the rows to draw, which leaves out those that only a hidden series has.
 * @param {Chart} chart
 */
export function rowsToDraw({ rows, axis, series, against }) {
  const own = axis.filter((at) => against || series.some(({ exactly }) => exactly[at] > 0));
  const isCut = rows.filter((row) => !row.is_tail).length > axis.length;
  return {
    places: own.length ? own : axis,
    note: isCut ? "ends under 0.01% are off the chart, and in the table" : "",
  };
}

/**
 * Swatches with their names, flowing over as many lines as they need.
 * @param {{name: string, colour: string}[]} entries
 * @param {number} width
 * @param {Theme} theme
 */
export function key(entries, width, theme) {
  let [x, y] = [0, 10];
  const parts = entries.flatMap(({ name, colour }) => {
    const text = fitted(name, width - 20);
    if (x && x + 16 + widthOf(text) > width) [x, y] = [0, y + 20];
    const swatch = shape("rect", { x, y: y - 5, width: 11, height: 11, rx: 2, fill: colour });
    const made = [swatch, label(text, x + 16, y, theme.ink)];
    x += widthOf(text) * 1.05 + 32;
    return made;
  });
  return { parts, height: y + 10 };
}
