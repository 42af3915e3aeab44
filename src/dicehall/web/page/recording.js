// A throw as web/throws.py packs it, and what is on the felt at each moment of it.

import { bytesOf, combine, imageOf, ramp } from "./scenery.js";

/** @import { Scenery, Solid, Vector } from "./scenery.js" */

/** @typedef {{sides: number, labels: string[], pips: boolean, tiles: number[]}} Kind */
/** @typedef {{body: Vector, ink: Vector, metal: boolean, layers: number[]}} Paint */

/**
 * @typedef {object} PackedDie
 * @property {number} kind
 * @property {number} paint
 * @property {number} face
 * @property {number} turns Quarter turns of its numerals.
 * @property {string} reading
 * @property {boolean} worded
 * @property {[number, number] | null} place In the roll. Several bodies may share one.
 * @property {number[]} after
 * @property {boolean} kept
 * @property {boolean} crit
 * @property {boolean} fumble
 * @property {boolean} singled_out
 * @property {number | null} counts_as
 * @property {number} appears
 * @property {number} rests
 * @property {number | null} lifts The frame at which it is discarded.
 */

/**
 * @typedef {object} Packed
 * @property {number} size
 * @property {number} frames
 * @property {Kind[]} kinds
 * @property {string[]} art
 * @property {Paint[]} paints
 * @property {PackedDie[]} dice
 * @property {string} poses
 * @property {string} contacts
 */

/**
 * @typedef {Omit<PackedDie, "kind" | "paint"> & {
 *   kind: Kind, paint: Paint, solid: Solid, art: ImageBitmap[], size: number, track: Int16Array
 * }} Die
 */

/**
 * One die at one moment. Its shares run from 0 to 1.
 * @typedef {object} View
 * @property {Die} die
 * @property {Vector} position
 * @property {number[]} rotation Three columns.
 * @property {number} opacity
 * @property {number} flourish How far its ring has spread; negative while it moves.
 * @property {number} marked How far its top face has been picked out from the others.
 * @property {number} dimmed
 * @property {number} glowing
 * @property {Vector} glow
 * @property {boolean} picked
 * @property {boolean} printed Whether its value is to be printed over it, in place of its ink.
 */

const POSE = 7;
const POSITION_STEPS = 4096;
const LEAST_NUMERAL = 9;

export class Recording {
  /**
   * @param {Packed} packed
   * @param {Scenery} scenery
   */
  static async load(packed, scenery) {
    const unusual = await Promise.all(packed.art.map(imageOf));
    return new Recording(packed, scenery, [...scenery.tiles, ...unusual]);
  }

  /**
   * @param {Packed} packed
   * @param {Scenery} scenery
   * @param {ImageBitmap[]} tiles
   */
  constructor(packed, scenery, tiles) {
    const poses = new Int16Array(bytesOf(packed.poses).buffer);
    let used = 0;
    /** @type {Die[]} */
    this.dice = packed.dice.map((die) => {
      const kind = packed.kinds[die.kind];
      const first = used;
      used += POSE * (Math.max(die.rests, 0) - Math.max(die.appears, 0) + 1);
      return {
        ...die,
        kind,
        paint: packed.paints[die.paint],
        solid: scenery.solids[kind.sides],
        art: kind.tiles.map((tile) => tiles[tile]),
        size: packed.size,
        track: poses.subarray(first, used),
      };
    });
    this.scenery = scenery;
    this.contacts = new Int16Array(bytesOf(packed.contacts).buffer);
    /** The second at which the last die stops. */
    this.duration = (packed.frames - 1) / scenery.rate;
    /** The second after which the picture no longer changes. */
    this.curtain = this.duration + scenery.seconds.flourish;
    const entrances = this.dice.filter((die) => die.appears >= 0).map((die) => die.appears + 2);
    /** The first second with something to see. The page shows no cup tipping before it. */
    this.opening = Math.min(packed.frames - 1, ...entrances) / scenery.rate;
  }

  /**
   * From far to near.
   * @param {number} time
   * @param {number} zoom Screen pixels to one of the frame's.
   * @param {Set<Die>} picked
   * @returns {View[]}
   */
  viewsAt(time, zoom, picked) {
    const { rate, seconds, glows, lift, toHand, scale, eye } = this.scenery;
    const judged = ramp(time - this.duration, 0.1, 0.1 + seconds.dim);
    const views = this.dice.map((die) => {
      const rested = time - die.rests / rate;
      const marked = Math.min(Math.max(rested / seconds.mark, 0), 1);
      const isPicked = picked.has(die);
      const { position, rotation } = poseAt(die.track, time * rate - Math.max(die.appears, 0));
      if (isPicked) position[2] += lift * die.size;
      const gone = die.lifts === null ? 0 : ramp(time - die.lifts / rate, 0, seconds.discard);
      for (let axis = 0; axis < 3; axis++) position[axis] += gone * die.size * toHand[axis];
      const entered = Math.min((time - die.appears / rate) / (die.after.length ? 0.12 : 0.03), 1);
      const judgedGlow = die.singled_out ? judged : 0;
      return {
        die,
        position,
        rotation,
        opacity: entered * (1 - gone * gone),
        flourish: Math.min(rested / seconds.flourish, 1),
        marked,
        dimmed: die.kept || isPicked ? 0 : judged,
        glowing: isPicked || die.crit || die.fumble ? marked : judgedGlow,
        glow: isPicked ? glows.picked : die.fumble && !die.crit ? glows.fumble : glows.crit,
        picked: isPicked,
        printed: isPrinted(die, die.size * scale * zoom),
      };
    });
    /** @param {View} view */
    const distance = ({ position: [x, y, z] }) =>
      (x - eye[0]) ** 2 + (y - eye[1]) ** 2 + (z - eye[2]) ** 2;
    return views.filter((view) => view.opacity > 0).sort((a, b) => distance(b) - distance(a));
  }
}

/**
 * Where a point of a die's solid is in the tray.
 * @param {View} view
 * @param {number} x
 * @param {number} y
 * @param {number} z
 * @returns {Vector}
 */
export function placed({ die: { size }, position, rotation }, x, y, z) {
  const point = combine(rotation, x * size, y * size, z * size);
  for (let axis = 0; axis < 3; axis++) point[axis] += position[axis];
  return point;
}

/**
 * A d4 has no face on top, and words and small numerals are hard to read where they lie.
 * @param {Die} die
 * @param {number} radius In screen pixels.
 */
function isPrinted(die, radius) {
  if (die.kind.sides === 4 || die.worded) return true;
  const squeezed = die.kind.pips ? 1.25 : Math.min(1, 2.2 / die.reading.length);
  return die.solid.numeral * radius * squeezed < LEAST_NUMERAL;
}

/**
 * @param {Int16Array} track
 * @param {number} frame
 */
function poseAt(track, frame) {
  const last = track.length / POSE - 1;
  const held = Math.min(Math.max(frame, 0), last);
  const before = POSE * Math.floor(held);
  const after = Math.min(before + POSE, POSE * last);
  let agreement = 0;
  for (let part = 3; part < POSE; part++) agreement += track[before + part] * track[after + part];
  /**
   * @param {number} part
   * @param {number} sign
   */
  const between = (part, sign) =>
    track[before + part] + (sign * track[after + part] - track[before + part]) * (held % 1);
  // A quaternion and its negative are the same turn.
  const [x, y, z, w] = [3, 4, 5, 6].map((part) => between(part, agreement < 0 ? -1 : 1));
  const s = 2 / (x * x + y * y + z * z + w * w);
  return {
    position: /** @type {Vector} */ ([0, 1, 2].map((part) => between(part, 1) / POSITION_STEPS)),
    // biome-ignore format: a column to a line
    rotation: [
      1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w),
      s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w),
      s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y),
    ],
  };
}
