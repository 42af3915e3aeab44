// One chart on the page: its heading, its picture or table, its legend and its notes.

import { button, element, fill, refill, sentence, styled } from "../dom.js";
import { figureText, isNumeric, notesOf, stakeText, VIEWS } from "./answer.js";
import { drawBoxes } from "./boxes.js";
import { Cursor } from "./cursor.js";
import { drawCurves } from "./curves.js";
import { drawShares } from "./shares.js";
import { tableOf } from "./table.js";

/** @import { Chart, Series, View } from "./answer.js" */
/** @import { Setting } from "./drawing.js" */

/**
 * @param {Chart} chart
 * @param {Setting} setting
 */
export function drawChart(chart, setting) {
  if (chart.against) return drawCurves(chart, { ...setting, view: "exactly", asBars: false });
  if (!isNumeric(chart)) return drawShares(chart, setting);
  return (setting.view === "summary" ? drawBoxes : drawCurves)(chart, setting);
}

/**
 * Whether its series are told apart by their colours alone.
 * @param {Chart} chart
 * @param {View} view
 */
export function needsLegend(chart, view) {
  const isCurves = Boolean(chart.against) || (isNumeric(chart) && view !== "summary");
  return isCurves && chart.series.length > 1;
}

/**
 * @param {Chart} chart
 * @param {View} view
 */
export function titleOf(chart, view) {
  if (chart.against) return `Chance of success at each value of ${chart.against}`;
  const what = isNumeric(chart) && view !== "exactly" ? VIEWS[view] : "";
  const name = chart.series.length === 1 ? chart.series[0].name : "";
  const title = [chart.field, name, what].filter(Boolean).join(" · ");
  if (chart.field || name) return title;
  if (!isNumeric(chart)) return "Chance of each result";
  if (view === "summary") return "Summary";
  return `Chance of each total${{ exactly: "", "at-least": " or more", "at-most": " or less" }[view]}`;
}

export class Figure {
  #heading = element("div", "heading");
  #body = element("div", "body");
  #legend = element("div", "legend");
  #notes = element("ul", "notes");
  #cursor = new Cursor();
  element = element("div", "figure", this.#heading, this.#body, this.#legend, this.#notes);
  #toggle;

  /** @param {(series: Series) => void} toggle Hides it, or shows it again. */
  constructor(toggle) {
    this.#toggle = toggle;
    this.#cursor.onPick = (roll) => this.#pick(roll);
  }

  /**
   * @param {Chart} whole
   * @param {Chart} chart Without the series that are hidden.
   * @param {Omit<Setting, "width">} wanted Its `height` is that of all this, not of the plot alone.
   * @param {boolean} asTable
   */
  show(whole, chart, wanted, asTable) {
    const { view, colour } = wanted;
    const title = titleOf(chart, view);
    const only = chart.series.length === 1 && view !== "summary" ? chart.series[0] : null;
    fill(this.#heading, element("h2", "", title), only?.summary && headline(only));
    const hasLegend = whole !== chart || (needsLegend(whole, view) && !asTable);
    const keys = hasLegend ? whole.series : [];
    this.#legend.classList.toggle("crowded", keys.length > 12);
    refill(this.#legend, ...keys.map((each) => this.#key(each, chart, colour(each))));
    const notes = notesOf(chart);
    this.#showNotes(notes);
    if (asTable) return fill(this.#body, tableOf(chart, view, colour, title));

    const around = this.element.offsetHeight - this.#body.offsetHeight + 20;
    const [width, height] = [this.#body.clientWidth, Math.max(280, wanted.height - around)];
    const drawing = drawChart(chart, { ...wanted, width, height: Math.round(height) });
    this.#cursor.show(drawing, title);
    if (!this.#cursor.element.parentNode) fill(this.#body, this.#cursor.element);
    this.#showNotes([...notes, drawing.note ?? ""]);
  }

  /** @param {string[]} notes */
  #showNotes(notes) {
    fill(this.#notes, ...notes.map((note) => note && element("li", "", note)));
  }

  /**
   * @param {Series} series
   * @param {Chart} chart
   * @param {string} colour
   */
  #key(series, chart, colour) {
    const mean = series.summary && figureText(series, "mean");
    const parts = [
      styled(element("i", "swatch"), { colour }),
      element("span", "name", series.name),
      element(
        "span",
        "value",
        stakeText(series) || (mean && element("small", "", "mean ")),
        !series.goal && mean,
      ),
    ];
    const key = button("key", parts, () => this.#toggle(series));
    key.ariaPressed = String(chart.series.includes(series));
    key.title = series.goal ? `${series.name}: ${sentence(series.goal)}` : series.name;
    key.dataset.key = String(series.roll);
    const isShown = chart.series.includes(series);
    key.onpointerenter = ({ pointerType }) =>
      isShown && pointerType === "mouse" && this.#pick(series.roll);
    key.onfocus = () => isShown && key.matches(":focus-visible") && this.#pick(series.roll);
    key.onpointerleave = key.onblur = () => this.#pick(undefined);
    return key;
  }

  /** @param {number | undefined} roll The others fade. */
  #pick(roll) {
    for (const each of this.#body.querySelectorAll("[data-roll]")) {
      each.classList.toggle(
        "faded",
        roll !== undefined && each.getAttribute("data-roll") !== `${roll}`,
      );
    }
    for (const each of this.#legend.children) {
      each.classList.toggle("picked", each.getAttribute("data-key") === `${roll}`);
    }
  }
}

/** @param {Series} series */
function headline(series) {
  const figures = [
    [series.goal, stakeText(series)],
    ["mean", figureText(series, "mean")],
    ["deviation", figureText(series, "stdev")],
    ["median", figureText(series, "median")],
    ["range", `${figureText(series, "low")} to ${figureText(series, "high")}`],
  ];
  const tiles = figures.map(
    ([name, text]) => text && element("div", "", element("dt", "", name), element("dd", "", text)),
  );
  return element("dl", "", ...tiles);
}
