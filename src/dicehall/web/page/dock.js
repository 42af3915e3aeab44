// Where a player rolls: dice to tap, the sheet's rolls, the switches and the typed line.

import { button, byId, element, fill, icon, onClick, onSubmit } from "./dom.js";
import { poolOf, withDie, withModifier, withWord } from "./pool.js";
import { Prompt } from "./prompt.js";

/** @import { Connection, Refusal } from "./connection.js" */
/** @import { Name } from "./protocol.js" */

const SIDES = [4, 6, 8, 10, 12, 20, 100];
const MOST_SHEET_BUTTONS = 120;
/** A command or a definition, which the switches leave alone. */
const NO_ROLL = /^\s*(\/|def\s)/i;

export class Dock {
  prompt;
  /** @type {(done: {notes: string[]}) => void} */
  onDone = () => {};
  #connection;
  /** @type {"" | "adv" | "dis"} It lasts for one roll. */
  #edge = "";
  /** It lasts until it is switched off, since a slip would show a secret. */
  #hiding = false;
  #badges = new Map(SIDES.map((sides) => [sides, element("span", "badge")]));

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    const prompt = new Prompt(connection, (line) => this.#dressed(line));
    this.prompt = prompt;
    prompt.onChange = () => this.#refresh();
    const dice = [...this.#badges].map(([sides, badge]) => {
      const add = () => prompt.write(withDie(prompt.spent ? "" : prompt.line, sides));
      const parts = [icon(`d${sides}`), element("span", "", `d${sides}`), badge];
      return button(`die d${sides}`, parts, add, `Add a d${sides}`);
    });
    fill(byId("pool"), ...dice);
    onClick("minus", () => prompt.write(withModifier(prompt.line, -1)));
    onClick("plus", () => prompt.write(withModifier(prompt.line, 1)));
    onClick("clear", () => prompt.write(""));
    for (const edge of /** @type {const} */ (["adv", "dis"])) {
      onClick(edge, () => {
        this.#edge = this.#edge === edge ? "" : edge;
        prompt.ask();
      });
    }
    onClick("hide", () => {
      this.#hiding = !this.#hiding;
      this.#refresh();
    });
    onSubmit("roller", () => this.#roll());
    connection.on("sheets", ({ rolls }) => this.#showSheets(rolls.filter((name) => !name.number)));
    // As in the arena, typing needs no click first.
    addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
      const elsewhere = document.querySelector("dialog[open], #line:focus, select:focus");
      if (/^\S$/u.test(key) && !(ctrlKey || metaKey || altKey || elsewhere)) {
        const input = byId("line", HTMLInputElement);
        input.focus();
        if (prompt.spent) input.select();
      }
    });
    this.#refresh();
  }

  /**
   * Sends a request, and shows its refusal or its notes.
   * @param {string} type
   * @param {{line?: string, [field: string]: unknown}} fields
   * @returns {Promise<boolean>} Whether it was carried out.
   */
  async send(type, fields) {
    try {
      this.onDone(await this.#connection.request(type, fields));
      return true;
    } catch (refusal) {
      this.prompt.refused(/** @type {Refusal} */ (refusal), fields.line ?? null);
      return false;
    }
  }

  /** @param {string} line */
  #dressed(line) {
    if (NO_ROLL.test(line)) return { line, offset: 0 };
    const prefix = this.#hiding ? "/hide " : "";
    const roll = this.#edge ? withWord(line, this.#edge) : line;
    return { line: prefix + roll, offset: prefix.length };
  }

  async #roll() {
    const { prompt } = this;
    // With nothing chosen, the button rolls the die that is wanted most often.
    if (poolOf(prompt.line)?.dice.size === 0) prompt.write(withDie(prompt.line, 20));
    const [typed, edge] = [prompt.line, this.#edge];
    prompt.sent();
    if (!(await this.send("enter", { line: this.#dressed(typed).line }))) return;
    if (NO_ROLL.test(typed)) {
      if (prompt.line === typed) prompt.write("");
    } else if (edge && this.#edge === edge) {
      this.#edge = "";
      prompt.ask();
    }
  }

  /**
   * A game master has many sheets, and sees the rolls of one at a time.
   * @param {Name[]} rolls
   */
  #showSheets(rolls) {
    const whose = byId("whose", HTMLSelectElement);
    const sheets = [...new Set(rolls.map(sheetOf))];
    const chosen = whose.value;
    fill(whose, ...sheets.map((name) => new Option(name || "yours", name, false, name === chosen)));
    whose.hidden = sheets.length < 2;
    whose.onchange = () => this.#showRolls(rolls.filter((name) => sheetOf(name) === whose.value));
    whose.dispatchEvent(new Event("change"));
    byId("sheet-row").hidden = !rolls.length;
  }

  /** @param {Name[]} rolls */
  #showRolls(rolls) {
    const buttons = rolls.slice(0, MOST_SHEET_BUTTONS).map((name) => {
      const needsMore = name.parameters.some((each) => !name.usage.includes(`${each}=`));
      const call = name.parameters.length ? `${name.name}()` : name.name;
      const label = name.name.replace(/^.*\./, "").replaceAll("_", " ");
      const chip = button("chip", [label, needsMore && "…"], () => {
        // The foe is most often the one from the last turn.
        const earlier = needsMore && this.prompt.recall(`${name.name}(`);
        if (earlier) this.prompt.write(earlier);
        else this.prompt.write(call, needsMore ? call.length - 1 : undefined);
        if (!needsMore) this.#roll();
      });
      chip.title = `${name.usage}\n${name.help}`;
      return chip;
    });
    fill(byId("rolls"), ...buttons);
  }

  #refresh() {
    const { line, spent } = this.prompt;
    const pool = poolOf(line);
    for (const [sides, badge] of this.#badges) {
      badge.textContent = String((!spent && pool?.dice.get(sides)) || "");
    }
    byId("adv").ariaPressed = String(this.#edge === "adv");
    byId("dis").ariaPressed = String(this.#edge === "dis");
    byId("hide").ariaPressed = String(this.#hiding);
    byId("clear").hidden = !line;
    byId("roll").textContent = NO_ROLL.test(line) ? "Send" : line.trim() ? "Roll" : "Roll d20";
    byId("dock").classList.toggle("hiding", this.#hiding);
  }
}

/** @param {Name} name */
function sheetOf({ name }) {
  return name.slice(0, Math.max(name.indexOf("."), 0));
}
