// The host's messages, as web/protocol.py defines them. Only what the page reads is listed.

/** @import { Packed } from "./recording.js" */

export const PROTOCOL = 1;
export const MOST_BYTES = 1_000_000;

/** @typedef {{name: string, colour: string, host: boolean, last: number | null}} You */
/** @typedef {{name: string, colour: string, host: boolean, present: boolean}} Player */
/**
 * @typedef {{name: string, value: number, full: number, reading: string, hidden: boolean}} Counter
 */
/** @typedef {{message: string, position: number | null}} Fault */

/**
 * @typedef {object} Welcome
 * @property {string} campaign
 * @property {string} felt
 * @property {boolean} host
 * @property {boolean} seeded
 * @property {number} latest
 * @property {Record<string, string>} colours
 * @property {Record<string, number>} limits
 */

/**
 * @typedef {object} Name
 * @property {string} name
 * @property {string} usage
 * @property {string} help
 * @property {string[]} parameters
 * @property {string} rest
 * @property {boolean} number
 */

/**
 * @typedef {object} Result
 * @property {string} headline
 * @property {string[]} fields
 * @property {boolean | null} success
 * @property {string} verdict
 * @property {string[]} totals
 * @property {string} working
 * @property {string} colour
 */

/**
 * @typedef {object} Entry
 * @property {number} number
 * @property {number} time
 * @property {string} player
 * @property {string} colour
 * @property {boolean} hidden
 * @property {boolean} veiled
 * @property {string} [typed]
 * @property {Result} [result]
 * @property {Result[]} [parts]
 * @property {string} [summary] Of several rolls, as are the next two.
 * @property {string} [shared]
 * @property {string[]} [titles]
 * @property {string[]} [notes]
 * @property {boolean} [dice]
 * @property {boolean} [throw]
 */

/**
 * @typedef {object} Tracker
 * @property {Counter[]} counters
 * @property {{name: string, initiative: number}[]} order
 * @property {number | null} turn
 * @property {number} round
 */

/**
 * @typedef {object} Hints
 * @property {string} id
 * @property {Name[]} completions
 * @property {Name | null} about
 * @property {string} parameter
 * @property {Fault | null} error
 * @property {string[]} notes
 */

/**
 * By type.
 * @typedef {object} Messages
 * @property {Welcome} welcome
 * @property {{}} ready
 * @property {{you: You}} seated
 * @property {{players: Player[], watchers: number}} players
 * @property {{sheets: {name: string, text: string}[], rolls: Name[]}} sheets
 * @property {Entry} entry
 * @property {{number: number, throw: Packed | null, id?: string}} throw
 * @property {Tracker} tracker
 * @property {{player: string, colour: string, lines: string[]}} notice
 * @property {{link: string, qr: string[]}} link
 * @property {Hints} hints
 * @property {{id: string, odds: [string, string][]}} odds
 * @property {{id: string, number: number | null, notes: string[]}} done
 * @property {Fault & {id: string, code: string, final: boolean}} error
 */
