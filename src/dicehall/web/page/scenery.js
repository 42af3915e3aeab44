// What web/scenery.py makes of the arena, and the camera that goes with it.

/** @typedef {[number, number, number]} Vector */

/**
 * Lists of points and matrices are flat.
 * @typedef {object} Solid
 * @property {number} inradius
 * @property {number} bevel The radius to which its edges are rounded.
 * @property {number} reach Half the width of a face's tile of art.
 * @property {number} numeral A numeral's height.
 * @property {number[]} corners
 * @property {number[]} frames For each face, its numeral's right and up, and its normal.
 * @property {Vector} centre Of any face, in its own frame.
 * @property {number[]} outline Any face's corners, round its centre.
 * @property {number[]} patch Any face's mesh in its own frame: a position, then a normal.
 * @property {number[]} triangles
 */

/**
 * @typedef {object} Description
 * @property {[number, number]} frame The size of the picture that `camera` projects onto.
 * @property {number} backdrop How much larger than the frame the table's picture is.
 * @property {number[]} tables The widths that it comes in.
 * @property {number[]} camera Three rows of four.
 * @property {number} scale The frame's pixels to a unit of length.
 * @property {Vector} eye
 * @property {Vector} light
 * @property {Vector} rim The tray's half width, the rim's height and its corners' radius.
 * @property {number} rate Poses a second.
 * @property {{mark: number, dim: number, flourish: number, discard: number}} seconds
 * @property {number} lift Of a picked die, in radii.
 * @property {Vector} toHand How far a discarded die goes, in radii.
 * @property {Record<"crit" | "fumble" | "picked", Vector>} glows
 * @property {Record<number, Solid>} solids
 * @property {string[]} art
 * @property {string} globes
 * @property {number} globeRange
 * @property {string} pearl
 * @property {{rate: number, width: number, lengths: number[][]}} knocks
 */

/**
 * @typedef {Description & {
 *   tiles: ImageBitmap[], globesImage: ImageBitmap, pearlImage: ImageBitmap
 * }} Scenery
 */

/** @returns {Promise<Scenery>} */
export async function loadScenery() {
  /** @type {Description} */
  const description = await (await fetch("scenery/scenery.json")).json();
  const [globesImage, pearlImage, ...tiles] = await Promise.all(
    [description.globes, description.pearl, ...description.art].map(imageOf),
  );
  return { ...description, tiles, globesImage, pearlImage };
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {string} base64 Of a PNG. */
export function imageOf(base64) {
  return createImageBitmap(new Blob([bytesOf(base64)], { type: "image/png" }));
}

/**
 * A point's place in the frame.
 * @param {Scenery} scenery
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @returns {[number, number]}
 */
export function project({ camera: m }, x, y, z) {
  const depth = m[8] * x + m[9] * y + m[10] * z + m[11];
  return [
    (m[0] * x + m[1] * y + m[2] * z + m[3]) / depth,
    (m[4] * x + m[5] * y + m[6] * z + m[7]) / depth,
  ];
}

/**
 * The sum of three columns, each times its weight.
 * @param {ArrayLike<number>} columns
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @param {number} at Where the first column starts.
 * @returns {Vector}
 */
export function combine(columns, x, y, z, at = 0) {
  return [
    columns[at] * x + columns[at + 3] * y + columns[at + 6] * z,
    columns[at + 1] * x + columns[at + 4] * y + columns[at + 7] * z,
    columns[at + 2] * x + columns[at + 5] * y + columns[at + 8] * z,
  ];
}

/**
 * 0 at `start`, 1 at `end`, and easing between them.
 * @param {number} value
 * @param {number} start
 * @param {number} end
 */
export function ramp(value, start, end) {
  const share = Math.min(Math.max((value - start) / (end - start), 0), 1);
  return share * share * (3 - 2 * share);
}

/**
 * @param {number[]} colour
 * @param {number} brightness
 */
export function css(colour, brightness = 1) {
  return `rgb(${colour.map((level) => Math.round(level * brightness)).join(" ")})`;
}
