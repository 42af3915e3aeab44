// The summary: a box plot for each series, with its figures beside it.

import { FIGURES, figureText, stakeText } from "./answer.js";
import * as draw from "./drawing.js";
import { label, line, shape } from "./drawing.js";

/** @import { Chart, Figure, Series } from "./answer.js" */
/** @import { Drawing, Setting, Spot } from "./drawing.js" */

const [TOP, BOTTOM, GAP] = [24, 24, 16];

/**
 * @param {Chart} chart
 * @param {Setting} setting
 * @returns {Drawing}
 */
export function drawBoxes(chart, { width, height: room, theme, colour }) {
  const { series: all, rows } = chart;
  const names = Math.max(...all.map(({ name }) => draw.widthOf(name)));
  // On a phone a long name goes above its box.
  const isStacked = width < 560 && names > 70;
  const left = isStacked ? 4 : Math.min(names, width * 0.26) + GAP;
  const pitch = isStacked ? 42 : Math.max(20, Math.min(52, (room - TOP - BOTTOM) / all.length));
  const height = Math.round(TOP + pitch * all.length + BOTTOM);

  let right = width;
  const parts = [];
  for (const [title, text] of columns(all, width).reverse()) {
    const texts = all.map(text);
    const place = (/** @type {number} */ index) => TOP + pitch * (index + (isStacked ? 0.68 : 0.5));
    parts.push(label(title, right - 4, 10, theme.muted, "end"));
    parts.push(
      ...texts.map((each, index) => label(each, right - 4, place(index), theme.ink, "end")),
    );
    right -= Math.max(...[title, ...texts].map(draw.widthOf)) + GAP;
  }
  right -= 10;

  const { places } = draw.rowsToDraw(chart);
  const [low, high] = [rows[places[0]].low, rows[places[places.length - 1]].high];
  /** @param {number} total */
  const x = (total) =>
    left + ((Math.min(Math.max(total, low), high) - low + 0.5) / (high - low + 1)) * (right - left);
  for (const total of draw.totalsToMark(low, high, right - left)) {
    parts.push(line([x(total), TOP], [x(total), height - BOTTOM], theme.grid));
    parts.push(label(String(total), x(total), height - 10, theme.muted, "middle"));
    if (all.length > 12) parts.push(label(String(total), x(total), 10, theme.muted, "middle"));
  }

  const spots = all.map((series, index) => {
    const top = TOP + pitch * index;
    const y = top + pitch * (isStacked ? 0.68 : 0.5);
    const [fill, half] = [colour(series), isStacked ? 7 : Math.min(11, pitch * 0.3)];
    const total = (/** @type {Figure} */ figure) => Number(series.summary?.[figure]);
    const at = (/** @type {Figure} */ figure) => x(total(figure));
    const [from, to] = [at("lower_quartile"), at("upper_quartile")];
    const box = { x: from, y: y - half, width: Math.max(1, to - from), height: 2 * half, rx: 2 };
    const name = draw.fitted(series.name, isStacked ? width - 8 : left - GAP + 1);
    // A whisker that runs off the axis has no cap.
    const caps = [total("low"), total("high")].filter((end) => end >= low && end <= high);
    const marks = [
      isStacked
        ? label(name, left, top + 10, theme.ink)
        : label(name, left - GAP, y, theme.ink, "end"),
      line([at("low"), y], [at("high"), y], fill),
      ...caps.map((end) => line([x(end), y - half / 2], [x(end), y + half / 2], fill)),
      shape("rect", { ...box, fill: theme.paper }),
      shape("rect", { ...box, fill, "fill-opacity": 0.4, stroke: fill }),
      line([at("median"), y - half], [at("median"), y + half], fill, { "stroke-width": 2.5 }),
      shape("circle", { cx: at("mean"), cy: y, r: 3.5, fill: theme.ink, stroke: theme.paper }),
    ];
    parts.push(shape("g", { "data-roll": series.roll }, ...marks));
    const readings = FIGURES.map(([figure, name]) => ({ name, text: figureText(series, figure) }));
    if (series.goal) readings.unshift({ name: series.goal, text: stakeText(series) });
    return /** @type {Spot} */ ({ box: [0, top, width, pitch], title: series.name, readings });
  });
  const note =
    "a box holds the middle half of the results, its line is the median and its dot the mean";
  return { svg: draw.picture(width, height, ...parts), height, spots, note };
}

/**
 * @param {Series[]} all
 * @param {number} width
 */
function columns(all, width) {
  /** @type {[string, (series: Series) => string][]} */
  const found = [
    ["mean", (series) => figureText(series, "mean")],
    ["deviation", (series) => figureText(series, "stdev")],
    ["median", (series) => figureText(series, "median")],
    ["range", (series) => `${figureText(series, "low")} to ${figureText(series, "high")}`],
  ];
  if (all.some(stakeText)) found.unshift(["chance", stakeText]);
  return width < 640 ? found.slice(0, 2) : found;
}
