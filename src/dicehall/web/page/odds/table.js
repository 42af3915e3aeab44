// A chart's numbers, as a table on the page and as CSV.

import { element, styled } from "../dom.js";
import {
  chances,
  chanceText,
  FIGURES,
  figureText,
  isNumeric,
  percent,
  stakeText,
} from "./answer.js";

/** @import { Chart, Series, View } from "./answer.js" */

/**
 * @param {Chart} chart
 * @param {View} view
 * @param {(series: Series) => string} colour
 * @param {string} title
 */
export function tableOf(chart, view, colour, title) {
  /** @param {Series} series */
  const named = (series) => [
    styled(element("i", "swatch"), { colour: colour(series) }),
    series.name,
  ];
  const { rows, series: all } = chart;
  let head;
  let body;
  if (view === "summary" && isNumeric(chart)) {
    const staked = all.some(stakeText) ? ["chance"] : [];
    head = ["roll", ...staked, ...FIGURES.map(([, name]) => name)].map((name) =>
      header("col", name),
    );
    body = all.map((series) => {
      const texts = FIGURES.map(([figure]) => figureText(series, figure));
      const cells = [...staked.map(() => stakeText(series)), ...texts];
      return [header("row", ...named(series)), ...cells.map((text) => element("td", "", text))];
    });
  } else {
    const tallest = Math.max(...all.map((series) => Math.max(...chances(series, view))));
    head = [header("col", rowsName(chart))];
    head.push(...all.map((series) => header("col", ...named(series))));
    body = rows.map((row, at) => [
      header("row", row.label),
      ...all.map((series) => {
        const chance = chances(series, view)[at];
        if (!chance) return element("td", "muted", "–");
        const text = chanceText(chance, series);
        // The odds of a rare total would widen every column.
        const isShort = all.length > 1 && text.startsWith("1 in");
        const cell = element("td", "share", isShort ? percent(chance) : text);
        if (isShort) cell.title = text;
        return styled(cell, { colour: colour(series), share: `${(100 * chance) / tallest}%` });
      }),
    ]);
  }
  const table = element(
    "table",
    "",
    element("thead", "", element("tr", "", ...head)),
    element("tbody", "", ...body.map((cells) => element("tr", "", ...cells))),
  );
  const frame = styled(element("div", "numbers", table), { columns: all.length });
  frame.tabIndex = 0;
  frame.setAttribute("role", "group");
  frame.ariaLabel = title;
  return frame;
}

/** @param {Chart} chart */
function rowsName(chart) {
  return chart.against ?? (isNumeric(chart) ? "total" : "result");
}

/**
 * @param {"col" | "row"} scope
 * @param {(Node | string)[]} children
 */
function header(scope, ...children) {
  return Object.assign(element("th", "", ...children), { scope });
}

/**
 * A column for each series, with chances from 0 to 1. Each field is a block of its own.
 * @param {Chart[]} charts
 * @param {View} view
 */
export function csvOf(charts, view) {
  const blocks = charts.map((chart) =>
    csvRows(chart, view).map((cells) => `${cells.join(",")}\r\n`),
  );
  // Without the mark, Excel does not read it as UTF-8.
  return `\ufeff${blocks.map((lines) => lines.join("")).join("\r\n")}`;
}

/**
 * @param {Chart} chart
 * @param {View} view
 */
function csvRows(chart, view) {
  const { rows, series: all, field } = chart;
  const names = all.map(({ name, samples }) => asText(samples ? `${name} (sampled)` : name));
  if (view === "summary" && isNumeric(chart)) {
    const figures = all.map(({ summary }) => [
      ...FIGURES.map(([figure]) => summary?.[figure]),
      summary?.chance,
    ]);
    const head = [asText(field || "roll"), ...FIGURES.map(([, name]) => name), "chance"];
    return [head, ...figures.map((cells, at) => [names[at], ...cells])];
  }
  // A spreadsheet would take a group such as 1-5 for a date.
  const isGrouped = rows.some(({ low, high }) => low !== high);
  const what = field || rowsName(chart);
  const head = (isGrouped ? [`${what} from`, `${what} to`] : [what]).map(asText);
  const body = rows.map(({ low, high, label }, at) => [
    ...(isGrouped ? [low, high] : [isNumeric(chart) || chart.against ? label : asText(label)]),
    ...all.map((series) => chances(series, view)[at]),
  ]);
  return [[...head, ...names], ...body];
}

/**
 * A spreadsheet would take `-d6`, or what follows a semicolon, for a formula.
 * @param {string} text
 */
function asText(text) {
  const safe = text.replaceAll(";", ",").replace(/^(?=\s*[=+\-@＝＋－＠])/, "'");
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
