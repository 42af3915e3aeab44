// Small helpers for any page. Text only ever enters the document as text nodes and attributes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

/**
 * Replaces an element's children, leaving out the empty ones.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @param {string} className
 * @param {Child[]} children
 * @param {() => unknown} action
 * @param {string} [label] Its name for a screen reader, where its text does not tell enough.
 */
export function button(className, children, action, label) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", action);
  if (label) made.setAttribute("aria-label", label);
  return made;
}

/** @param {string} name Of an SVG symbol in the page, after `icon-`. */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  const use = picture.appendChild(document.createElementNS(namespace, "use"));
  use.setAttribute("href", `#icon-${name}`);
  picture.setAttribute("class", "icon");
  picture.setAttribute("aria-hidden", "true");
  return picture;
}

/**
 * Sets custom properties, which the Content-Security-Policy allows where it refuses `style="…"`.
 * @template {HTMLElement} Styled
 * @param {Styled} target
 * @param {Record<string, string | number>} properties
 */
export function styled(target, properties) {
  for (const [name, value] of Object.entries(properties)) {
    target.style.setProperty(`--${name}`, String(value));
  }
  return target;
}

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  /** @type {Element | null} */
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new TypeError(`the page has no #${id}`);
  return /** @type {Kind} */ (found);
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  byId(id).addEventListener("click", action);
}

/**
 * @param {string} id Of a form, which is never sent anywhere.
 * @param {(submitter: HTMLElement | null) => unknown} action
 */
export function onSubmit(id, action) {
  byId(id, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    action(event.submitter);
  });
}

/**
 * Draws a list anew, and gives the focus back to the button that is in the same place.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function refill(parent, ...children) {
  const buttons = () => [...parent.querySelectorAll("button")];
  const focused = buttons().findIndex((each) => each.matches(":focus"));
  fill(parent, ...children);
  if (focused >= 0) (buttons()[focused] ?? buttons().at(-1))?.focus({ preventScroll: true });
}

/**
 * A dialog that also closes on its `.close` buttons and on a tap outside it.
 * @param {string} id
 */
export function dismissible(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  for (const each of dialog.querySelectorAll(".close")) {
    each.addEventListener("click", () => dialog.close());
  }
  return dialog;
}

/**
 * Has a screen reader say this. The page needs a live region called #announcer.
 * @param {string} text
 */
export function announce(text) {
  const region = byId("announcer");
  region.append(element("p", "", text));
  if (region.childElementCount > 8) region.firstElementChild?.remove();
}

/** @param {string} message The command's messages are in lower case, to follow its name. */
export function sentence(message) {
  return message.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase());
}

/** The table's own path, which the odds page below it shares. */
const HOME = new URL(".", import.meta.url).pathname;

/** What the browser keeps between visits. If it is set to keep nothing, nothing is kept. */
export const kept = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`dicehall ${HOME} ${key}`) ?? "";
    } catch {
      return "";
    }
  },
  /**
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      localStorage.setItem(`dicehall ${HOME} ${key}`, value);
    } catch {
      // The visit works without it.
    }
  },
};
