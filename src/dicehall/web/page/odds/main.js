// The odds page: joins the editor, the sliders and the charts to the address and to the host.

import { Connection } from "../connection.js";
import { announce, button, byId, element, kept, onClick, sentence } from "../dom.js";
import { fragmentOf, stateOf } from "./address.js";
import { Charts } from "./charts.js";
import { Editor } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { Sliders } from "./sliders.js";

/** @import { Answer, Fault } from "./answer.js" */

/** In milliseconds. Typing is asked about once it pauses, and a slider as it moves. */
const [TYPING_PAUSE, SLIDING_PAUSE, BEFORE_WORKING, BEFORE_ADDRESS] = [140, 40, 250, 350];
const LOOKS_LIKE_ANYDICE = /^\s*(output\b|function:|loop [A-Z_]+ over\b)/m;
const LANGUAGES = { dicehall: "dicehall", anydice: "AnyDice" };

const fields = new URLSearchParams(location.hash.slice(1));
const state = stateOf(fields);
/** The address only ever shows a key that may be shared. The one we came by stays with the tab. */
const ownSecret = history.state?.secret ?? fields.get("key") ?? "";
let sharedSecret = "";
let free = [...state.sliders.keys()];
/** Counts changes. A question's id is the count at which it was asked. */
let version = 0;
/** The count at which the text last changed. An older answer has its faults in the wrong places. */
let textVersion = 0;
const timers = { ask: 0, working: 0, address: 0 };

const editor = new Editor(() => {
  state.text = editor.area.value;
  changed(true);
});
const sliders = new Sliders(state, () => changed(false));
const charts = new Charts(state);
const connection = new Connection(() => ({
  // The last is from the latest `--browser`, with which a bookmark from an earlier one still works.
  secrets: [ownSecret, fields.get("key") ?? "", kept.get("odds secret")],
  token: kept.get(`token ${ownSecret.slice(0, 8)}`),
}));
/** @type {(type: string, listener: (message: any) => unknown) => void} */
const on = (type, listener) => connection.on(/** @type {any} */ (type), listener);

/** @param {boolean} isText */
function changed(isText) {
  version += 1;
  if (isText) {
    textVersion = version;
    clearTimeout(timers.ask);
    timers.ask = 0;
  }
  timers.ask ||= setTimeout(ask, isText ? TYPING_PAUSE : SLIDING_PAUSE);
  byId("answer").ariaBusy = "true";
  keepAddress();
}

function ask() {
  timers.ask = 0;
  if (!connection.ready) return;
  const { text, language, family } = state;
  const { low, high } = state.sliders.get(family) ?? {};
  const values = [...state.sliders].map(([name, { value }]) => [name, value]);
  const question = {
    text: wellFormed(text),
    language,
    values,
    family: low === undefined ? null : [family, low, high],
  };
  const id = String(version);
  connection.request("ask", question, id).catch(({ message }) => fail({ id, message }));
  timers.working ||= setTimeout(() => showStatus("Working…", true), BEFORE_WORKING);
}

/** @param {string} text Half of a surrogate pair can be pasted, but not sent. */
function wellFormed(text) {
  return text.replace(/\p{Surrogate}/gu, "\ufffd");
}

/**
 * @param {string} text
 * @param {boolean} isStale Whether the charts are of something else than the text.
 */
function showStatus(text, isStale) {
  clearTimeout(timers.working);
  timers.working = 0;
  byId("status").textContent = text;
  byId("status").classList.toggle("working", text.endsWith("…"));
  byId("charts").classList.toggle("stale", isStale);
}

/** @param {Answer} answer */
function show(answer) {
  if (Number(answer.id) < textVersion) return;
  const { faults, hints } = answer;
  // While a line is half typed, the last charts stay.
  const isKept = faults.length > 0 && !answer.charts.length;
  if (!isKept) charts.show(answer);
  if (!isKept || answer.free.length) free = answer.free;
  sliders.show(free);
  /** @type {Map<number, string[]>} */
  const colours = new Map();
  for (const [roll, line] of isKept ? [] : answer.lines.entries()) {
    if (line !== null) colours.set(line, [...(colours.get(line) ?? []), charts.colour(roll)]);
  }
  editor.report(faults, hints, offerFor(faults));
  editor.paint(colours);
  showStatus("", isKept);
  if (Number(answer.id) === version) byId("answer").ariaBusy = "false";
  else timers.working = setTimeout(() => showStatus("Working…", true), BEFORE_WORKING);
  showChoices();
  keepAddress();
}

/** @param {{id: string, message: string}} failure */
function fail({ id, message }) {
  const faults = [{ at: null, message }];
  if (Number(id) === version) show({ id, faults, charts: [], lines: [], free: [], hints: [] });
}

/** @param {Fault[]} faults */
function offerFor(faults) {
  if (!faults.length || state.language === "anydice" || !LOOKS_LIKE_ANYDICE.test(state.text)) {
    return false;
  }
  const agree = button("small", ["Read it as AnyDice"], () => setLanguage("anydice"));
  return element("p", "hint", "This looks like an AnyDice program. ", agree);
}

/** @param {string} language An example gives way to one in the other language; your own text stays. */
function setLanguage(language) {
  const examples = Object.values(EXAMPLES);
  const first = examples.find((each) => (each.language ?? "dicehall") === language);
  if (first && examples.some(({ text }) => text === state.text)) return open(first);
  state.language = language === "anydice" ? language : "dicehall";
  showState();
}

/** @param {Record<string, string> | URLSearchParams} written */
function open(written) {
  Object.assign(state, stateOf(new URLSearchParams(written)));
  free = [...state.sliders.keys()];
  showState();
}

function showState() {
  // Setting the same text would lose the caret, and what there is to undo.
  if (editor.area.value !== state.text) editor.area.value = state.text;
  state.text = editor.area.value;
  editor.language = state.language;
  editor.report([], []);
  editor.paint(new Map());

  for (const name of Object.keys(LANGUAGES)) byId(`help-${name}`).hidden = name !== state.language;
  showChoices();
  changed(true);
}

function showChoices() {
  // Words and summaries are drawn in one way only.
  const hasCurves = charts.isEmpty || (charts.hasTotals && state.view !== "summary");
  const form = hasCurves || charts.form === "table" ? charts.form : "lines";
  byId("bars").hidden = !hasCurves;
  byId("lines-name").textContent = hasCurves ? "Lines" : "Chart";
  const chosen = [state.language, state.view, form];
  for (const input of document.querySelectorAll("input")) {
    if (input.type === "radio") input.checked = chosen.includes(input.value);
  }
  byId("view", HTMLFieldSetElement).disabled = !charts.isEmpty && !charts.hasTotals;
  for (const id of ["save-csv", "save-svg"]) byId(id, HTMLButtonElement).disabled = charts.isEmpty;
}

/** Not at every key, since browsers allow only so many changes of address. */
function keepAddress() {
  timers.address ||= setTimeout(writeAddress, BEFORE_ADDRESS);
}

/** @param {"pushState" | "replaceState"} how */
function writeAddress(how = "replaceState") {
  clearTimeout(timers.address);
  timers.address = 0;
  if (sharedSecret) history[how]({ secret: ownSecret }, "", fragmentOf(state, sharedSecret, free));
}

function copyLink() {
  writeAddress();
  const field = document.body.appendChild(element("textarea", "unseen", location.href));
  field.select();
  // The clipboard's newer interface is missing over plain HTTP, as at a table on a home network.
  const text = document.execCommand("copy") ? "Copied" : "Copy the address";
  field.remove();
  const copy = byId("copy-link");
  copy.focus();
  copy.textContent = text;
  announce(text);
  setTimeout(() => copy.replaceChildren("Copy link"), 1500);
}

/**
 * @param {string} id
 * @param {(value: string) => void} action
 */
function onChoice(id, action) {
  byId(id).addEventListener("change", ({ target }) => action(/** @type {any} */ (target).value));
}

function redraw() {
  charts.draw();
  showChoices();
  keepAddress();
}

on("ready", ({ secret, start }) => {
  if (start) kept.set("odds secret", secret);
  const isBlank = !sharedSecret && !fields.has("text") && !state.text;
  sharedSecret = secret;
  showStatus("", false);
  if (isBlank)
    open(start?.text || start?.language ? start : { ...Object.values(EXAMPLES)[0], ...start });
  else changed(false);
  writeAddress();
  clearTimeout(timers.ask);
  ask();
});
on("answer", show);
on("failed", fail);
on(
  "queued",
  ({ id }) => Number(id) === version && showStatus("Waiting for others’ questions…", true),
);
connection.on("lost", () => showStatus("dicehall is not answering. Trying again…", false));
connection.on("error", ({ message, final }) => final && showStatus(sentence(message), true));

onChoice("language", setLanguage);
onChoice("view", (view) => {
  state.view = stateOf(new URLSearchParams({ view })).view;
  redraw();
});
onChoice("form", (form) => {
  state.form = form === "lines" && byId("bars").hidden ? "" : form;
  redraw();
});
const examples = byId("examples", HTMLSelectElement);
examples.append(Object.assign(new Option("Examples", ""), { hidden: true }));
for (const [language, label] of Object.entries(LANGUAGES)) {
  const names = Object.keys(EXAMPLES).filter(
    (name) => (EXAMPLES[name].language ?? "dicehall") === language,
  );
  examples.append(
    Object.assign(element("optgroup", "", ...names.map((name) => new Option(name))), { label }),
  );
}
onChoice("examples", (name) => {
  // Back returns to what was there.
  writeAddress();
  open(EXAMPLES[name]);
  writeAddress("pushState");
});
editor.area.addEventListener("input", (event) => {
  examples.value = "";
  const isPasted = event instanceof InputEvent && event.inputType === "insertFromPaste";
  if (isPasted && LOOKS_LIKE_ANYDICE.test(state.text)) {
    state.language = "anydice";
    showState();
  }
});
byId("help", HTMLDetailsElement).open = charts.isBeside;
onClick("copy-link", copyLink);
onClick("save-csv", () => charts.saveCsv());
onClick("save-svg", () => charts.saveSvg());
addEventListener("hashchange", () => {
  const now = new URLSearchParams(location.hash.slice(1));
  examples.value = "";
  if (now.get("key") === sharedSecret && now.has("text")) open(now);
  else location.reload();
});
// A reload takes the address as it is, so it must not wait for the timer.
addEventListener("beforeunload", () => timers.address && writeAddress());
showState();
