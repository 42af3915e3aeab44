// A plain text area, over a copy of its text that has the colours, the line numbers and the faults.

import { button, byId, element, fill, sentence, styled } from "../dom.js";

/** @import { Fault } from "./answer.js" */

/** Only for colour: the host does all the reading. Each group's name is a class. */
const TOKENS = {
  dicehall:
    /(?<comment>#.*)|(?<words>"[^"\n]*"?|\[[^\]\n]*\])|(?<dice>(?<![a-z_])\d*d(?:\d+|%|f\b|(?=[({])))|(?<keyword>\b(?:def|let|given|if|then|else|and|or|not|in|has|from|roll|vs|adv|dis|crit)\b)/gi,
  anydice:
    /(?<comment>\\[^\\]*\\?)|(?<words>"[^"\n]*"?)|(?<dice>(?<![a-z])\d*d(?:\d+|(?=[A-Z({[])))|(?<keyword>\b(?:output|named|function|result|loop|over|if|else|set|to)\b)/g,
};

export class Editor {
  area = byId("text", HTMLTextAreaElement);
  /** @type {keyof typeof TOKENS} */
  language = "dicehall";
  /** @type {number[]} */
  #faults = [];
  /** @type {Map<number, string[]>} */
  #colours = new Map();

  /** @param {() => void} changed */
  constructor(changed) {
    this.area.addEventListener("input", () => {
      this.#faults = [];
      changed();
      this.paint();
    });
  }

  /**
   * @param {Fault[]} faults Of the text as it now is.
   * @param {string[]} hints
   * @param {HTMLElement | false} offer A way to mend them.
   */
  report(faults, hints, offer = false) {
    const letters = [...this.area.value];
    this.#faults = [];
    const messages = faults.slice(0, 8).map(({ at, message }) => {
      if (at === null) return element("p", "fault", sentence(message));
      const before = letters.slice(0, at).join("");
      this.#faults.push(before.length);
      const go = button("small", [`Line ${before.split("\n").length}`], () => {
        this.area.focus();
        this.area.setSelectionRange(before.length, before.length);
      });
      return element("p", "fault", go, sentence(message));
    });
    const advice = hints.slice(0, 5).map((hint) => element("p", "hint", `Hint: ${hint}`));
    fill(byId("faults"), offer, ...(offer ? [] : messages), ...advice);
    this.area.ariaInvalid = String(faults.length > 0);
  }

  /** @param {Map<number, string[]>} colours Of the series that each line makes. */
  paint(colours = this.#colours) {
    this.#colours = colours;
    const text = this.area.value;
    /** @type {string[]} */
    const kinds = new Array(text.length + 1).fill("");
    for (const { 0: token, index, groups = {} } of text.matchAll(TOKENS[this.language])) {
      kinds.fill(
        Object.keys(groups).find((name) => groups[name]) ?? "",
        index,
        index + token.length,
      );
    }
    for (const at of this.#faults) {
      const [word] = text.slice(at).match(/^(?:[\p{L}\d_]+|.?)/u) ?? [""];
      kinds.fill("wrong", at, at + Math.max(1, word.length));
    }
    let start = 0;
    const lines = text.split("\n").map((line, number) => {
      const made = element("div", "", ...runs(line, kinds.slice(start, start + line.length + 1)));
      start += line.length + 1;
      const own = colours.get(number);
      if (made.querySelector(".wrong")) made.className = "faulty";
      else if (own) styled(made, { series: `linear-gradient(${own[0]}, ${own.join()})` });
      return made;
    });
    fill(byId("painted"), ...lines);
  }
}

/**
 * @param {string} line
 * @param {string[]} kinds Of each character, and of the line's end, where something may be missing.
 */
function runs(line, kinds) {
  const found = [];
  for (let from = 0, to = 1; to <= line.length; to++) {
    if (to < line.length && kinds[to] === kinds[from]) continue;
    const part = line.slice(from, to);
    found.push(kinds[from] ? element("span", kinds[from], part) : part);
    from = to;
  }
  return kinds[line.length] === "wrong" ? [...found, element("span", "wrong missing")] : found;
}
