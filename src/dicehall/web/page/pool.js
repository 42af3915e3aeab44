// What the buttons do to the typed line. The host alone reads it as a roll.

const TERM = String.raw`(?:(\d*)d(\d+)|(\d+))`;
const SUM = new RegExp(`^[+-]?${TERM}(?:\\+${TERM}|-\\d+)*$`);
/** Everything before a comment, which starts at a # outside quotes and labels. */
const BEFORE_COMMENT = /^(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^#])*/;

/**
 * The count of each die, by its sides, and the modifier. Null if the line is more than that.
 * @param {string} line
 */
export function poolOf(line) {
  const text = line
    .toLowerCase()
    .replace(/\s*([+-])\s*/g, "$1")
    .trim();
  if (text && (!SUM.test(text) || /^-\d*d/.test(text))) return null;
  /** @type {Map<number, number>} */
  const dice = new Map();
  let modifier = 0;
  for (const [, sign, count, sides, number] of text.matchAll(new RegExp(`([+-]?)${TERM}`, "g"))) {
    if (sides) dice.set(Number(sides), (dice.get(Number(sides)) ?? 0) + Number(count || 1));
    else modifier += Number(sign + number);
  }
  return { dice, modifier };
}

/**
 * @param {string} line
 * @param {number} sides
 */
export function withDie(line, sides) {
  const pool = poolOf(line);
  if (!pool)
    return appended(line, (text) => `${text}${/[-+=(,]$/.test(text) ? "" : " +"} d${sides}`);
  pool.dice.set(sides, (pool.dice.get(sides) ?? 0) + 1);
  return lineOf(pool.dice, pool.modifier);
}

/**
 * @param {string} line
 * @param {number} step
 */
export function withModifier(line, step) {
  const pool = poolOf(line);
  if (pool) return lineOf(pool.dice, pool.modifier + step);
  return appended(line, (text) => {
    const [last = "", sign = "", number = "0"] = text.match(/\s*([+-])\s*(\d+)$/) ?? [];
    return text.slice(0, text.length - last.length) + signed(Number(sign + number) + step);
  });
}

/**
 * @param {string} line
 * @param {string} word Such as `adv`.
 */
export function withWord(line, word) {
  const [text] = line.match(BEFORE_COMMENT) ?? [line];
  return `${text.trimEnd()} ${word}${line.slice(text.trimEnd().length)}`;
}

/**
 * Changes the end of the roll itself, which is before any stake and comment.
 * @param {string} line
 * @param {(text: string) => string} change
 */
function appended(line, change) {
  const [text] = line.match(BEFORE_COMMENT) ?? [line];
  const roll = text.replace(/(\s+(adv|dis|crit|vs\s+\d+))*\s*$/i, "");
  return change(roll) + line.slice(roll.length);
}

/**
 * @param {Map<number, number>} dice
 * @param {number} modifier
 */
function lineOf(dice, modifier) {
  const terms = [...dice].map(([sides, count]) => `${count === 1 ? "" : count}d${sides}`);
  return (terms.join(" + ") + signed(modifier)).trim();
}

/** @param {number} modifier */
function signed(modifier) {
  return modifier ? ` ${modifier < 0 ? "-" : "+"} ${Math.abs(modifier)}` : "";
}
