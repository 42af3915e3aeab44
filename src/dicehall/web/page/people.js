// Taking a seat, who is here, and what the host may do about it.

import {
  button,
  byId,
  dismissible,
  element,
  fill,
  kept,
  onClick,
  onSubmit,
  refill,
  sentence,
  styled,
} from "./dom.js";

/** @import { Connection } from "./connection.js" */
/** @import { Messages, Player } from "./protocol.js" */

const MOST_AVATARS = 5;
const QR_MARGIN = 3;

export class People {
  #joining = byId("join-dialog", HTMLDialogElement);
  #menu = dismissible("menu-dialog");
  #name = byId("name", HTMLInputElement);
  #connection;
  #isHost = false;
  /** @type {Record<string, string>} */
  #colours = {};
  /** @type {Player[]} */
  #players = [];

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.on("welcome", ({ host, colours }) => {
      [this.#isHost, this.#colours] = [host, colours];
    });
    connection.on("players", (message) => this.#showPlayers(message));
    connection.on("link", (message) => this.#showLink(message));
    connection.on("seated", () => this.#joining.close());
    onClick("open-menu", () => this.#menu.showModal());
    onClick("take-seat", () => this.offerSeat());
    onClick("watch", () => this.#joining.close());
    onSubmit("join-form", () => this.#join());
    onClick("copy-link", () => this.#copyLink());
    const relink = "Replace the link? Seated players stay, and the old link lets nobody else in.";
    onClick("new-link", () => confirm(relink) && this.#ask("relink", {}));
    this.#showTelevision(location.href);
  }

  offerSeat() {
    const taken = new Set(this.#players.map(({ colour }) => colour));
    const colours = Object.entries(this.#colours);
    const [suggested] = colours.find(([, colour]) => !taken.has(colour)) ?? colours[0];
    const choices = colours.map(([name, colour]) => {
      const choice = element("input");
      Object.assign(choice, { type: "radio", name: "colour", value: name, ariaLabel: name });
      choice.checked = name === suggested;
      return styled(choice, { player: colour });
    });
    fill(byId("colours"), ...choices);
    this.#name.value ||= kept.get("name");
    this.#joining.showModal();
  }

  async #join() {
    const colour = new FormData(byId("join-form", HTMLFormElement)).get("colour");
    try {
      await this.#connection.request("join", { name: this.#name.value, colour });
      kept.set("name", this.#name.value);
    } catch (refusal) {
      byId("join-fault").textContent = sentence(/** @type {Error} */ (refusal).message);
    }
  }

  /** @param {Messages["players"]} message */
  #showPlayers({ players, watchers }) {
    this.#players = players;
    const present = players.filter((player) => player.present);
    const more = present.length - MOST_AVATARS;
    fill(
      byId("avatars"),
      ...present.slice(0, MOST_AVATARS).map(avatar),
      more > 0 && badge(`+${more}`),
    );
    const names = present.map(({ name }) => name);
    byId("join-company").textContent = names.length
      ? `At the table: ${names.slice(0, MOST_AVATARS).join(", ")}${more > 0 ? ` and ${more} more` : ""}`
      : "You are the first here.";
    const sorted = [...present, ...players.filter((player) => !player.present)];
    const watching = () => watchers > 0 && element("li", "away", `${watchers} watching`);
    refill(byId("players"), ...sorted.map((player) => this.#item(player, true)), watching());
    fill(byId("company"), ...sorted.map((player) => this.#item(player, false)), watching());
  }

  /**
   * @param {Player} player
   * @param {boolean} withControls
   */
  #item(player, withControls) {
    const { name, host, present } = player;
    const remove = () =>
      confirm(`Remove ${name} from the table?`) && this.#ask("remove", { player: name });
    const release = () =>
      confirm(`Let the next to join as ${name} take this seat, on any device?`) &&
      this.#ask("enter", { line: `/release ${name}` });
    const controlled = withControls && this.#isHost && !host;
    return element(
      "li",
      present ? "" : "away",
      avatar(player),
      element("span", "grow", name),
      host && element("span", "tag", "host"),
      !present && element("span", "tag", "away"),
      controlled && !present && button("small", ["Release"], release, `Release ${name}'s seat`),
      controlled && button("small", ["Remove"], remove, `Remove ${name}`),
    );
  }

  /** @param {Messages["link"]} message */
  #showLink({ link, qr }) {
    byId("invite").hidden = false;
    byId("link", HTMLInputElement).value = link;
    byId("copy-link").textContent = "Copy";
    byId("loopback").hidden = new URL(link).hostname !== "127.0.0.1";
    const size = qr.length + 2 * QR_MARGIN;
    const squares = qr.flatMap((row, y) =>
      [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
    );
    const picture = byId("qr", SVGSVGElement);
    picture.setAttribute("viewBox", `${-QR_MARGIN} ${-QR_MARGIN} ${size} ${size}`);
    picture.firstElementChild?.setAttribute("d", squares.join(""));
    this.#showTelevision(link);
  }

  /** @param {string} link For the host, the players' link: a stream must not show the host's. */
  #showTelevision(link) {
    byId("television", HTMLAnchorElement).href = `${new URL(link).hash}&tv`;
  }

  async #copyLink() {
    const link = byId("link", HTMLInputElement);
    link.select();
    // Over plain HTTP there is no clipboard object, and only the old command works.
    const copied = await (navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    if (copied) byId("copy-link").textContent = "Copied";
  }

  /**
   * @param {string} type
   * @param {object} fields
   */
  #ask(type, fields) {
    const fault = byId("menu-fault");
    fault.textContent = "";
    this.#connection.request(type, fields).catch((refusal) => {
      fault.textContent = sentence(refusal.message);
    });
  }
}

/** @param {Player} player */
function avatar({ name, colour }) {
  return styled(badge([...name][0].toUpperCase()), { player: colour });
}

/** @param {string} text It is only decoration, and so is drawn by the style sheet. */
function badge(text) {
  const made = element("span", "avatar");
  made.dataset.text = text;
  made.ariaHidden = "true";
  return made;
}
