// Files to take away.

import { element } from "../dom.js";
import { figureText, notesOf, stakeText } from "./answer.js";
import * as draw from "./drawing.js";
import { label, PAPER, shape } from "./drawing.js";
import { drawChart, needsLegend, titleOf } from "./figure.js";

/** @import { Chart } from "./answer.js" */
/** @import { Setting } from "./drawing.js" */

const [WIDTH, HEIGHT, MARGIN] = [880, 440, 20];

/**
 * All the charts in one picture, on white, with their legends and notes.
 * @param {Chart[]} charts
 * @param {(chart: Chart) => Omit<Setting, "width" | "height">} settingFor
 */
export function svgOf(charts, settingFor) {
  let y = MARGIN;
  /** @type {Node[]} */
  const parts = [];
  /**
   * @param {number} height
   * @param {Iterable<Node>} children
   */
  const add = (height, children) => {
    parts.push(shape("g", { transform: `translate(${MARGIN} ${y})` }, ...children));
    y += height;
  };
  for (const chart of charts) {
    const setting = { ...settingFor(chart), width: WIDTH, height: HEIGHT };
    const { svg, height, note } = drawChart(chart, setting);
    const title = draw.fitted(titleOf(chart, setting.view), WIDTH * 0.68);
    add(28, [label(title, 0, 10, PAPER.ink, "start", { "font-size": 16, "font-weight": 600 })]);
    add(height + 6, svg.children);
    const [first] = chart.series;
    if (needsLegend(chart, setting.view) || (first.summary && setting.view !== "summary")) {
      const entries = chart.series.map((series) => {
        const chance = series.goal && `, ${series.goal} ${stakeText(series)}`;
        const figures = series.summary ? ` (mean ${figureText(series, "mean")}${chance})` : "";
        const name = series.name + figures;
        return { name, colour: setting.colour(series) };
      });
      const key = draw.key(entries, WIDTH, PAPER);
      add(key.height + 4, key.parts);
    }
    for (const text of [...notesOf(chart), note?.replace(", and in the table", "")]) {
      if (text) add(18, [label(draw.fitted(text, WIDTH), 0, 9, PAPER.muted)]);
    }
    y += MARGIN;
  }
  const paper = shape("rect", { width: "100%", height: "100%", fill: PAPER.paper });
  const whole = draw.picture(WIDTH + 2 * MARGIN, y, paper, ...parts);
  return new XMLSerializer().serializeToString(whole);
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} content
 */
export function save(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
