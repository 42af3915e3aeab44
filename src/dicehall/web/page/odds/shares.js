// Words and truths, which have no axis: a bar for each word, or a divided bar for each series.

import { chanceText, percent } from "./answer.js";
import * as draw from "./drawing.js";
import { label, shape } from "./drawing.js";

/** @import { Chart } from "./answer.js" */
/** @import { Drawing, Setting, Spot } from "./drawing.js" */

const GAP = 12;
const MOST_IN_KEY = 16;

/**
 * @param {Chart} chart
 * @param {Setting} setting
 * @returns {Drawing}
 */
export function drawShares(chart, setting) {
  return (chart.series.length === 1 ? barForEachWord : barForEachSeries)(chart, setting);
}

/** @type {typeof drawShares} */
function barForEachWord({ rows, series: [series] }, { width, theme, colour }) {
  const texts = series.exactly.map((chance) => chanceText(chance, series));
  const left = Math.min(Math.max(...rows.map((row) => draw.widthOf(row.label))), width * 0.4) + GAP;
  const room = width - left - Math.max(...texts.map(draw.widthOf)) - GAP;
  const [pitch, tallest] = [rows.length > 12 ? 22 : 34, Math.max(...series.exactly)];
  const parts = rows.flatMap((row, at) => {
    const [y, length] = [pitch * (at + 0.5), (room * series.exactly[at]) / tallest];
    const bar = { x: left, y: y - pitch * 0.36, width: length, height: pitch * 0.72, rx: 3 };
    return [
      label(draw.fitted(row.label, left - GAP + 1), left - GAP, y, theme.ink, "end"),
      shape("rect", { ...bar, fill: colour(series) }),
      label(texts[at], left + length + 7, y, theme.ink),
    ];
  });
  /** @type {Spot[]} */
  const spots = rows.map((row, at) => ({
    box: [0, pitch * at, width, pitch],
    title: row.label,
    readings: [{ name: series.name, text: texts[at], colour: colour(series) }],
  }));
  const height = pitch * rows.length;
  return { svg: draw.picture(width, height, ...parts), height, spots };
}

/** @type {typeof drawShares} */
function barForEachSeries({ rows, series: all }, { width, height: room, theme }) {
  const colours = rows.map((_, at) => draw.wordColour(theme, at, rows.length));
  const entries = rows.map((row, at) => ({ name: row.label, colour: colours[at] }));
  const key = draw.key(entries.slice(0, MOST_IN_KEY), width, theme);
  const names = Math.max(...all.map(({ name }) => draw.widthOf(name)));
  const isStacked = width < 560 && names > 90;
  const left = isStacked ? 0 : Math.min(names, width * 0.26) + GAP;
  const top = key.height + 8;
  const pitch = isStacked ? 48 : Math.max(20, Math.min(44, (room - top) / all.length));
  const thickness = isStacked ? 24 : pitch * 0.8;

  const parts = [...key.parts];
  /** @type {Spot[]} */
  const spots = all.map((series, index) => {
    const y = top + pitch * (index + (isStacked ? 0.66 : 0.5));
    const name = draw.fitted(series.name, isStacked ? width : left - GAP + 1);
    parts.push(
      isStacked ? label(name, 0, y - 22, theme.ink) : label(name, left - GAP, y, theme.ink, "end"),
    );
    let x = left;
    const readings = series.exactly.flatMap((chance, at) => {
      if (!chance) return [];
      const length = chance * (width - left);
      const bar = { x, y: y - thickness / 2, width: length, height: thickness, fill: colours[at] };
      parts.push(
        shape("rect", { ...bar, stroke: theme.paper, "stroke-width": length > 3 ? 1 : 0 }),
      );
      const text = (series.samples === null ? "" : "~") + percent(chance, length > 60 ? 1 : 0);
      if (draw.widthOf(text) + 6 < length) {
        parts.push(label(text, x + length / 2, y, theme.paper, "middle", { "font-weight": 600 }));
      }
      x += length;
      return [{ ...entries[at], text: chanceText(chance, series) }];
    });
    return { box: [0, top + pitch * index, width, pitch], title: series.name, readings };
  });
  const height = Math.round(top + pitch * all.length);
  const note = rows.length > MOST_IN_KEY ? `the table names all ${rows.length} results` : "";
  return { svg: draw.picture(width, height, ...parts), height, spots, note };
}
