// Draws dice, their shadows and their glows on a clear canvas, over the picture of the table.

import { placed } from "./recording.js";
import { combine, project } from "./scenery.js";
import * as shaders from "./shaders.js";

/** @import { Die, View } from "./recording.js" */
/** @import { Scenery, Solid } from "./scenery.js" */

/** @typedef {(name: string) => WebGLUniformLocation | null} Uniforms */

const [COSINES, SINES] = [Math.cos, Math.sin].map((wave) =>
  Float64Array.from({ length: 8 }, (_, step) => wave((step * Math.PI) / 8)),
);
const ATTRIBUTE_SIZES = [3, 3, 3, 3, 4];
const DOME = 0.11;
const MOST_TEXTURES = 32;

export class WebGLPainter {
  moves = true;
  /** @type {Map<string, WebGLTexture>} */
  #textures = new Map();
  /** @type {WeakMap<object, WebGLTexture>} */
  #textureOfKind = new WeakMap();
  #reaches = new Float32Array(32);
  #colours = new Float32Array(15);

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Scenery} scenery
   */
  constructor(gl, scenery) {
    this.gl = gl;
    this.scenery = scenery;
    this.dice = program(gl, shaders.DIE_VERTEX, shaders.DIE_FRAGMENT);
    this.shadows = program(gl, shaders.FELT_VERTEX, shaders.SHADOW_FRAGMENT);
    this.glows = program(gl, shaders.FELT_VERTEX, shaders.GLOW_FRAGMENT);
    this.meshes = new Map(Object.values(scenery.solids).map((each) => [each, mesh(gl, each)]));

    let uniform = this.dice();
    gl.uniformMatrix3x4fv(uniform("camera"), false, scenery.camera);
    gl.uniform3fv(uniform("eye"), scenery.eye);
    gl.uniform3fv(uniform("light"), scenery.light);
    gl.uniform1f(uniform("globeRange"), scenery.globeRange);
    for (const [unit, name, image] of /** @type {const} */ ([
      [1, "globes", scenery.globesImage],
      [2, "pearl", scenery.pearlImage],
    ])) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      newTexture(gl, gl.TEXTURE_2D, gl.LINEAR);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
      gl.uniform1i(uniform(name), unit);
    }
    gl.activeTexture(gl.TEXTURE0);
    for (const use of [this.shadows, this.glows]) {
      uniform = use();
      gl.uniformMatrix3fv(uniform("toRim"), false, frameToPlane(scenery.camera, scenery.rim[1]));
      gl.uniform3fv(uniform("rim"), scenery.rim);
    }
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * @param {View[]} views
   * @param {number} zoom The canvas's pixels to one of the frame's, which is in its middle.
   */
  paint(views, zoom) {
    const { gl, scenery } = this;
    const { width, height } = gl.canvas;
    const [x, y] = [(2 * zoom) / width, (-2 * zoom) / height];
    const fit = [x, y, (-x * scenery.frame[0]) / 2, (-y * scenery.frame[1]) / 2];
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.disable(gl.DEPTH_TEST);
    gl.disable(gl.CULL_FACE);
    gl.bindVertexArray(null);

    let uniform = this.shadows();
    gl.uniform4fv(uniform("fit"), fit);
    for (const view of views) this.#shadow(view, uniform);
    uniform = this.glows();
    gl.uniform4fv(uniform("fit"), fit);
    for (const view of views) if (view.glowing) this.#glow(view, uniform);

    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    uniform = this.dice();
    gl.uniform4fv(uniform("fit"), fit);
    if (this.#textures.size > MOST_TEXTURES + views.length) this.#forgetTextures();
    for (const view of views) this.#die(view, uniform);
  }

  /**
   * Sharp and dark under a resting die, wide and faint under a flying one.
   * @param {View} view
   * @param {Uniforms} uniform
   */
  #shadow(view, uniform) {
    const { gl, scenery } = this;
    const reaches = this.#reaches.fill(-Infinity);
    const slantX = scenery.light[0] / scenery.light[2];
    const slantY = scenery.light[1] / scenery.light[2];
    let lowest = Infinity;
    for (const corner of cornersOf(view, 0.94)) {
      const z = corner[2];
      extend(reaches, 0, project(scenery, corner[0] - z * slantX, corner[1] - z * slantY, 0));
      extend(reaches, 16, project(scenery, corner[0], corner[1], 0));
      lowest = Math.min(lowest, z);
    }
    const clearance = Math.max(lowest, 0);
    const girth = 1.05 * view.die.size;
    const blur = scenery.scale * (0.24 * girth + 0.2 * clearance);
    // The room's light is kept out too, but only close to the felt.
    const room = Math.max(0.64 * Math.exp((-2.2 * clearance) / girth) - 0.02, 0);
    const strength = view.opacity * (1 - 0.35 * view.dimmed);
    gl.uniform4f(uniform("shade"), blur, 0.6 / (1 + 0.9 * clearance), room, strength);
    /** @param {number} side */
    const edge = (side) => Math.max(reaches[side], reaches[(room ? 16 : 0) + side]) + blur;
    gl.uniform4fv(uniform("reaches"), reaches);
    gl.uniform4f(uniform("box"), -edge(8), -edge(12), edge(0), edge(4));
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /**
   * @param {View} view
   * @param {Uniforms} uniform
   */
  #glow(view, uniform) {
    const { gl, scenery } = this;
    const { die, glow, position } = view;
    const { bevel, inradius } = die.solid;
    const core = cornersOf(view, 1 - bevel / inradius).map((point) => project(scenery, ...point));
    const [x, y] = project(scenery, ...position);
    const radius = die.size * scenery.scale;
    const spread = die.crit || die.fumble ? view.flourish : 1;
    const strength = view.glowing * view.opacity ** 4;
    const reach = 2.3 * radius;
    gl.uniform2fv(uniform("core"), outlineOf(core));
    gl.uniform1f(uniform("bevel"), bevel * radius);
    gl.uniform4f(uniform("glow"), glow[0] / 255, glow[1] / 255, glow[2] / 255, strength);
    gl.uniform4f(uniform("ripple"), x, y, radius, spread);
    gl.uniform4f(uniform("box"), x - reach, y - reach, x + reach, y + reach);
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  /**
   * @param {View} view
   * @param {Uniforms} uniform
   */
  #die({ die, position, rotation, marked, dimmed, opacity, printed }, uniform) {
    const { gl } = this;
    const { layers, metal } = die.paint;
    const colours = this.#colours;
    for (let at = 0; at < 15; at++)
      colours[at] = layers[at] + dimmed * (layers[15 + at] - layers[at]);
    gl.bindVertexArray(this.meshes.get(die.solid) ?? null);
    gl.bindTexture(gl.TEXTURE_2D_ARRAY, this.#texture(die));
    gl.uniformMatrix3fv(uniform("rotation"), false, rotation);
    gl.uniform4f(uniform("place"), ...position, die.size);
    gl.uniform4f(uniform("reading"), die.face, die.turns, die.kind.sides, die.solid.reach);
    gl.uniform2f(uniform("marking"), marked, Number(!printed));
    gl.uniform3fv(uniform("layers"), colours);
    gl.uniform2f(uniform("finish"), Number(metal), opacity * (1 - 0.25 * dimmed));
    const corners = die.kind.sides * die.solid.triangles.length;
    gl.drawElements(gl.TRIANGLES, corners, gl.UNSIGNED_SHORT, 0);
  }

  /** @param {Die} die */
  #texture({ kind, art }) {
    let texture = this.#textureOfKind.get(kind);
    if (!texture) {
      const key = JSON.stringify([kind.labels, kind.pips]);
      texture = this.#textures.get(key) ?? layered(this.gl, art);
      this.#textures.set(key, texture);
      this.#textureOfKind.set(kind, texture);
    }
    return texture;
  }

  #forgetTextures() {
    for (const texture of this.#textures.values()) this.gl.deleteTexture(texture);
    this.#textures.clear();
    this.#textureOfKind = new WeakMap();
  }
}

/**
 * @param {View} view
 * @param {number} share How far out from the die's centre, to allow for its rounding.
 */
function cornersOf(view, share) {
  const { corners } = view.die.solid;
  const points = [];
  for (let at = 0; at < corners.length; at += 3) {
    points.push(
      placed(view, share * corners[at], share * corners[at + 1], share * corners[at + 2]),
    );
  }
  return points;
}

/**
 * The convex hull by gift wrapping, as a closed line that repeats its end up to a fixed length.
 * @param {[number, number][]} points
 */
function outlineOf(points) {
  const first = points.reduce((left, point) => (point[0] < left[0] ? point : left));
  const line = [...first];
  for (let step = 0, here = first; step < shaders.MOST_CORNERS; step++) {
    const [x, y] = here;
    if (!step || here !== first) {
      here = points.reduce((next, point) => {
        const turn = (next[0] - x) * (point[1] - y) - (next[1] - y) * (point[0] - x);
        return next === here || turn < 0 ? point : next;
      });
    }
    line.push(...here);
  }
  return line;
}

/**
 * Widens an outline, kept as how far it reaches in sixteen directions, to take in a point.
 * @param {Float32Array} reaches
 * @param {number} start
 * @param {[number, number]} point
 */
function extend(reaches, start, point) {
  for (let step = 0; step < 8; step++) {
    const reach = point[0] * COSINES[step] + point[1] * SINES[step];
    if (reach > reaches[start + step]) reaches[start + step] = reach;
    if (-reach > reaches[start + 8 + step]) reaches[start + 8 + step] = -reach;
  }
}

/**
 * The camera undone for a level plane, as the columns of a matrix on homogeneous points.
 * @param {number[]} camera
 * @param {number} height
 */
function frameToPlane(camera, height) {
  const [a, b, c] = [0, 4, 8].map((row) => [
    camera[row],
    camera[row + 1],
    camera[row + 2] * height + camera[row + 3],
  ]);
  return [b, c, a].flatMap((u, at) => {
    const v = [c, a, b][at];
    return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  });
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {string} vertex
 * @param {string} fragment
 * @returns {() => Uniforms} A function that puts the program to use.
 */
function program(gl, vertex, fragment) {
  const linked = gl.createProgram();
  for (const [stage, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(linked, shader);
  }
  gl.linkProgram(linked);
  if (!gl.getProgramParameter(linked, gl.LINK_STATUS)) {
    throw new Error(`a shader was refused: ${gl.getProgramInfoLog(linked)}`);
  }
  /** @type {Map<string, WebGLUniformLocation | null>} */
  const places = new Map();
  /** @type {Uniforms} */
  const uniform = (name) => {
    if (!places.has(name)) places.set(name, gl.getUniformLocation(linked, name));
    return places.get(name) ?? null;
  };
  return () => {
    gl.useProgram(linked);
    return uniform;
  };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {Solid} solid
 */
function mesh(gl, { frames, patch, triangles, centre }) {
  const vertices = [];
  const indices = [];
  for (let face = 0; 9 * face < frames.length; face++) {
    const frame = frames.slice(9 * face, 9 * face + 9);
    indices.push(...triangles.map((index) => index + (face * patch.length) / 6));
    for (let at = 0; at < patch.length; at += 6) {
      const [x, y, z, normalX, normalY, normalZ] = patch.slice(at, at + 6);
      const [u, v] = [x - centre[0], y - centre[1]];
      // A faint dome lets the sheen slide across a face, where a plane would flash all at once.
      const domed = [normalX + DOME * u * normalZ, normalY + DOME * v * normalZ];
      const depth = 1 + 0.1 * Math.min(Math.hypot(normalX, normalY) / normalZ, 1);
      vertices.push(...combine(frame, x, y, z), ...combine(frame, domed[0], domed[1], normalZ));
      vertices.push(...frame.slice(0, 6), u, v, face, depth);
    }
  }
  const array = gl.createVertexArray();
  gl.bindVertexArray(array);
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(indices), gl.STATIC_DRAW);
  const stride = 4 * ATTRIBUTE_SIZES.reduce((sum, size) => sum + size);
  let offset = 0;
  ATTRIBUTE_SIZES.forEach((size, location) => {
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride, offset);
    offset += 4 * size;
  });
  return array;
}

/**
 * A texture with a layer for each face's ink.
 * @param {WebGL2RenderingContext} gl
 * @param {ImageBitmap[]} tiles
 */
function layered(gl, tiles) {
  const size = Math.max(...tiles.map((tile) => tile.width));
  const strip = Object.assign(document.createElement("canvas"), {
    width: size,
    height: size * tiles.length,
  });
  const context = /** @type {CanvasRenderingContext2D} */ (
    strip.getContext("2d", { willReadFrequently: true })
  );
  context.fillRect(0, 0, strip.width, strip.height);
  for (const [face, tile] of tiles.entries()) context.drawImage(tile, 0, face * size, size, size);
  const target = gl.TEXTURE_2D_ARRAY;
  const texture = newTexture(gl, target, gl.LINEAR_MIPMAP_LINEAR);
  const { data } = context.getImageData(0, 0, strip.width, strip.height);
  gl.texImage3D(target, 0, gl.RGBA, size, size, tiles.length, 0, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.generateMipmap(target);
  return texture;
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {number} target
 * @param {number} filter
 */
function newTexture(gl, target, filter) {
  const texture = gl.createTexture();
  gl.bindTexture(target, texture);
  gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(target, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(target, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}
