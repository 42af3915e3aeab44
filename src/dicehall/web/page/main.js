// The table's page: joins its parts to one another and to the host's messages.

import { Connection, randomText } from "./connection.js";
import { Dock } from "./dock.js";
import { byId, kept, onClick, sentence } from "./dom.js";
import { Feed } from "./feed.js";
import { People } from "./people.js";
import { Playlist } from "./playlist.js";
import { Sheets } from "./sheets.js";
import { TrackerView } from "./tracker.js";
import { Tray } from "./tray.js";

/** @import { Entry, You } from "./protocol.js" */

const fragment = new URLSearchParams(location.hash.slice(1));
const secret = fragment.get("key") ?? "";
const isTelevision = fragment.has("tv");
/** A table's links all start alike, so a seat outlasts the link that it was taken by. */
const tokenKey = `token ${secret.slice(0, 8)}`;
const token = kept.get(tokenKey) || randomText();
kept.set(tokenKey, token);

/** @type {You | null} */
let you = null;
/** @type {Entry | null} */
let newest = null;
let hasBeenReady = false;
/** Whether each replay that has been asked for is to be shown in flight. */
const replays = new Map();

const connection = new Connection(() => ({
  secret,
  token: isTelevision ? "" : token,
  after: newest?.number ?? null,
  veiled: feed.veiled,
}));
const tray = new Tray();
const playlist = new Playlist(tray);
const dock = new Dock(connection);
const people = new People(connection);
const tracker = new TrackerView((line) => connection.request("enter", { line }).then(showDone));
const feed = new Feed({
  replay: ({ number }) => replay(number, true),
  reveal: ({ number }) => dock.send("reveal", { number }),
});
new Sheets(connection);

/**
 * @param {number} number
 * @param {boolean} inFlight
 */
function replay(number, inFlight) {
  const id = randomText();
  replays.set(id, inFlight);
  connection
    .request("replay", { number }, id)
    .catch((refusal) => inFlight && dock.prompt.refused(refusal, null))
    .finally(() => replays.delete(id));
}

/** @param {{notes: string[]}} done */
function showDone({ notes }) {
  if (notes.length) playlist.add(() => feed.note({ player: "", colour: "", lines: notes }));
}

function mayPick() {
  return playlist.lying !== null && playlist.lying === you?.last && !isTelevision;
}

function showPicking() {
  const count = tray.picked.length;
  byId("picking").hidden = !count;
  byId("pick-tip").hidden = !mayPick() || count > 0 || kept.get("has picked") !== "";
  byId("rethrow").textContent = `Throw ${count} again`;
  if (count) kept.set("has picked", "yes");
}

function allowPicking() {
  tray.allowPicking(mayPick());
  showPicking();
}

function showSound() {
  byId("mute").ariaPressed = String(tray.knocks.muted);
}

/** @param {string} text */
function showStatus(text) {
  byId("status").textContent = text;
}

/** @param {string} reason */
function end(reason) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  document.body.classList.remove("seated", "watching");
  showStatus("");
  byId("end-reason").textContent = sentence(reason);
  byId("end-dialog", HTMLDialogElement).showModal();
}

connection.on("welcome", ({ campaign, seeded, felt, latest }) => {
  you = null;
  byId("campaign").textContent = campaign;
  document.title = campaign ? `${campaign} · dicehall` : "dicehall";
  byId("seeded").hidden = !seeded;
  tray.prepare(felt);
  if (newest && latest < newest.number) {
    newest = null;
    feed.clear();
  }
});

connection.on("seated", (message) => {
  you = message.you;
  document.body.classList.toggle("seated", !isTelevision);
  document.body.classList.toggle("host", you.host);
  document.body.classList.remove("watching");
  allowPicking();
});

connection.on("ready", () => {
  showStatus("");
  document.body.classList.toggle("watching", !you && !isTelevision);
  if (!you) document.body.classList.remove("seated");
  if (!(you || isTelevision || hasBeenReady)) people.offerSeat();
  hasBeenReady = true;
  playlist.add(
    () => newest?.dice && playlist.lying !== newest.number && replay(newest.number, false),
  );
});

connection.on("lost", () => {
  if (!byId("status").textContent) showStatus("Reconnecting…");
  playlist.giveUp();
});

connection.on("error", ({ id, code, message, final }) => {
  // A removed player who is invited again starts afresh.
  if (code === "removed") kept.set(tokenKey, "");
  if (final) end(message);
  else if (!id) showStatus(sentence(message));
});

connection.on("entry", (message) => {
  const { number, time, player, colour, hidden } = message;
  // Even with the host's link, a screen that everyone watches keeps the secrets.
  const veil = isTelevision && hidden;
  /** @type {Entry} */
  const entry = veil ? { number, time, player, colour, hidden, veiled: true } : message;
  const isNews = connection.ready;
  const isLatest = !newest || number >= newest.number;
  if (isLatest) newest = entry;
  const isRevealed = isNews && entry.dice && feed.veiled.includes(number);
  const show = () => {
    feed.show(entry, isNews);
    if (isRevealed) replay(number, false);
  };
  if (entry.throw) feed.expect(entry);
  if (entry.throw || (isLatest && !entry.veiled && number !== playlist.lying)) {
    playlist.addRoll(number, entry.throw ?? false, show);
  } else playlist.add(show);
});

connection.on("throw", ({ id, number, throw: packed }) => {
  if (!id) playlist.supply(number, packed);
  else if (packed) playlist.replay(number, packed, replays.get(id));
});

connection.on("done", ({ number }) => {
  if (you && number !== null) you.last = number;
  allowPicking();
});

connection.on("notice", (notice) => playlist.add(() => feed.note(notice)));
connection.on("tracker", (state) => {
  const counters = state.counters.filter(({ hidden }) => !(hidden && isTelevision));
  playlist.add(() => tracker.show({ ...state, counters }, you?.name ?? ""));
});

dock.onDone = showDone;
playlist.onChange = allowPicking;
tray.onPick = showPicking;
onClick("rethrow", () => dock.send("rethrow", { number: playlist.lying, places: tray.picked }));
onClick("unpick", () => tray.unpick());
onClick("next", () => dock.send("enter", { line: "/next" }));
onClick("reload", () => location.reload());
onClick("mute", () => {
  tray.knocks.toggle();
  showSound();
});
addEventListener("keydown", ({ key }) => key === "Escape" && tray.unpick());
addEventListener("hashchange", () => location.reload());
byId("odds-page", HTMLAnchorElement).hash = String(new URLSearchParams({ key: secret }));
document.body.classList.toggle("television", isTelevision);
showSound();
