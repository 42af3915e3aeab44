// Shows the table's news in order, each result only once its dice have landed.

/** @import { Packed, Recording } from "./recording.js" */
/** @import { Tray } from "./tray.js" */

/**
 * @typedef {object} Item
 * @property {() => void} show
 * @property {number} [number] Of a roll that takes over the tray.
 * @property {Recording | null} [recording] Undefined while its throw is awaited.
 * @property {number} [due] When to stop waiting for the throw.
 */

/** Seconds within which the tray means to be through all that is waiting. */
const CATCH_UP = 3.5;
/** Seconds for which dice that have landed are left to be read. */
const HOLD = 0.9;
/** With more throws than this behind it, a throw is set down and not shown in flight. */
const MOST_WAITING = 3;
const THROW_PATIENCE = 5000;

export class Playlist {
  /** @type {number | null} The entry whose dice lie in the tray. */
  lying = null;
  /** Is called when that changes. */
  onChange = () => {};
  #tray;
  /** @type {Item[]} */
  #items = [];
  #busy = false;
  #speed = 1;
  #landedAt = -Infinity;
  #timer = 0;
  /** @type {number | null} The latest roll, if its throw did not come in time. */
  #overdue = null;
  /** Counts what has been put in the tray, so that a replay can tell if it was cut short. */
  #plays = 0;

  /** @param {Tray} tray */
  constructor(tray) {
    this.#tray = tray;
  }

  /** @param {() => void} show Is called once all earlier rolls have landed. */
  add(show) {
    this.#items.push({ show });
    this.#advance();
  }

  /**
   * @param {number} number
   * @param {boolean} thrown Whether `supply` is to be awaited. If not, the tray is emptied.
   * @param {() => void} show
   */
  addRoll(number, thrown, show) {
    const due = performance.now() + THROW_PATIENCE;
    this.#items.push({ number, show, due, recording: thrown ? undefined : null });
    this.#advance();
  }

  /**
   * @param {number} number
   * @param {Packed | null} packed
   */
  async supply(number, packed) {
    const item = this.#items.find((each) => each.number === number && each.recording === undefined);
    if (!item && number !== this.#overdue) return;
    const recording = packed && (await this.#tray.load(packed).catch(() => null));
    if (!item || !this.#items.includes(item)) {
      // Its result has been told, so its dice are only set down.
      if (number === this.#overdue && this.idle) await this.#play(number, recording, Infinity);
      return;
    }
    item.recording = recording;
    const waiting = this.#waiting().slice(-MOST_WAITING - 1);
    if (waiting.length + Number(this.#busy) > 1) {
      const ahead = this.#busy ? this.#tray.remaining + HOLD : 0;
      const seconds = waiting.reduce((sum, { duration }) => sum + duration + HOLD, ahead - HOLD);
      this.#speed = Math.max(seconds / CATCH_UP, this.#speed);
      this.#tray.hurry(this.#speed);
    }
    this.#advance();
  }

  /** The throws that are awaited will never come. */
  giveUp() {
    for (const item of this.#items) item.due = 0;
    this.#advance();
  }

  /**
   * Shows an earlier throw, unless there is news to show.
   * @param {number} number
   * @param {Packed} packed
   * @param {boolean} inFlight
   */
  async replay(number, packed, inFlight) {
    const recording = await this.#tray.load(packed).catch(() => null);
    if (recording && this.idle) await this.#play(number, recording, inFlight ? 1 : Infinity);
  }

  get idle() {
    return !this.#busy && !this.#items.length;
  }

  #waiting() {
    return this.#items.flatMap(({ recording }) => (recording ? [recording] : []));
  }

  async #advance() {
    clearTimeout(this.#timer);
    while (!this.#busy && this.#items.length) {
      const { show, number, recording, due = 0 } = this.#items[0];
      const skipped = this.#waiting().length > MOST_WAITING + 1 || document.hidden;
      const read = this.#landedAt + (1000 * HOLD) / this.#speed;
      const start = number === undefined ? 0 : recording === undefined ? due : skipped ? 0 : read;
      if (start > performance.now()) {
        this.#timer = setTimeout(() => this.#advance(), start - performance.now());
        return;
      }
      this.#items.shift();
      if (number !== undefined) {
        this.#busy = true;
        this.#overdue = recording === undefined ? number : null;
        await this.#play(number, recording ?? null, skipped ? Infinity : this.#speed);
        this.#busy = false;
        // A roll that is made after these dice have been seen to land need not wait.
        const followed =
          recording && !skipped && this.#items.some((item) => item.due !== undefined);
        this.#landedAt = followed ? performance.now() : -Infinity;
      }
      show();
    }
    if (this.idle) this.#speed = 1;
  }

  /**
   * @param {number} number
   * @param {Recording | null} recording
   * @param {number} speed
   */
  async #play(number, recording, speed) {
    const play = ++this.#plays;
    const landing = this.#tray.play(recording, speed);
    this.lying = null;
    this.onChange();
    await landing;
    if (play !== this.#plays || !recording) return;
    this.lying = number;
    this.onChange();
  }
}
