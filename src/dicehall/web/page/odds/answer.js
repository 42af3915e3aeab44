// What the host answers with, and how its figures are worded.

/**
 * @typedef {{low: number, high: number, label: string, is_tail: boolean}} Row
 * @typedef {"mean" | "stdev" | "low" | "lower_quartile" | "median" | "upper_quartile" | "high"} Figure
 * @typedef {"exactly" | "at-least" | "at-most" | "summary"} View
 * @typedef {{at: number | null, message: string}} Fault `at` counts code points.
 */

/**
 * @typedef {object} Series Words and truths have only `exactly`, and no `summary`.
 * @property {string} name
 * @property {number} roll
 * @property {number | null} samples
 * @property {number[]} exactly
 * @property {number[]} at_least
 * @property {number[]} at_most
 * @property {(Record<Figure, string> & {chance: string | null}) | null} summary
 * @property {string[]} notes
 * @property {string} goal What its `chance` is of.
 * @property {{target: number, is_over: boolean} | null} stake
 */

/**
 * @typedef {object} Chart
 * @property {string} field
 * @property {Row[]} rows
 * @property {number[]} axis The places of the rows that are worth drawing.
 * @property {string} [against] A free name. The rows are its values, and `exactly` a stake's chance.
 * @property {string} note
 * @property {Series[]} series
 */

/**
 * @typedef {object} Answer
 * @property {string} id
 * @property {Chart[]} charts
 * @property {(number | null)[]} lines The editor's line for each roll.
 * @property {string[]} free
 * @property {Fault[]} faults
 * @property {string[]} hints
 */

const Z_95 = 1.96;

export const VIEWS = {
  exactly: "exactly",
  "at-least": "at least",
  "at-most": "at most",
  summary: "summary",
};

/** @param {Chart} chart */
export function isNumeric(chart) {
  return chart.series[0].summary !== null;
}

/**
 * @param {Series} series
 * @param {View} view
 */
export function chances(series, view) {
  if (!series.summary) return series.exactly;
  if (view === "at-least") return series.at_least;
  return view === "at-most" ? series.at_most : series.exactly;
}

/**
 * It reads 0% or 100% only if it is.
 * @param {number} chance
 */
export function percent(chance, digits = 2) {
  if (chance === 0 || chance === 1) return `${100 * chance}%`;
  const least = 10 ** -digits;
  if (100 * chance < least / 2) return `<${least.toFixed(digits)}%`;
  if (100 * chance >= 100 - least / 2) return `>${(100 - least).toFixed(digits)}%`;
  return `${(100 * chance).toFixed(digits)}%`;
}

/**
 * A sampled chance has the further end of Wilson's interval beside it, and a rare one its odds.
 * @param {number} chance
 * @param {Series} series
 */
export function chanceText(chance, { samples }) {
  if (samples === null) {
    if (!(chance > 1e-300 && chance < 0.00005)) return percent(chance);
    const odds = 1 / chance;
    return `1 in ${odds < 1e9 ? Math.round(odds).toLocaleString("en") : odds.toExponential(1)}`;
  }
  const spread = Z_95 ** 2 / samples;
  const width = Math.sqrt(spread * chance * (1 - chance) + spread ** 2 / 4);
  const margin = (width + spread * Math.abs(0.5 - chance)) / (1 + spread);
  return `${(100 * chance).toFixed(1)}% ±${Math.max(0.1, 100 * margin).toFixed(1)}`;
}

/** @type {[Figure, string][]} */
export const FIGURES = [
  ["mean", "mean"],
  ["stdev", "deviation"],
  ["low", "least"],
  ["lower_quartile", "lower quartile"],
  ["median", "median"],
  ["upper_quartile", "upper quartile"],
  ["high", "most"],
];

/**
 * @param {Series} series
 * @param {Figure} figure
 */
export function figureText({ summary, samples }, figure) {
  const text = summary?.[figure] ?? "";
  if (figure !== "mean" && figure !== "stdev") return text;
  return (samples === null ? "" : "~") + (Math.abs(+text) < 1e15 ? (+text).toFixed(2) : text);
}

/**
 * Of making its stake; empty if it has none.
 * @param {Series} series
 */
export function stakeText(series) {
  const chance = series.summary?.chance;
  return chance ? chanceText(+chance, series) : "";
}

/**
 * Each note once, with whose it is unless it is everyone's.
 * @param {Chart} chart
 */
export function notesOf({ series, note }) {
  const notes = [...new Set(series.flatMap((each) => each.notes))].map((text) => {
    const names = series.filter((each) => each.notes.includes(text)).map((each) => each.name);
    return names.length === series.length ? text : `${names.slice(0, 6).join(", ")}: ${text}`;
  });
  const more = notes.length > 4 ? [`and ${notes.length - 3} more such notes`] : [];
  return [...(more.length ? notes.slice(0, 3) : notes), ...more, note].filter(Boolean);
}
