// Draws dice at rest with flat faces, for a browser that has no WebGL.

import { placed } from "./recording.js";
import { combine, css, project, ramp } from "./scenery.js";

/** @import { View } from "./recording.js" */
/** @import { Scenery } from "./scenery.js" */

export class FlatPainter {
  moves = false;

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Scenery} scenery
   */
  constructor(context, scenery) {
    this.context = context;
    this.scenery = scenery;
    this.stencil = /** @type {CanvasRenderingContext2D} */ (
      document.createElement("canvas").getContext("2d")
    );
  }

  /**
   * @param {View[]} views
   * @param {number} zoom The canvas's pixels to one of the frame's, which is in its middle.
   */
  paint(views, zoom) {
    const { context, scenery } = this;
    const { width, height } = context.canvas;
    const [left, top] = [width - zoom * scenery.frame[0], height - zoom * scenery.frame[1]];
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(zoom, 0, 0, zoom, left / 2, top / 2);
    context.lineJoin = "round";
    const faces = views.map((view) => this.#seenFaces(view));
    views.forEach((view, index) => {
      const radius = view.die.size * scenery.scale * zoom;
      const outline = new Path2D();
      for (const face of faces[index]) outline.addPath(face.path);
      context.save();
      context.shadowBlur = 0.45 * radius;
      context.shadowColor = view.glowing ? css(view.glow) : "rgb(0 0 0 / 0.6)";
      context.shadowOffsetX = context.shadowOffsetY = view.glowing ? 0 : 0.22 * radius;
      for (let pass = view.glowing ? 3 : 1; pass > 0; pass--) context.fill(outline);
      context.restore();
    });
    views.forEach((view, index) => {
      for (const face of faces[index]) this.#face(view, face);
    });
  }

  /** @param {View} view */
  #seenFaces(view) {
    const { scenery } = this;
    const { frames, centre, outline } = view.die.solid;
    return view.die.art.flatMap((tile, index) => {
      /** @type {(x: number, y: number) => [number, number]} */
      const at = (x, y) => {
        const point = combine(frames, centre[0] + x, centre[1] + y, centre[2], 9 * index);
        return project(scenery, ...placed(view, ...point));
      };
      const [middle, right, up] = [at(0, 0), at(1, 0), at(0, 1)];
      const axes = [right, up].flatMap(([x, y]) => [x - middle[0], y - middle[1]]);
      if (axes[0] * axes[3] > axes[1] * axes[2]) return [];
      const path = new Path2D();
      for (let k = 0; k < outline.length; k += 2) path.lineTo(...at(outline[k], outline[k + 1]));
      path.closePath();
      const normal = combine(view.rotation, ...combine(frames, 0, 0, 1, 9 * index));
      const lamp = normal.reduce((sum, part, axis) => sum + part * scenery.light[axis], 0);
      const matrix = new DOMMatrix([...axes, ...middle]);
      return [{ index, tile, path, matrix, light: 0.5 + 0.6 * ramp(lamp, -0.35, 1.15) }];
    });
  }

  /**
   * @param {View} view
   * @param {{index: number, tile: ImageBitmap, path: Path2D, matrix: DOMMatrix, light: number}} face
   */
  #face({ die, dimmed, printed }, { index, tile, path, matrix, light }) {
    const { context, stencil } = this;
    const layers = die.paint.layers.slice(dimmed ? 15 : 0);
    context.fillStyle = css(layers.slice(0, 3), 275 * light);
    context.strokeStyle = css(layers.slice(0, 3), 310 * light);
    context.lineWidth = 0.04 * die.size * this.scenery.scale;
    context.fill(path);
    context.stroke(path);
    if (printed) return;

    stencil.canvas.width = stencil.canvas.height = tile.width;
    stencil.drawImage(tile, 0, 0);
    stencil.globalCompositeOperation = "source-in";
    stencil.fillStyle = css(layers.slice(3, 6), 255);
    stencil.fillRect(0, 0, tile.width, tile.height);
    const { reach } = die.solid;
    context.save();
    context.globalAlpha = index === die.face ? 1 : 0.3;
    const turned = matrix.rotate(90 * die.turns).flipY();
    context.setTransform(context.getTransform().multiply(turned));
    context.drawImage(stencil.canvas, -reach, -reach, 2 * reach, 2 * reach);
    context.restore();
  }
}
