// The socket to the host. It comes back by itself, and sends again whatever went unanswered.

import { MOST_BYTES, PROTOCOL } from "./protocol.js";

/** @import { Messages } from "./protocol.js" */

/** @typedef {Messages & {lost: {}}} Events */

/**
 * @typedef {object} Unanswered
 * @property {string} text
 * @property {boolean} lasting
 * @property {(done: Messages["done"]) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 */

const FIRST_WAIT = 250;
const LONGEST_WAIT = 4000;
/** Milliseconds of silence before a ping, and again before the connection is given up. */
const SILENCE = 12_000;
const SILENCE_ON_WAKING = 3000;
/** Requests that are of no use once the connection has been lost. */
const FLEETING = ["hint", "ping", "replay"];

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number | null} position
   */
  constructor(message, position = null) {
    super(message);
    this.position = position;
  }
}

/** Random text, which browsers make over plain HTTP too. */
export function randomText() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Connection {
  /** Whether the page has caught up with the table. */
  ready = false;
  /** @type {WebSocket | null} */
  #socket = null;
  #events = new EventTarget();
  /** @type {Map<string, Unanswered>} */
  #unanswered = new Map();
  #greeting;
  #ended = false;
  #wait = FIRST_WAIT;
  #timer = 0;

  /** @param {() => object} greeting The fields of each `hello`. */
  constructor(greeting) {
    this.#greeting = greeting;
    addEventListener("online", () => this.#wake());
    document.addEventListener("visibilitychange", () => document.hidden || this.#wake());
    // After the caller has added its listeners.
    this.#timer = setTimeout(() => this.#open());
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(message: Events[Type]) => unknown} listener
   */
  on(type, listener) {
    this.#events.addEventListener(type, (event) =>
      listener(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /**
   * Is rejected with a Refusal. While the host is away nothing new is taken, since a roll that was
   * made minutes after its tap would be a surprise.
   * @param {string} type
   * @param {object} fields
   * @returns {Promise<Messages["done"]>}
   */
  request(type, fields = {}, id = randomText()) {
    return new Promise((resolve, reject) => {
      if (!this.ready) throw new Refusal("Not connected to the table just now.");
      const text = JSON.stringify({ type, id, ...fields });
      // The host would close the socket, and each new one as this was sent again.
      if (new Blob([text]).size > MOST_BYTES)
        throw new Refusal("That has far too many characters.");
      this.#unanswered.set(id, { text, lasting: !FLEETING.includes(type), resolve, reject });
      this.#socket?.send(text);
      if (!FLEETING.includes(type)) this.#expectAnswer(SILENCE);
    });
  }

  #open() {
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    this.#socket = socket;
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "hello", protocol: PROTOCOL, ...this.#greeting() }));
    };
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lose();
    this.#expectAnswer(SILENCE);
  }

  /** @param {any} message */
  #receive(message) {
    this.#after(SILENCE, () => this.#ping(SILENCE));
    const request = this.#unanswered.get(message.id);
    if (message.type === "ready") {
      [this.ready, this.#wait] = [true, FIRST_WAIT];
      for (const { text } of this.#unanswered.values()) this.#socket?.send(text);
    } else if (message.type === "done") {
      this.#unanswered.delete(message.id);
      request?.resolve(message);
    } else if (message.type === "error") {
      this.#ended ||= message.final;
      this.#unanswered.delete(message.id);
      request?.reject(new Refusal(message.message, message.position));
    }
    this.#events.dispatchEvent(new CustomEvent(message.type, { detail: message }));
  }

  /** A phone that has slept may hold a dead socket and not know it. */
  #wake() {
    if (this.#ended) return;
    if (this.ready) this.#ping(SILENCE_ON_WAKING);
    else if (!this.#socket) this.#open();
  }

  /** @param {number} patience */
  #ping(patience) {
    this.request("ping").catch(() => {});
    this.#expectAnswer(patience);
  }

  /** @param {number} patience */
  #expectAnswer(patience) {
    this.#after(patience, () => this.#lose());
  }

  #lose() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    [this.#socket, this.ready] = [null, false];
    for (const [id, { lasting, reject }] of this.#unanswered) {
      if (lasting && !this.#ended) continue;
      this.#unanswered.delete(id);
      reject(new Refusal("The connection to the table was lost."));
    }
    clearTimeout(this.#timer);
    if (this.#ended) return;
    // At random, so that a full table does not all come back in the same instant.
    this.#after(this.#wait * (0.5 + Math.random() / 2), () => this.#open());
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT);
    this.#events.dispatchEvent(new CustomEvent("lost", { detail: {} }));
  }

  /**
   * @param {number} delay
   * @param {() => void} action In place of whatever was to come next.
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
