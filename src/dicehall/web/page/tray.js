// The tray: plays one recording at a time, draws only while something changes, and lets the
// player pick dice that lie in it.

import { byId, styled } from "./dom.js";
import { FlatPainter } from "./flat.js";
import { Knocks } from "./knocks.js";
import { markOf, updateMark } from "./marks.js";
import { Recording } from "./recording.js";
import { loadScenery } from "./scenery.js";
import { WebGLPainter } from "./webgl.js";

/** @import { Die, Packed, View } from "./recording.js" */
/** @import { Scenery } from "./scenery.js" */

const MOST_PIXELS = 2_500_000;
/** How long the knocks of a throw take when its flight is not shown. */
const PATTER_SECONDS = 0.25;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Tray {
  knocks = new Knocks();
  /** Is called when the picked dice change. */
  onPick = () => {};

  #stage = byId("stage");
  #canvas = byId("dice", HTMLCanvasElement);
  #layer = byId("marks");
  #felt = "green";
  /** @type {Promise<Scenery> | null} */
  #loading = null;
  /** @type {Scenery | null} */
  #scenery = null;
  /** @type {WebGLPainter | FlatPainter | null} */
  #painter = null;
  /** Screen pixels to one of the frame's, and the canvas's pixels to a screen pixel. */
  #zoom = 1;
  #density = 1;

  /** @type {Recording | null} */
  #recording = null;
  /** The second of the recording that was on show at the moment `#since`. */
  #time = 0;
  #since = 0;
  #speed = 1;
  #frame = 0;
  /** @type {(() => void) | null} */
  #landed = null;
  #pickable = false;
  /** @type {Set<Die>} */
  #picked = new Set();
  /** @type {View[]} As last drawn. */
  #views = [];
  /** @type {Map<Die, HTMLElement>} */
  #marks = new Map();

  constructor() {
    new ResizeObserver(() => this.#resize()).observe(this.#stage);
    // A hidden page gets no frames, and its results should not wait for it to be seen.
    document.addEventListener("visibilitychange", () => document.hidden && this.finish());
    this.#canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
      this.#painter = null;
      this.finish();
    });
    this.#canvas.addEventListener("webglcontextrestored", () => this.#start());
  }

  /**
   * Loads the scenery, unless that is done or under way. After a failure it may be called again.
   * @param {string} felt
   */
  prepare(felt = this.#felt) {
    this.#felt = felt;
    this.#loading ??= loadScenery().then(
      (scenery) => {
        this.#scenery = scenery;
        this.knocks.load(scenery);
        this.#start();
        return scenery;
      },
      (error) => {
        this.#loading = null;
        throw error;
      },
    );
    this.#loading.then((scenery) => this.#layTable(scenery)).catch(() => {});
    return this.#loading;
  }

  /** @param {Packed} packed */
  async load(packed) {
    return Recording.load(packed, this.#scenery ?? (await this.prepare()));
  }

  /**
   * @param {Recording | null} recording None empties the tray.
   * @param {number} speed Infinity sets the dice down at once.
   * @returns {Promise<void>} Once the dice have been drawn at rest.
   */
  play(recording, speed = Infinity) {
    this.#landed?.();
    this.#recording = recording;
    this.#pickable = false;
    this.unpick();
    this.#unmark();
    return new Promise((resolve) => {
      this.#landed = resolve;
      if (!recording || speed === Infinity || document.hidden) this.finish();
      else if (this.#painter?.moves && !stillness.matches) this.#runFrom(recording.opening, speed);
      else {
        this.finish();
        this.knocks.play(recording, recording.opening, recording.duration / PATTER_SECONDS || 1);
      }
    });
  }

  /** Seconds of the recording until the dice land. */
  get remaining() {
    return Math.max((this.#recording?.duration ?? 0) - this.#now(), 0);
  }

  /** @param {number} speed */
  hurry(speed) {
    if (this.#landed && speed > 1.1 * this.#speed) this.#runFrom(this.#now(), speed);
  }

  finish() {
    this.knocks.stop();
    this.#time = Infinity;
    this.#draw();
  }

  /** @param {boolean} allowed */
  allowPicking(allowed) {
    if (allowed === this.#pickable) return;
    this.#pickable = allowed;
    this.#unmark();
    this.unpick();
    this.#mark();
  }

  /** The place in the roll of each picked die. */
  get picked() {
    const places = new Map([...this.#picked].map(({ place }) => [String(place), place]));
    return [...places.values()];
  }

  unpick() {
    const had = this.#picked.size;
    this.#picked.clear();
    if (had) this.#draw();
    this.onPick();
  }

  /** @param {Die} chosen A d100 or a compounded die has other bodies, which go with it. */
  #toggle(chosen) {
    const lifting = !this.#picked.has(chosen);
    for (const die of this.#recording?.dice ?? []) {
      if (String(die.place) !== String(chosen.place)) continue;
      if (lifting) this.#picked.add(die);
      else this.#picked.delete(die);
    }
    this.#draw();
    this.onPick();
  }

  #start() {
    const scenery = /** @type {Scenery} */ (this.#scenery);
    try {
      const gl = this.#canvas.getContext("webgl2");
      if (!gl) throw new Error("this browser has no WebGL 2");
      this.#painter = new WebGLPainter(gl, scenery);
    } catch (reason) {
      console.info("The dice are shown at rest:", reason);
      // A canvas keeps to the first kind of context that it gave.
      const fresh = /** @type {HTMLCanvasElement} */ (this.#canvas.cloneNode());
      this.#canvas.replaceWith(fresh);
      this.#canvas = fresh;
      const context = /** @type {CanvasRenderingContext2D} */ (fresh.getContext("2d"));
      this.#painter = new FlatPainter(context, scenery);
    }
    this.#resize();
  }

  /** @param {Scenery} scenery */
  #layTable({ tables, backdrop, frame }) {
    const table = byId("table", HTMLImageElement);
    table.sizes = `${Math.ceil(backdrop * frame[0] * this.#zoom)}px`;
    table.srcset = tables.map((width) => `scenery/${this.#felt}-${width}.webp ${width}w`).join();
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#stage;
    if (!this.#scenery || !width || !height) return;
    const { frame, backdrop } = this.#scenery;
    this.#zoom = Math.min(width / frame[0], height / frame[1]);
    this.#density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    this.#canvas.width = Math.round(width * this.#density);
    this.#canvas.height = Math.round(height * this.#density);
    const [across, down] = frame.map((length) => `${length * this.#zoom}px`);
    styled(this.#stage, { across, down, backdrop });
    this.#unmark();
    this.#draw();
  }

  /**
   * @param {number} time
   * @param {number} speed
   */
  #runFrom(time, speed) {
    const recording = /** @type {Recording} */ (this.#recording);
    [this.#time, this.#since, this.#speed] = [time, performance.now(), speed];
    this.#draw();
    this.knocks.play(recording, this.#now(), speed);
  }

  #now() {
    return this.#time + (this.#speed * (performance.now() - this.#since)) / 1000;
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    const recording = this.#recording;
    const time = Math.min(this.#now(), (recording?.curtain ?? 0) + 1);
    this.#views = recording?.viewsAt(time, this.#zoom, this.#picked) ?? [];
    this.#painter?.paint(this.#views, this.#zoom * this.#density);
    this.#mark();
    if (recording && time < recording.curtain) {
      this.#frame = requestAnimationFrame(() => this.#draw());
    }
    if (time >= (recording?.duration ?? 0)) {
      this.#landed?.();
      this.#landed = null;
    }
  }

  #mark() {
    const scenery = /** @type {Scenery} */ (this.#scenery);
    const earlier = this.#marks;
    this.#marks = new Map();
    for (const view of this.#views.filter(({ marked, opacity }) => marked > 0.4 && opacity === 1)) {
      const { die } = view;
      const pick = this.#pickable && die.place ? () => this.#toggle(die) : null;
      const mark = earlier.get(die) ?? this.#layer.appendChild(markOf(view, scenery, pick));
      updateMark(mark, view, scenery);
      this.#marks.set(die, mark);
    }
    for (const [die, mark] of earlier) if (!this.#marks.has(die)) mark.remove();
  }

  #unmark() {
    this.#marks.clear();
    this.#layer.replaceChildren();
  }
}
