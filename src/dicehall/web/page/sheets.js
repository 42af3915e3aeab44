// A player's character sheets and tables, which the host keeps with their seat.

import { button, byId, dismissible, element, onSubmit, refill, sentence } from "./dom.js";

/** @import { Connection } from "./connection.js" */

export class Sheets {
  #dialog = dismissible("sheet-dialog");
  #name = byId("sheet-name", HTMLInputElement);
  #text = byId("sheet-text", HTMLTextAreaElement);
  #fault = byId("sheet-fault");
  #connection;
  #mostBytes = Infinity;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.on("welcome", ({ limits }) => {
      this.#mostBytes = limits.sheet_bytes;
    });
    connection.on("sheets", ({ sheets }) => {
      refill(byId("sheet-list"), ...sheets.map(({ name, text }) => this.#item(name, text)));
    });
    byId("open-sheets").addEventListener("click", () => {
      this.#fault.textContent = "";
      this.#dialog.showModal();
    });
    const chooser = byId("sheet-file", HTMLInputElement);
    chooser.addEventListener("change", () => {
      const files = [...(chooser.files ?? [])];
      chooser.value = "";
      this.#attempt(async () => {
        for (const file of files) await this.#send(file.name, file);
      });
    });
    onSubmit("sheet-form", () => {
      const name = this.#name.value.trim() || this.#name.placeholder;
      const whole = /\.\w+$/.test(name) ? name : `${name}.dice`;
      this.#attempt(async () => {
        await this.#send(whole, new Blob([this.#text.value]));
        this.#name.value = this.#text.value = "";
      });
    });
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  #item(name, text) {
    const edit = () => {
      [this.#name.value, this.#text.value] = [name, text];
      this.#text.focus();
    };
    // Its text moves to the editor, from which a slip can be undone.
    const remove = () =>
      this.#connection
        .request("sheet", { name, text: "" })
        .then(edit, (error) => this.#fail(error));
    return element(
      "li",
      "",
      element("span", "grow", name),
      button("small", ["Edit"], edit, `Edit ${name}`),
      button("small", ["Remove"], remove, `Remove ${name}`),
    );
  }

  /**
   * As bytes, since the host knows the encodings in which people save files.
   * @param {string} name
   * @param {Blob} content
   */
  async #send(name, content) {
    if (!content.size) throw new Error(`There is nothing in ${name}.`);
    if (content.size > this.#mostBytes) {
      throw new Error(
        `A sheet may be at most ${this.#mostBytes / 1000} kB, and ${name} is larger.`,
      );
    }
    const bytes = new Uint8Array(await content.arrayBuffer());
    const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
    await this.#connection.request("sheet", { name, base64 });
  }

  /** @param {() => Promise<void>} loading */
  #attempt(loading) {
    loading().then(
      () => this.#dialog.close(),
      (error) => this.#fail(error),
    );
  }

  /** @param {Error} error */
  #fail(error) {
    this.#fault.textContent = sentence(error.message);
    this.#fault.scrollIntoView({ block: "nearest" });
  }
}
