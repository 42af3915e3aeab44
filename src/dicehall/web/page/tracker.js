// The turn order and the counters. Each button sends a line that could have been typed.

import {
  button,
  byId,
  dismissible,
  element,
  icon,
  onClick,
  onSubmit,
  refill,
  sentence,
  styled,
} from "./dom.js";

/** @import { Refusal } from "./connection.js" */
/** @import { Counter, Tracker } from "./protocol.js" */

export class TrackerView {
  #dialog = dismissible("counter-dialog");
  #name = byId("counter-name", HTMLInputElement);
  #amount = byId("counter-amount", HTMLInputElement);
  #hidden = byId("counter-hidden", HTMLInputElement);
  #enter;
  /** @type {Map<string, number>} */
  #values = new Map();

  /** @param {(line: string) => Promise<unknown>} enter Is rejected with a Refusal. */
  constructor(enter) {
    this.#enter = enter;
    const order = dismissible("order-dialog");
    const fighters = byId("fighters", HTMLInputElement);
    for (const opener of document.querySelectorAll(".new-order")) {
      opener.addEventListener("click", () => open(order));
    }
    for (const opener of document.querySelectorAll(".new-counter")) {
      opener.addEventListener("click", () => this.#edit(null));
    }
    onSubmit("order-form", () => this.#send(order, `/init ${fighters.value}`));
    onClick("end-fight", () => this.#send(order, "/end"));
    onSubmit("counter-form", (submitter) => {
      const sign = submitter?.dataset.sign ?? "=";
      const hide = this.#hidden.checked ? "/hide " : "";
      const amount = this.#amount.value.trim() || this.#amount.placeholder;
      this.#send(this.#dialog, `${hide}${this.#name.value} ${sign} ${amount}`);
    });
    onClick("counter-last", () => {
      this.#amount.value = "last";
    });
    onClick("counter-drop", () => this.#send(this.#dialog, `/drop ${this.#name.value}`));
    onClick("counter-reveal", () => this.#send(this.#dialog, `/reveal ${this.#name.value}`));
    onClick("counter-undo", () => this.#send(this.#dialog, "/undo"));
  }

  /**
   * @param {Tracker} tracker
   * @param {string} player Whose page this is.
   */
  show({ counters, order, turn, round }, player) {
    const isYours = turn !== null && order[turn].name === player.toLowerCase();
    document.body.classList.toggle("your-turn", isYours);
    const turns = order.map(({ name, initiative }, index) => {
      const item = element(
        "li",
        "",
        element("span", "", `${name} `),
        element("b", "", `${initiative}`),
      );
      if (index === turn) item.ariaCurrent = "step";
      return item;
    });
    refill(byId("order"), ...turns);
    byId("round").textContent = order.length ? `Round ${Math.max(round, 1)}` : "Turn order";
    byId("turns").classList.toggle("empty", !order.length);
    byId("end-fight").hidden = !order.length;
    byId("tallies").classList.toggle("empty", !counters.length);
    refill(byId("counters"), ...counters.map((counter) => this.#item(counter)));
    this.#values = new Map(counters.map(({ name, value }) => [name, value]));
    for (const item of document.querySelectorAll("#order [aria-current], #counters .changed")) {
      item.scrollIntoView({ block: "nearest", inline: "center" });
    }
  }

  /** @param {Counter} counter */
  #item(counter) {
    const { name, value, full, reading, hidden } = counter;
    const change = value - (this.#values.get(name) ?? value);
    const parts = [
      hidden && icon("hidden"),
      element("span", "", `${name} `),
      element("b", "", reading),
    ];
    const made = button("counter", parts, () => this.#edit(counter));
    made.title = hidden ? "Hidden from the players" : "";
    made.ariaHasPopup = "dialog";
    made.classList.toggle("down", value <= 0);
    if (change) made.classList.add("changed", change > 0 ? "won" : "lost");
    return element("li", "", styled(made, { share: value < full ? Math.max(value / full, 0) : 0 }));
  }

  /** @param {Counter | null} counter */
  #edit(counter) {
    if (!document.body.classList.contains("seated")) return;
    this.#dialog.classList.toggle("new", !counter);
    byId("counter-title").textContent = counter
      ? `${counter.name}: ${counter.reading}`
      : "New counter";
    for (const each of this.#dialog.querySelectorAll("button[data-sign]")) {
      // Enter presses the first button that sends the form.
      each.setAttribute("type", counter || each.id === "counter-set" ? "submit" : "button");
    }
    this.#name.value = counter?.name ?? "";
    this.#amount.value = "";
    this.#hidden.checked = counter?.hidden ?? false;
    byId("counter-reveal").hidden = !this.#hidden.checked;
    open(this.#dialog);
    (counter ? this.#amount : this.#name).focus();
  }

  /**
   * @param {HTMLDialogElement} dialog
   * @param {string} line
   */
  async #send(dialog, line) {
    try {
      await this.#enter(line);
      dialog.close();
    } catch (refusal) {
      const { message } = /** @type {Refusal} */ (refusal);
      dialog.querySelector(".fault")?.replaceChildren(sentence(message));
    }
  }
}

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  for (const other of document.querySelectorAll("dialog")) other.close();
  dialog.querySelector(".fault")?.replaceChildren();
  dialog.showModal();
}
