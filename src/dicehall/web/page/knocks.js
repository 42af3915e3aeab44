// The sound of a throw: the arena's knocks, mixed at the times of its contacts.

import { kept } from "./dom.js";

/** @import { Clip, Score } from "./mixer.js" */
/** @import { Recording } from "./recording.js" */
/** @import { Scenery } from "./scenery.js" */

export class Knocks {
  muted = kept.get("muted") === "yes";
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Float32Array[][]} By surface and variant. */
  #samples = [];
  /** @type {Promise<void> | null} */
  #loading = null;
  /** @type {AudioBufferSourceNode | null} */
  #playing = null;
  #mixer = new Worker("mixer.js", { type: "module" });
  /** Of the only clip that is still wanted. */
  #id = 0;

  constructor() {
    // A browser allows sound only after a tap or a key, and a phone takes it back when it sleeps.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#wake());
  }

  /**
   * Fetches the knocks, unless that is done or under way. After a failure it may be called again.
   * @param {Scenery} scenery
   */
  load(scenery) {
    this.#loading ??= this.#fetch(scenery).catch(() => {
      this.#loading = null;
    });
  }

  /** @param {Scenery} scenery */
  async #fetch({ knocks }) {
    const all = new Int16Array(await (await fetch("scenery/knocks.bin")).arrayBuffer());
    let used = 0;
    this.#samples = knocks.lengths.map((variants) =>
      variants.map((length) => {
        used += length;
        return Float32Array.from(all.subarray(used - length, used), (level) => level / 16384);
      }),
    );
  }

  toggle() {
    this.muted = !this.muted;
    kept.set("muted", this.muted ? "yes" : "");
    this.stop();
  }

  /**
   * @param {Recording} recording
   * @param {number} from The second of the throw that is on show.
   * @param {number} speed Brings the knocks closer together, at the same pitch.
   */
  play({ contacts, scenery, duration }, from, speed) {
    this.stop();
    this.load(scenery);
    const context = this.#context;
    if (this.muted || context?.state !== "running" || !this.#samples.length) return;
    const { rate, width } = scenery.knocks;
    const asked = performance.now();
    /** @type {Score} */
    const score = {
      id: this.#id,
      contacts,
      samples: this.#samples,
      width,
      first: from * scenery.rate,
      pace: rate / scenery.rate / speed,
      length: Math.round((Math.max(duration - from, 0) / speed + 0.3) * rate),
    };
    this.#mixer.onmessage = (/** @type {MessageEvent<Clip>} */ { data: { id, sides } }) => {
      if (id !== this.#id) return;
      const buffer = context.createBuffer(2, score.length, rate);
      for (const [side, samples] of sides.entries()) buffer.copyToChannel(samples, side);
      this.#playing = new AudioBufferSourceNode(context, { buffer });
      this.#playing.connect(context.destination);
      // The dice have moved on meanwhile.
      this.#playing.start(0, (performance.now() - asked) / 1000);
    };
    this.#mixer.postMessage(score);
  }

  stop() {
    this.#id++;
    this.#playing?.stop();
    this.#playing = null;
  }

  #wake() {
    if (this.muted) return;
    this.#context ??= new AudioContext();
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }
}
