// The answer's side of the page: a figure for each chart, drawn as the state says.

import { byId, element, fill } from "../dom.js";
import { isNumeric } from "./answer.js";
import { colourOf, NIGHT, PAPER } from "./drawing.js";
import { Figure } from "./figure.js";
import { save, svgOf } from "./saving.js";
import { csvOf } from "./table.js";

/** @import { State } from "./address.js" */
/** @import { Answer, Chart, Series } from "./answer.js" */
/** @import { Theme } from "./drawing.js" */

export class Charts {
  /** @type {Answer | null} */
  #answer = null;
  #isFamily = false;
  /** @type {Figure[]} */
  #figures = [];
  /** The places of the rolls that the legend has switched off. */
  #hidden = new Set();
  #state;
  #frame = byId("charts");

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    let size = "";
    new ResizeObserver(() => {
      // A phone's height changes as its keyboard comes and goes, and the plot should not.
      const now = `${this.#frame.offsetWidth} ${this.#room()}`;
      if (now !== size) requestAnimationFrame(() => this.draw());
      size = now;
    }).observe(this.#frame);
  }

  /** @param {Answer} answer */
  show(answer) {
    if (answer.lines.length !== this.#answer?.lines.length) this.#hidden.clear();
    this.#answer = answer;
    this.#isFamily = answer.free.includes(this.#state.family) && new Set(answer.lines).size === 1;
    this.draw();
  }

  /** Lines, bars or table, as the first chart of numbers is drawn. */
  get form() {
    const chart = this.#visible().find(isNumeric);
    return this.#state.form || (chart && !this.#asBars(chart) ? "lines" : "bars");
  }

  /** Whether there are totals, which alone have the four views. */
  get hasTotals() {
    return this.#answer?.charts.some(isNumeric) ?? false;
  }

  get isEmpty() {
    return !this.#answer?.charts.length;
  }

  /** @param {number} roll */
  colour(roll, theme = NIGHT) {
    return colourOf(theme, roll, this.#answer?.lines.length ?? 1, this.#isFamily);
  }

  draw() {
    const [charts, visible] = [this.#answer?.charts ?? [], this.#visible()];
    if (charts.length !== this.#figures.length || !charts.length) {
      this.#figures = charts.map(() => new Figure((series) => this.#toggle(series)));
      const empty = this.#answer && element("p", "empty", "Type a roll, or pick an example.");
      fill(this.#frame, ...this.#figures.map((each) => each.element), !charts.length && empty);
    }
    const asTable = this.#state.form === "table";
    let [room, left] = [this.#room(), charts.length];
    // Words take what they need, and the curves share the rest.
    const order = [...charts.keys()].sort((a, b) => +isNumeric(charts[a]) - +isNumeric(charts[b]));
    for (const at of order) {
      const height = this.isBeside
        ? room / left
        : 370 + 18 * Math.min(charts[at].series.length, 14);
      const figure = this.#figures[at];
      figure.show(
        charts[at],
        visible[at],
        { ...this.#setting(visible[at], NIGHT), height },
        asTable,
      );
      [room, left] = [room - figure.element.offsetHeight - 12, left - 1];
    }
  }

  saveCsv() {
    save(`odds-${this.#state.view}.csv`, "text/csv", csvOf(this.#visible(), this.#state.view));
  }

  saveSvg() {
    const svg = svgOf(this.#visible(), (chart) => this.#setting(chart, PAPER));
    save(`odds-${this.#state.view}.svg`, "image/svg+xml", svg);
  }

  /** Whether the charts stand beside the editor, in a space of their own. */
  get isBeside() {
    return getComputedStyle(this.#frame).overflowY === "auto";
  }

  #room() {
    return this.isBeside ? this.#frame.clientHeight : 0;
  }

  /**
   * @param {Chart} chart
   * @param {Theme} theme
   */
  #setting(chart, theme) {
    const colour = (/** @type {Series} */ { roll }) => this.colour(roll, theme);
    return { view: this.#state.view, asBars: this.#asBars(chart), theme, colour };
  }

  /** @param {Chart} chart */
  #asBars({ series, rows }) {
    const { form } = this.#state;
    if (form === "bars" || form === "lines") return form === "bars";
    return series.length === 1 || (rows.length <= 3 && series.length <= 8);
  }

  /** A chart is never left without a series. */
  #visible() {
    return (this.#answer?.charts ?? []).map((chart) => {
      const series = chart.series.filter(({ roll }) => !this.#hidden.has(roll));
      return series.length && series.length < chart.series.length ? { ...chart, series } : chart;
    });
  }

  /** @param {Series} series */
  #toggle({ roll }) {
    if (!this.#hidden.delete(roll)) this.#hidden.add(roll);
    if (
      this.#answer?.charts.every((chart) =>
        chart.series.every((each) => this.#hidden.has(each.roll)),
      )
    ) {
      this.#hidden.clear();
    }
    this.draw();
  }
}
