// Totals along an axis, with the chance of each as lines or as bars.

import { chances, chanceText, percent, VIEWS } from "./answer.js";
import * as draw from "./drawing.js";
import { label, line, rounded, shape } from "./drawing.js";

/** @import { Chart, Row, Series } from "./answer.js" */
/** @import { Drawing, Setting, Spot } from "./drawing.js" */

const [TOP, RIGHT, BOTTOM] = [22, 10, 26];
const MOST_WITH_DOTS = 12;

/**
 * @param {Chart} chart
 * @param {Setting} setting
 * @returns {Drawing}
 */
export function drawCurves(chart, setting) {
  const plot = new Plot(chart, setting);
  const { width, height, asBars } = setting;
  const marks = chart.series.map((series, index) =>
    shape(
      "g",
      { "data-roll": series.roll },
      ...(asBars ? plot.bars(series, index) : plot.curve(series)),
    ),
  );
  const svg = draw.picture(
    width,
    height,
    ...plot.axes(),
    ...marks,
    ...plot.targets(),
    ...plot.spike(),
  );
  return { svg, height, spots: plot.spots(), note: plot.note };
}

class Plot {
  /**
   * @param {Chart} chart
   * @param {Setting} setting
   */
  constructor(chart, setting) {
    this.chart = chart;
    this.setting = setting;
    const { places, note } = draw.rowsToDraw(chart);
    this.places = places;
    this.note = note;
    const rows = places.map((at) => chart.rows[at]);
    this.low = rows[0].low;
    this.high = rows[rows.length - 1].high;
    const gaps = rows.slice(1).map((row, at) => row.low - rows[at].low);
    /** How many totals wide a bar is. */
    this.pitch = gaps.length ? Math.min(...gaps.slice(gaps.length > 1 ? 1 : 0)) : 1;

    const [first, ...rest] = places.map((at) =>
      Math.max(...chart.series.map((each) => chances(each, setting.view)[at])),
    );
    /** Whether the 0 of a miss, far taller than the damage of any hit, runs off the top. */
    this.hasSpike =
      !chart.against &&
      setting.view === "exactly" &&
      rows[0].high === 0 &&
      gaps[0] > this.pitch &&
      rest.length > 3 &&
      first > 3 * Math.max(...rest);
    const tallest = this.hasSpike ? 1.1 * Math.max(...rest) : Math.max(first, ...rest);
    this.floor = setting.height - BOTTOM;
    this.step = draw.roundStep(Math.max(tallest, 1e-6) / Math.min(10, (this.floor - TOP) / 34));
    this.ceiling = Math.min(1, Math.max(1, Math.ceil(tallest / this.step - 1e-9)) * this.step);
    this.digits = Math.max(0, -Math.floor(Math.log10(100 * this.step) + 1e-9));
    this.left = draw.widthOf(percent(this.ceiling, this.digits)) + 12;
    this.right = setting.width - RIGHT;
    // A few totals keep to the middle, so that a bar is never a wall.
    const span = Math.max(this.high - this.low + this.pitch, 5 * this.pitch);
    this.scale = (this.right - this.left) / span;
    this.band = this.pitch * this.scale;
  }

  /** @param {number} total */
  x(total) {
    return (this.left + this.right) / 2 + (total - (this.low + this.high) / 2) * this.scale;
  }

  /** @param {number} chance */
  y(chance) {
    return Math.max(this.floor - (chance / this.ceiling) * (this.floor - TOP), TOP - 8);
  }

  /**
   * A group's chance of at least is that of its lowest total, and so is drawn there.
   * @param {number} at
   */
  rowX(at) {
    const { low, high } = this.chart.rows[at];
    const { view, asBars } = this.setting;
    if (asBars || view === "exactly") return this.x((low + high) / 2);
    return this.x(view === "at-least" ? low : high);
  }

  axes() {
    const { theme } = this.setting;
    const parts = [];
    for (let count = 0; count * this.step <= this.ceiling + 1e-12; count++) {
      const chance = count * this.step;
      const y = Math.round(this.y(chance)) + 0.5;
      const text = `${(100 * chance).toFixed(count ? this.digits : 0)}%`;
      parts.push(line([this.left, y], [this.right, y], count ? theme.grid : theme.axis));
      parts.push(label(text, this.left - 7, y, theme.muted, "end"));
    }
    for (const total of draw.totalsToMark(
      this.low,
      this.high,
      (this.high - this.low + 1) * this.scale,
    )) {
      const x = this.x(total);
      parts.push(line([x, this.floor], [x, this.floor + 4], theme.axis));
      if (x + draw.widthOf(String(total)) / 2 > this.setting.width) continue;
      parts.push(label(String(total), x, this.floor + 15, theme.muted, "middle"));
    }
    return parts;
  }

  /**
   * The places of its totals, cut wherever some cannot be rolled. A line would claim that they can.
   * @param {Series} series
   */
  runs(series) {
    const { rows, against } = this.chart;
    if (against) return [this.places];
    const places = this.places.filter((at) => series.exactly[at] > 0);
    const gaps = places.slice(1).map((at, before) => rows[at].low - rows[places[before]].high);
    const stride = Math.min(...gaps);
    /** @type {number[][]} */
    const runs = [];
    for (const [index, at] of places.entries()) {
      if (index && gaps[index - 1] === stride) runs[runs.length - 1].push(at);
      else runs.push([at]);
    }
    return runs;
  }

  /** @param {Series} series */
  curve(series) {
    const { view, colour, theme } = this.setting;
    const [values, stroke] = [chances(series, view), colour(series)];
    const count = this.chart.series.length;
    const runs = this.runs(series).map((run) =>
      run.map((at) => [rounded(this.rowX(at)), rounded(this.y(values[at]))]),
    );
    // Across a gap, the chance of at least or at most stays level.
    const d = runs.map((points, index) => {
      const [x, y] = points[0];
      if (view !== "exactly" && index) {
        const [lastX, lastY] = runs[index - 1][runs[index - 1].length - 1];
        const corner = view === "at-least" ? [lastX + this.scale, y] : [x - this.scale, lastY];
        return `L${[corner.map(rounded), ...points].join("L")}`;
      }
      return points.length === 1 && view === "exactly"
        ? `M${x} ${this.floor}V${y}`
        : `M${points.join("L")}`;
    });
    const weight = count > MOST_WITH_DOTS ? 1.4 : 2.2;
    const look = { fill: "none", stroke, "stroke-width": weight, "stroke-linejoin": "round" };
    const dashes = series.samples === null ? "none" : "6 4";
    const parts = [shape("path", { d: d.join(""), ...look, "stroke-dasharray": dashes })];
    if (count <= 3 && view === "exactly" && !this.chart.against) {
      const under = runs.map((run) => `M${run.join("L")}V${this.floor}H${run[0][0]}Z`).join("");
      parts.unshift(shape("path", { d: under, fill: stroke, "fill-opacity": 0.09 }));
    }
    const hasDots = count <= MOST_WITH_DOTS && this.band >= 12;
    const dotted = runs.filter((run) => hasDots || (run.length === 1 && runs.length < 20)).flat();
    const dot = { r: this.band >= 24 ? 3.6 : 2.8, fill: stroke, stroke: theme.paper };
    return [...parts, ...dotted.map(([cx, cy]) => shape("circle", { cx, cy, ...dot }))];
  }

  /**
   * Those that miss the stake are faint.
   * @param {Series} series
   * @param {number} index
   */
  bars(series, index) {
    const { view, colour, theme } = this.setting;
    const values = chances(series, view);
    const group = Math.max(1, this.band * (this.band > 5 ? 0.84 : 1));
    const width = group / this.chart.series.length;
    const outlines = { made: "", missed: "" };
    const texts = this.places.map((at) => percent(values[at], width > 52 ? 2 : 1));
    const hasTexts = texts.every((text) => draw.widthOf(text) * 0.92 < width + 3);
    const labels = this.places.flatMap((at, place) => {
      if (!values[at]) return [];
      const isCut = values[at] > this.ceiling;
      const x = this.rowX(at) - group / 2 + index * width;
      const y = Math.min(this.y(values[at]), this.floor - 1);
      const part = makes(series, this.chart.rows[at]) ? "made" : "missed";
      const across = rounded(width > 6 && width < group ? width - 1 : width);
      outlines[part] += `M${rounded(x)} ${this.floor}V${rounded(y)}h${across}V${this.floor}Z`;
      const small = { "font-size": 11 };
      return hasTexts && !isCut
        ? [label(texts[place], x + width / 2, y - 9, theme.muted, "middle", small)]
        : [];
    });
    const fill = colour(series);
    const missed = shape("path", { d: outlines.missed, fill, "fill-opacity": 0.3 });
    return [missed, shape("path", { d: outlines.made, fill }), ...labels];
  }

  spike() {
    if (!this.hasSpike) return [];
    const { series: all } = this.chart;
    const [at] = this.places;
    const text = label(
      "↑ off the scale",
      this.rowX(at) + this.band / 2 + 4,
      TOP - 11,
      this.setting.theme.muted,
    );
    for (const series of all.length > 3 ? [] : all) {
      text.append(
        shape(
          "tspan",
          { dx: 8, fill: this.setting.colour(series), "font-weight": 600 },
          chanceText(series.exactly[at], series),
        ),
      );
    }
    return [text];
  }

  targets() {
    if (this.hasSpike) return [];
    const stakes = this.chart.series.flatMap(({ stake }) => (stake ? [stake] : []));
    const [first] = stakes;
    const isShared = stakes.every((s) => s.target === first.target && s.is_over === first.is_over);
    if (!first || !isShared || first.target < this.low || first.target > this.high) return [];
    const { ink, muted } = this.setting.theme;
    const x = this.x(first.target + (first.is_over ? -0.5 : 0.5));
    const text = `${first.target} or ${first.is_over ? "more" : "less"}`;
    const half = draw.widthOf(text) / 2;
    return [
      line([x, 14], [x, this.floor], muted, { "stroke-dasharray": "3 3" }),
      label(text, Math.min(Math.max(x, half), this.right - half), 6, ink, "middle"),
    ];
  }

  /** @returns {Spot[]} */
  spots() {
    const { view, colour, asBars } = this.setting;
    return this.places.map((at) => {
      const row = this.chart.rows[at];
      const total = { "at-least": row.low, "at-most": row.high }[/** @type {string} */ (view)];
      const readings = this.chart.series.flatMap((series) => {
        const chance = chances(series, view)[at];
        if (!chance && this.chart.series.length > MOST_WITH_DOTS) return [];
        const { name, roll } = series;
        const text = chanceText(chance, series);
        return [{ name, roll, text, colour: colour(series), y: this.y(chance) }];
      });
      const x = this.rowX(at);
      return {
        box: [x - this.band / 2, TOP, this.band, this.floor - TOP],
        title: `${this.chart.against ? `${this.chart.against} =` : VIEWS[view]} ${row.low === row.high ? row.label : (total ?? row.label)}`,
        readings,
        x: asBars ? undefined : x,
      };
    });
  }
}

/**
 * @param {Series} series
 * @param {Row} row
 */
function makes({ stake }, { low, high }) {
  return !stake || (stake.is_over ? high >= stake.target : low <= stake.target);
}
