// The sound of a throw: the arena's knocks, mixed at the times of its contacts.

import { kept } from "./dom.js";

/** @import { Recording } from "./recording.js" */
/** @import { Scenery } from "./scenery.js" */

// A contact is a frame, 256ths of a frame, a surface, an impulse, a size, and then in 4096ths
// its side, loudness and pitch.
const CONTACT = 8;
const PEAK = 0.9;

export class Knocks {
  muted = kept.get("muted") === "yes";
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Float32Array[][]} By surface and variant. */
  #samples = [];
  /** @type {AudioBufferSourceNode | null} */
  #playing = null;

  constructor() {
    // A browser allows sound only after a tap or a key, and a phone takes it back when it sleeps.
    for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => this.#wake());
  }

  /** @param {Scenery} scenery */
  async load({ knocks }) {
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
    const context = this.#context;
    if (this.muted || context?.state !== "running" || !this.#samples.length) return;
    const { rate, width } = scenery.knocks;
    const clip = context.createBuffer(2, (Math.max(duration - from, 0) / speed + 0.3) * rate, rate);
    const [left, right] = [0, 1].map((side) => clip.getChannelData(side));
    let peak = PEAK;
    for (let at = 0; at < contacts.length; at += CONTACT) {
      const time = (contacts[at] + contacts[at + 1] / 256) / scenery.rate;
      const start = Math.round(((time - from) / speed) * rate);
      const variants = this.#samples[contacts[at + 2]];
      if (start < 0 || !variants) continue;
      const knock = variants[(at / CONTACT) % variants.length];
      const [side, loudness, pitch] = [5, 6, 7].map((field) => contacts[at + field] / 4096);
      const angle = ((width * side + 1) * Math.PI) / 4;
      const [toLeft, toRight] = [loudness * Math.cos(angle), loudness * Math.sin(angle)];
      const end = Math.min(start + (knock.length - 2) / pitch, left.length);
      for (let sample = start; sample < end; sample++) {
        const place = (sample - start) * pitch;
        const whole = Math.floor(place);
        const level = knock[whole] + (knock[whole + 1] - knock[whole]) * (place - whole);
        left[sample] += toLeft * level;
        right[sample] += toRight * level;
        peak = Math.max(peak, Math.abs(left[sample]), Math.abs(right[sample]));
      }
    }
    this.#playing = new AudioBufferSourceNode(context, { buffer: clip });
    const volume = new GainNode(context, { gain: PEAK / peak });
    this.#playing.connect(volume).connect(context.destination);
    this.#playing.start();
  }

  stop() {
    this.#playing?.stop();
    this.#playing = null;
  }

  #wake() {
    if (this.muted) return;
    this.#context ??= new AudioContext();
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }
}
