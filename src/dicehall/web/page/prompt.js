// The typed line, with its completions, its fault and its odds.

import { randomText } from "./connection.js";
import { announce, byId, element, fill, sentence } from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { Fault, Hints, Name } from "./protocol.js" */

/** @typedef {(line: string) => {line: string, offset: number}} Dressing */

const TYPING_PAUSE = 120;
const MOST_COMPLETIONS = 6;
const MOST_REMEMBERED = 50;

export class Prompt {
  /** Whether the line has been rolled, so that the next die to be tapped starts a new one. */
  spent = false;
  onChange = () => {};
  #input = byId("line", HTMLInputElement);
  #options = byId("completions");
  #help = byId("help");
  #odds = byId("odds");
  #connection;
  #dressed;
  #asked = "";
  #timer = 0;
  /** @type {Name[]} */
  #completions = [];
  #chosen = -1;
  /** @type {string[]} */
  #history = [];
  #recalled = 0;

  /**
   * @param {Connection} connection
   * @param {Dressing} dressed The line as it would be sent, and where what was typed starts in it.
   */
  constructor(connection, dressed) {
    this.#connection = connection;
    this.#dressed = dressed;
    this.#input.addEventListener("input", () => this.changed());
    this.#input.addEventListener("keydown", (event) => this.#key(event));
    this.#input.addEventListener("blur", () => this.#offer([]));
    // Choosing an option must not take the focus, and with it a phone's keyboard.
    this.#options.addEventListener("mousedown", (event) => event.preventDefault());
    connection.on("hints", (hints) => hints.id === this.#asked && this.#show(hints));
    connection.on("odds", ({ id, odds }) => id === this.#asked && this.#showOdds(odds));
  }

  get line() {
    return this.#input.value;
  }

  /**
   * @param {string} line
   * @param {number} [cursor] With one, the line takes the focus.
   */
  write(line, cursor) {
    this.#input.value = line;
    if (cursor !== undefined) {
      this.#input.focus();
      this.#input.setSelectionRange(cursor, cursor);
    }
    this.changed();
  }

  /** @param {string} start */
  recall(start) {
    return this.#history.findLast((line) => line.startsWith(start));
  }

  changed() {
    this.spent = false;
    this.#recalled = this.#history.length;
    this.ask();
  }

  /** Asks the host about the line, once the typing pauses. */
  ask() {
    this.#forget();
    this.#input.ariaInvalid = null;
    this.#odds.classList.add("stale");
    this.onChange();
    if (!this.line.trim()) {
      this.say("");
      this.#showOdds([]);
      return;
    }
    this.#timer = setTimeout(() => {
      const { line, offset } = this.#dressed(this.line);
      const typed = this.line.slice(0, this.#input.selectionStart ?? undefined);
      this.#asked = randomText();
      const fields = { line, cursor: offset + [...typed].length };
      this.#connection.request("hint", fields, this.#asked).catch(() => {});
    }, TYPING_PAUSE);
  }

  /** The line has been sent. It stays, to be rolled again or typed over. */
  sent() {
    if (this.#history.at(-1) !== this.line) this.#history.push(this.line);
    this.#history = this.#history.slice(-MOST_REMEMBERED);
    this.#recalled = this.#history.length - 1;
    this.spent = true;
    this.#offer([]);
    this.say("");
    // A phone's keyboard would hide the throw.
    if (matchMedia("(pointer: coarse)").matches) this.#input.blur();
    else if (document.activeElement === this.#input) this.#input.select();
    this.onChange();
  }

  /**
   * @param {Fault} fault
   * @param {string | null} line What was sent, if that came from this line.
   */
  refused(fault, line) {
    this.#forget();
    const isCurrent = line === this.#dressed(this.line).line;
    this.#showFault(isCurrent ? fault : { message: fault.message, position: null }, "fault");
    announce(fault.message);
    if (!isCurrent) return;
    this.spent = false;
    this.#showOdds([]);
    this.#input.ariaInvalid = "true";
    if (fault.position !== null && document.activeElement === this.#input) {
      const cursor = this.#around(fault.position)[0].length;
      this.#input.setSelectionRange(cursor, cursor);
    }
    this.onChange();
  }

  /** @param {import("./dom.js").Child[]} parts */
  say(...parts) {
    this.#help.className = "";
    fill(this.#help, ...parts);
    this.#help.title = this.#help.textContent ?? "";
  }

  #forget() {
    clearTimeout(this.#timer);
    this.#asked = "";
    this.#offer([]);
  }

  /** @param {Hints} hints */
  #show({ completions, about, parameter, error, notes }) {
    const offered = completions.filter((name) => name.rest);
    if (document.activeElement === this.#input && !this.spent) this.#offer(offered);
    if (error) this.#showOdds([]);
    if (about && (offered.length || parameter || !error)) {
      const parts = about.usage.split(/(\w+)/);
      const usage = parts.map((part) =>
        part && part === parameter ? element("b", "", part) : part,
      );
      this.say(element("code", "", ...usage), " ", about.help);
    } else if (error && !offered.length) this.#showFault(error, "");
    else this.say(notes.map(sentence).join(" "));
  }

  /**
   * @param {Fault} fault
   * @param {string} tone
   */
  #showFault({ message, position }, tone) {
    const [before, at, after] = this.#around(position ?? 0);
    const near = [before.length > 14 ? `…${before.slice(-12)}` : before, after.slice(0, 8)];
    const where = element("code", "", near[0], element("mark", "", at || " "), near[1]);
    this.say(position !== null && where, " ", sentence(message));
    this.#help.className = tone;
  }

  /** @param {number} position In code points of the line that was sent. */
  #around(position) {
    const points = [...this.line];
    const at = Math.max(position - this.#dressed(this.line).offset, 0);
    return [points.slice(0, at).join(""), points[at] ?? "", points.slice(at + 1).join("")];
  }

  /** @param {[string, string][]} odds */
  #showOdds(odds) {
    this.#odds.classList.remove("stale");
    const parts = odds.map(([name, figure]) => [`${name} `, element("b", "", figure)]);
    fill(this.#odds, ...parts.map((part) => element("span", "", ...part)));
  }

  /** @param {Name[]} names */
  #offer(names) {
    this.#completions = names.slice(0, MOST_COMPLETIONS);
    const options = this.#completions.map((name, index) => {
      const usage = element("code", "", name.usage || name.name);
      const option = element("li", "", usage, element("span", "", name.help));
      Object.assign(option, { id: `completion-${index}`, role: "option" });
      option.addEventListener("click", () => this.#accept(name));
      return option;
    });
    fill(this.#options, ...options);
    this.#options.hidden = !options.length;
    this.#input.ariaExpanded = String(options.length > 0);
    this.#choose(-1);
  }

  /** @param {number} chosen */
  #choose(chosen) {
    this.#chosen = chosen;
    for (const [index, option] of [...this.#options.children].entries()) {
      option.ariaSelected = String(index === chosen);
    }
    if (chosen < 0) this.#input.removeAttribute("aria-activedescendant");
    else this.#input.setAttribute("aria-activedescendant", `completion-${chosen}`);
  }

  /** @param {Name} name */
  #accept({ rest }) {
    const cursor = this.#input.selectionStart ?? this.line.length;
    const line = this.line.slice(0, cursor) + rest + this.line.slice(cursor);
    this.write(line, cursor + rest.length - Number(rest.endsWith("()")));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const count = this.#completions.length;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const accepts =
      event.key === "Tab" ? !event.shiftKey : event.key === "Enter" && this.#chosen >= 0;
    if (event.isComposing) return;
    if (count && accepts) this.#accept(this.#completions[Math.max(this.#chosen, 0)]);
    else if (count && step) this.#choose((Math.max(this.#chosen, -step) + step + count) % count);
    else if (step) this.#browse(step);
    else if (event.key === "Escape" && count) this.#offer([]);
    else if (event.key === "Escape") this.write("");
    else return;
    event.preventDefault();
  }

  /** @param {number} step */
  #browse(step) {
    const place = this.#recalled + step;
    if (place < 0 || place > this.#history.length) return;
    this.write(this.#history[place] ?? "");
    this.#recalled = place;
  }
}
