// Who rolled what, newest first.

import { announce, button, byId, element, fill, icon, sentence, styled } from "./dom.js";

/** @import { Entry, Messages, Result } from "./protocol.js" */

const MOST_ROWS = 200;
const MOST_OPEN_PARTS = 12;
const LONGEST_FIGURE = 7;
const LONGEST_SHOUT = 32;
const LONGEST_WORKING = 160;
/** Milliseconds for which a reader who has scrolled back is left in peace. */
const READING = 10_000;
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/**
 * @typedef {object} Actions
 * @property {(entry: Entry) => unknown} replay
 * @property {(entry: Entry) => unknown} reveal
 */

export class Feed {
  #list = byId("feed");
  #pending = byId("pending");
  #caption = byId("caption");
  /** @type {Map<number, {entry: Entry, row: HTMLElement}>} */
  #shown = new Map();
  /** @type {Map<number, Entry>} */
  #inFlight = new Map();
  #actions;
  #scrolledAt = -Infinity;

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    for (const gesture of ["wheel", "touchmove", "pointerdown", "keydown"]) {
      const note = () => {
        this.#scrolledAt = performance.now();
      };
      byId("log").addEventListener(gesture, note, { passive: true });
    }
  }

  /** The numbers of the rolls that are hidden from this page. */
  get veiled() {
    return [...this.#shown.values()].flatMap(({ entry }) => (entry.veiled ? [entry.number] : []));
  }

  clear() {
    this.#shown.clear();
    fill(this.#list);
  }

  /**
   * Says who is rolling what, and nothing of how it ends.
   * @param {Entry} entry
   */
  expect(entry) {
    this.#inFlight.set(entry.number, entry);
    this.#showPending();
  }

  /**
   * @param {Entry} entry
   * @param {boolean} isNews
   */
  show(entry, isNews) {
    this.#inFlight.delete(entry.number);
    const row = this.#row(entry);
    const earlier = this.#shown.get(entry.number)?.row;
    this.#shown.set(entry.number, { entry, row });
    if (!earlier) this.#add(row, isNews);
    else if (!isNews) earlier.replaceWith(row);
    else {
      // It has been revealed, which nobody would notice far down the list.
      const focused = earlier.contains(document.activeElement);
      earlier.remove();
      this.#add(row, isNews);
      if (focused) row.querySelector("button")?.focus();
    }
    if (isNews || !earlier) fill(this.#caption, heading(entry), ...outcome(entry));
    this.#showPending();
    if (isNews) announce(spoken(entry));
  }

  /** @param {Messages["notice"]} notice */
  note({ player, colour, lines }) {
    const who = player && element("b", "who", player);
    const row = element("li", "notice", who, element("span", "", lines.join("\n")));
    this.#add(styled(row, { player: colour || "var(--muted)" }), true);
    announce(`${player ? `${player}: ` : ""}${lines.join(". ").replaceAll(".. ", ". ")}`);
  }

  /**
   * @param {HTMLElement} row
   * @param {boolean} isNews
   */
  #add(row, isNews) {
    row.classList.toggle("fresh", isNews);
    this.#list.prepend(row);
    if (isNews && performance.now() > this.#scrolledAt + READING) byId("log").scrollTop = 0;
    if (this.#list.childElementCount <= MOST_ROWS) return;
    this.#list.lastElementChild?.remove();
    for (const [number, each] of this.#shown) if (!each.row.isConnected) this.#shown.delete(number);
  }

  #showPending() {
    const [first] = this.#inFlight.values();
    const more = this.#inFlight.size - 1;
    this.#pending.hidden = !first;
    if (!first) return;
    styled(this.#pending, { player: first.colour });
    fill(
      this.#pending,
      element("b", "who", first.player),
      element("span", "typed", first.typed),
      more > 0 && element("span", "more", `+${more} more`),
    );
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { replay, reveal } = this.#actions;
    const about = `${entry.player}'s ${entry.typed?.slice(0, 60)}`;
    const tools = element(
      "div",
      "tools",
      entry.hidden &&
        !entry.veiled &&
        button("small reveal", ["Reveal"], () => reveal(entry), `Reveal ${about}`),
      entry.dice && button("bare", [icon("replay")], () => replay(entry), `Replay ${about}`),
    );
    const row = element("li", "entry", heading(entry), ...outcome(entry), tools);
    row.classList.toggle("secret", entry.hidden);
    return styled(row, { player: entry.colour });
  }
}

/** @param {Entry} entry */
function heading({ player, colour, typed, time, hidden, veiled }) {
  const date = new Date(1000 * time);
  const today = date.toDateString() === new Date().toDateString();
  return element(
    "p",
    "heading",
    styled(element("b", "who", player), { player: colour }),
    hidden && !veiled && element("span", "tag", "hidden"),
    element("span", "typed", typed?.replace(/^\s*\/hide\s+/i, "")),
    element("time", "", (today ? clock : calendar).format(date)),
  );
}

/** @param {Entry} entry */
function outcome({ result, parts = [], titles = [], summary, shared, notes = [] }) {
  if (!result) return [element("p", "veiled", icon("hidden"), "made a hidden roll")];
  const rows = parts.map((part, index) =>
    element(
      "li",
      "",
      styled(element("span", part.colour ? "swatch" : "", String(index + 1)), { dye: part.colour }),
      resultOf(part, titles[index]),
    ),
  );
  const rest = rows.splice(MOST_OPEN_PARTS);
  return [
    summary && element("p", "result shout", element("strong", "headline", summary)),
    shared && workingOf(shared),
    rows.length ? element("ol", "parts", ...rows) : resultOf(result),
    rest.length > 0 && folded(`${rest.length} more`, element("ol", "parts", ...rest)),
    ...notes.map((note) => element("p", "note", sentence(note))),
  ];
}

/**
 * @param {Result} result
 * @param {string} [title] Whose roll it is, among several.
 */
function resultOf({ headline, fields, success, verdict, totals, working }, title) {
  const isFigure = /^-?\d+$/.test(headline) && headline.length <= LONGEST_FIGURE;
  const shape = isFigure ? "figure" : headline.length <= LONGEST_SHOUT ? "shout" : "prose";
  const said = [sentence(verdict), ...fields].filter(Boolean).join(", ");
  return element(
    "div",
    `result ${shape} ${success === null ? "" : success ? "won" : "lost"}`,
    element("strong", "headline", headline),
    title && element("b", "", title),
    said && element("span", "verdict", said),
    totals.length > 0 && element("span", "totals", totals.join(", ")),
    working && workingOf(working),
  );
}

/** @param {string} working */
function workingOf(working) {
  const whole = element("p", "working", working);
  if (working.length <= LONGEST_WORKING) return whole;
  return folded(`${working.slice(0, LONGEST_WORKING / 2)}…`, whole);
}

/**
 * @param {string} summary
 * @param {HTMLElement} content
 */
function folded(summary, content) {
  return element("details", "", element("summary", "", summary), content);
}

/** @param {Entry} entry */
function spoken({ player, typed, result, parts, titles }) {
  if (!result) return `${player} made a hidden roll.`;
  const results = (parts?.length ? parts.slice(0, MOST_OPEN_PARTS) : [result]).map((each, index) =>
    [titles?.[index], each.headline, each.verdict, ...each.fields].filter(Boolean).join(", "),
  );
  return `${player} rolled ${typed}: ${results.join("; ")}.`;
}
